#!/usr/bin/env bash
# Installs the product in each of the three ways, outside the checkout, and has each copy run the
# demo with the trace plugin loaded. It needs what make dist wrote; go install takes the last commit.
set -euo pipefail
cd "$(dirname "$0")/.."
checkout=$PWD
module=github.com/electron-stagewright/stagewright-go
work=$(mktemp -d)
trap 'chmod -R u+w "$work"; rm -rf "$work"' EXIT

[ -f dist/checksums.txt ] || { echo "Run make dist first." >&2; exit 1; }
os=$(go env GOOS) arch=$(go env GOARCH) version=$(node -p 'require("./dist/metadata.json").version')

# try WAY COMMAND...
try() {
  echo "== $1"
  shift
  [ "$("$@" --version)" = "$version" ] || { echo "This is not version $version." >&2; exit 1; }
  TMPDIR=$work "$@" demo --plugin trace | tee "$work/demo.log"
  grep -q '^Verified' "$work/demo.log"
}

from_source() {
  # Git is told to find the module's repository here. A module cache of its own keeps this copy out
  # of the user's, which serves as the first proxy for the dependencies.
  git clone --quiet --bare "$checkout" "$work/source.git"
  env GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0="url.file://$work/source.git.insteadOf" GIT_CONFIG_VALUE_0="https://$module" \
    GIT_ALLOW_PROTOCOL=file GOPRIVATE="$module" GOPROXY="file://$(go env GOMODCACHE)/cache/download,$(go env GOPROXY)" \
    GOMODCACHE="$work/modules" GOBIN="$work/go" \
    go install "$module/cmd/electron-stagewright@$(git -C "$checkout" rev-parse HEAD)"
  try "go install" "$work/go/electron-stagewright"
}

from_archive() {
  local archive=electron-stagewright_${version}_${os}_$arch.tar.gz
  (cd "$checkout/dist" && grep "$archive" checksums.txt | shasum -a 256 --check)
  mkdir archive
  tar -xzf "$checkout/dist/$archive" -C archive
  try "the archive" "$work/archive/electron-stagewright"
}

from_npm() {
  local packed=$checkout/dist/npm/electron-stagewright
  mkdir project && cd project && echo '{"private":true}' >package.json
  # Offline, the other platforms' optional packages are skipped and no registry is asked for these names.
  npm install --offline --ignore-scripts --no-audit --no-fund \
    "$packed-$version.tgz" "$packed-$(node -p 'process.platform + "-" + process.arch')-$version.tgz"
  try npx npx --offline electron-stagewright
  npx --offline electron-stagewright-replay --help | grep -i spec >/dev/null
  npx --offline electron-stagewright-production validate --help | grep -e --app >/dev/null
}

cd "$work"
(from_source)
(from_archive)
(from_npm)
echo "All three installs work."
