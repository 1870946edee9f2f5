name: Check

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          # The last release's examples are read from the history.
          fetch-depth: 0
      - uses: mamba-org/setup-micromamba@v2
      - name: Install what needs root
        run: |
          sudo apt-get update
          sudo apt-get install -y --no-install-recommends libmd4c-dev prometheus strace time
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run
