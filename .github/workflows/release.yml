name: Release

on:
  push:
    tags: ["v[0-9]+.*"]

permissions:
  contents: write

defaults:
  run:
    shell: bash

jobs:
  # The release stays a draft until every binary is in it.
  draft:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - name: The tag must be Cargo.toml's version, by which the action finds its release
        run: grep -Fx "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - uses: taiki-e/create-gh-release-action@v1
        with:
          changelog: CHANGELOG.md
          draft: true
          token: ${{ secrets.GITHUB_TOKEN }}

  build:
    needs: draft
    strategy:
      fail-fast: false
      matrix:
        include:
          # Linux's binary cannot be static, since wgpu loads drivers. Zig links it for an old glibc on any runner.
          - { os: ubuntu-latest, target: x86_64-unknown-linux-gnu, glibc: ".2.28", tool: cargo-zigbuild }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu, glibc: ".2.28", tool: cargo-zigbuild }
          - { os: macos-latest, target: universal-apple-darwin, tool: cargo }
          - { os: windows-latest, target: x86_64-pc-windows-msvc, tool: cargo }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: rustup update stable --no-self-update
      # .github/action/install.sh knows these archives' names and layout.
      - uses: taiki-e/upload-rust-binary-action@v1
        with:
          bin: spritespec
          target: ${{ matrix.target }}${{ matrix.glibc }}
          build-tool: ${{ matrix.tool }}
          archive: $bin-$target
          leading-dir: true
          tar: all
          zip: windows
          checksum: sha256
          # The README's first commands build an adapter.
          include: adapters,docs,CHANGELOG.md,LICENSE-APACHE,LICENSE-MIT,README.md,SPEC_FORMAT.md
          locked: true
          token: ${{ secrets.GITHUB_TOKEN }}
        env:
          # Users then need no Visual C++ runtime.
          CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
      - name: The binary passes its own suite
        env:
          BINARY: target/${{ matrix.target }}/release/spritespec
        run: |
          "$BINARY" run -- "$BINARY" serve

  publish:
    needs: build
    runs-on: ubuntu-latest
    steps:
      - run: gh release edit "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft=false
        env:
          GH_TOKEN: ${{ secrets.GITHUB_TOKEN }}

  # The action, as a user's job meets it.
  action:
    needs: publish
    permissions:
      contents: read
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v6
      - uses: ./
        with:
          adapter: spritespec serve
