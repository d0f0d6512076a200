# Each target installs what it needs. Go, make and Node 20 are enough to start with.
#
#   make demo               drive the demo app on real Electron
#   make test               linters, type checks, unit tests, end-to-end tests
#   make test ELECTRON=36   the same on Electron 36
#   make bench ARGS='-rows click,find'

GOLANGCI_LINT_VERSION := v2.12.2
GORELEASER_VERSION    := v2.15.1

EXE           := $(shell go env GOEXE)
BIN           := bin/electron-stagewright$(EXE)
GOLANGCI_LINT ?= bin/tools/golangci-lint-$(GOLANGCI_LINT_VERSION)/golangci-lint$(EXE)
GORELEASER    ?= bin/tools/goreleaser-$(GORELEASER_VERSION)/goreleaser$(EXE)
NODE_MODULES  := node_modules/.package-lock.json

# The provisioner prints the folder that holds Electron, having installed it if need be.
PROVISION     := go run ./core/internal/provision/cmd $(if $(ELECTRON),-electron $(ELECTRON))
WITH_ELECTRON := dist="$$($(PROVISION))" && ELECTRON_OVERRIDE_DIST_PATH="$$dist"

.PHONY: docs build demo test test-tools lint unit e2e fixtures bench compare soak dist clean
.NOTPARALLEL:

build:
	CGO_ENABLED=0 go build -trimpath -o $(BIN) ./cmd/electron-stagewright

demo: build
	@$(BIN) demo $(ARGS)

test: test-tools lint unit e2e

# The race detector needs a C compiler, and the signature tests sign with real tools.
test-tools:
	$(PROVISION) -programs "Xvfb:xvfb gcc:build-essential objcopy:binutils osslsigncode openssl gpg:gnupg wixl"

lint: $(NODE_MODULES) $(GOLANGCI_LINT)
	npm run --silent check
	GOOS=linux go vet work
	GOOS=darwin go vet work
	GOOS=windows go vet work
	GOOS=windows GOARCH=arm64 go vet ./cmd/...
	$(GOLANGCI_LINT) run $$(go list -m -f '{{.Dir}}/...')

unit: $(NODE_MODULES)
	$(WITH_ELECTRON) go test -race $$(go list work | grep -v /e2e/)

e2e: build fixtures
	$(WITH_ELECTRON) go test -count=1 -timeout 20m $(ARGS) ./e2e/...

# Rewrites the tool reference, the error table and each tool's golden file.
docs:
	mkdir -p schemas/tools && go test ./cmd/electron-stagewright -run 'Golden|Reference' -update

fixtures: $(NODE_MODULES)
	npm run --silent fixtures

bench: build fixtures
	$(WITH_ELECTRON) go run ./e2e/bench $(ARGS)

compare: build fixtures
	$(WITH_ELECTRON) go run ./e2e/compare $(ARGS)

soak: test-tools fixtures
	go build -race -o $(BIN) ./cmd/electron-stagewright
	$(WITH_ELECTRON) SOAK=1 go test -race -count=1 -timeout 60m $(ARGS) ./e2e/soak

dist: build $(GORELEASER)
	VERSION="$$($(BIN) --version)" $(GORELEASER) release --snapshot --clean
	node scripts/pack-npm.mjs

clean:
	rm -rf bin dist e2e/fixtures/built

# A linked node_modules belongs to another checkout, and npm ci would empty it.
$(NODE_MODULES): package-lock.json
	test -L node_modules || npm ci --ignore-scripts

bin/tools/golangci-lint-%/golangci-lint$(EXE):
	GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$*

bin/tools/goreleaser-%/goreleaser$(EXE):
	GOBIN="$(CURDIR)/$(@D)" go install github.com/goreleaser/goreleaser/v2@$*
