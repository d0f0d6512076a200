version: 2
project_name: electron-stagewright

builds:
  - main: ./cmd/electron-stagewright
    env: [CGO_ENABLED=0, GOWORK=off]
    flags: [-trimpath]
    ldflags: [-s -w]
    mod_timestamp: "{{ .CommitTimestamp }}"
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [README*, LICENSE*, SECURITY*, CHANGELOG*]

checksum:
  name_template: checksums.txt

# make dist passes the version that the binary reports, so that no tag is needed.
snapshot:
  version_template: "{{ .Env.VERSION }}"

changelog:
  disable: true
