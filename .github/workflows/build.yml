name: Test and build

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  build:
    name: ${{ matrix.platform }}
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest Ubuntu on offer, since a program needs the C library that it was built with, or a later one.
          - { platform: linux-x86_64, runner: ubuntu-22.04 }
          - { platform: linux-arm64, runner: ubuntu-22.04-arm }
          - { platform: macos-x86_64, runner: macos-15-intel }
          - { platform: macos-arm64, runner: macos-latest }
          # With the C runtime linked in, so that users need no Visual C++ redistributable.
          - { platform: windows-x86_64, runner: windows-latest, flags: -C target-feature=+crt-static }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    env:
      RUSTUP_TOOLCHAIN: stable
      RUSTFLAGS: ${{ matrix.flags }}
    steps:
      - uses: actions/checkout@v6
      - run: rustup toolchain install stable --profile minimal --component llvm-tools --no-self-update
      - run: cargo test --locked
      - run: scripts/build_pgo.sh
      - run: scripts/package.sh target/pgo/release/sprat ${{ matrix.platform }} target/archives
      - uses: actions/upload-artifact@v7
        with:
          path: target/archives/*
          # The file is an archive already, and one that keeps the executable bit.
          archive: false
          if-no-files-found: error
