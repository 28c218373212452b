# The binaries and their archives. Run make dist: packaging/dist.py gives this its notices, its version
# and the commit's date, which GoReleaser does not read in a repository with no remote.
version: 2
project_name: assay
dist: dist/work/goreleaser

builds:
  - main: ./cmd/assay
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64, windows_amd64, windows_arm64]
    env: [CGO_ENABLED=0]
    flags: [-trimpath, -buildvcs=false]
    ldflags: ["-s -w -X main.version=v{{.Version}}"]
    mod_timestamp: "{{.Env.SOURCE_DATE_EPOCH}}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - {goos: windows, formats: [zip]}
    builds_info: {owner: root, group: root, mode: 0755}
    files:
      - src: dist/work/docs/*
        strip_parent: true
        info: {owner: root, group: root, mode: 0644, mtime: "{{.Env.DATE}}"}

snapshot:
  version_template: "{{.Env.VERSION}}"
checksum:
  disable: true # dist.py sums these archives together with the packages
release:
  disable: true
