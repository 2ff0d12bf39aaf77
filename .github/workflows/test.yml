name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: ubuntu-24.04
          - os: macos-15
            stages: go clients
          - os: windows-2025
            stages: go clients
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # history is the evidence for checking the manual
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: mamba-org/setup-micromamba@v2
        if: runner.os == 'Linux'
      - run: npm test -- ${{ matrix.stages }}
        shell: bash
      - run: echo "$PWD/dist" >> "$GITHUB_PATH"
        shell: bash
      - uses: ./
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: screenshots-${{ matrix.os }}
          path: test-results
          if-no-files-found: ignore
