name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  checks:
    runs-on: ubuntu-24.04
    # .ci/run takes Chromium and promtool from Debian.
    container:
      image: golang:1.26
      # bubblewrap creates namespaces and mounts /proc, which Docker's defaults forbid.
      options: --privileged
    timeout-minutes: 60
    defaults:
      run:
        shell: bash -el {0}
    steps:
      - uses: actions/checkout@v5
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: apt-get update -qq && apt-get install -qq --yes bzip2
      - uses: mamba-org/setup-micromamba@v2
      - run: PATH="/usr/local/go/bin:$(dirname "$MAMBA_EXE"):$PATH" .ci/run

  kind:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: azure/setup-helm@v4
      - uses: helm/kind-action@v1
        with:
          install_only: true
      - run: make e2e-kind
