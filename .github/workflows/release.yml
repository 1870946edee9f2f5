name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  archive:
    runs-on: ubuntu-24.04
    strategy:
      matrix:
        cpu: [x86_64, aarch64]
    env:
      TRIPLE: ${{ matrix.cpu }}-unknown-linux-gnu
    steps:
      - uses: actions/checkout@v4
      - name: Check that the tag names this version
        run: test "$GITHUB_REF_NAME" = "v$(cargo pkgid -p charge-poll | sed 's/.*[#@]//')"
      - name: Install the cross compiler
        if: matrix.cpu == 'aarch64'
        run: |
          sudo apt-get update
          sudo apt-get install -y --no-install-recommends gcc-aarch64-linux-gnu libc6-dev-arm64-cross
          rustup target add "$TRIPLE"
      - run: crates/release/archive --target "$TRIPLE"
      - uses: actions/upload-artifact@v4
        with:
          name: nanoclaw-charge-${{ matrix.cpu }}
          path: dist/*.tar.gz*
          if-no-files-found: error
