#!/usr/bin/env bash
# Installs the product in each of the three ways, outside the checkout, and has each copy run the
# demo with the trace plugin loaded. It needs what make dist wrote; go install takes the last commit.
# The commands are those of docs/installing.md, which are for Linux on amd64.
set -euo pipefail
cd "$(dirname "$0")/.."
checkout=$PWD
module=github.com/electron-stagewright/stagewright-go
work=$(mktemp -d)
trap 'chmod -R u+w "$work"; rm -rf "$work"' EXIT

[ -f dist/checksums.txt ] || { echo "Run make dist first." >&2; exit 1; }
version=$(node -p 'require("./dist/metadata.json").version')

# documented HEADING runs the commands under a heading of the page.
documented() {
  local commands
  commands=$(sed -n "/^## $1/,/^\`\`\`\$/p" "$checkout/docs/installing.md" | sed '1,/^```sh/d; $d; /^make dist/d')
  CHECKOUT=$checkout TMPDIR=$work bash -euc "${commands:?no commands under $1}"
}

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
  (cd "$checkout" && GOBIN="$work/local" documented "With Go")
  try "go install in the checkout" "$work/local/electron-stagewright"
}

from_archive() {
  local archive=electron-stagewright_${version}_linux_amd64.tar.gz
  (cd "$checkout/dist" && grep "$archive" checksums.txt | shasum -a 256 --check)
  (cd "$checkout" && HOME=$work documented "From an archive")
  try "the archive" "$work/.local/bin/electron-stagewright"
}

from_npm() {
  mkdir project && cd project && echo '{"private":true}' >package.json
  documented "With npm"
  try npx npx --offline electron-stagewright
  npx --offline electron-stagewright-replay --help | grep -i spec >/dev/null
  npx --offline electron-stagewright-production validate --help | grep -e --app >/dev/null
}

cd "$work"
(from_source)
(from_archive)
(from_npm)
echo "All three installs work."
