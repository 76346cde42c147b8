name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    # .ci/run installs Debian's packages.
    container: rust:1.100-bookworm
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v4
        with:
          node-version: 26
      - run: bash .ci/run

  systems:
    strategy:
      fail-fast: false
      matrix:
        include:
          # Windows' runner has WARP, its software Direct3D 12 driver.
          - { os: windows-latest, gpu: dx12 }
          - { os: macos-latest, gpu: metal }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v6
      - run: rustup update stable --no-self-update
      - run: cargo test --locked
      - run: cargo run --locked -- run --backend wgpu --gpu ${{ matrix.gpu }}
