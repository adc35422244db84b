name: CI
on:
  pull_request:
    branches: [main]
  push:
    branches: [main]
permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v6
        with:
          node-version: 20
      - uses: mamba-org/setup-micromamba@v2
      - name: Allow the user namespace that isolates act
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: bash .ci/run
        # A login shell has micromamba on its PATH.
        shell: bash -el {0}

  # test/upstream/act.test.ts runs this job too.
  example:
    runs-on: ubuntu-latest
    timeout-minutes: 5
    steps:
      - uses: actions/checkout@v7
      - name: Lint the example, which has faults on purpose
        id: lint
        uses: ./
        continue-on-error: true
        with:
          path: examples/shop
          report: all
          offline: true
      - name: Expect it to fail with the example's findings
        env:
          OUTCOME: ${{ steps.lint.outcome }}
          ERRORS: ${{ steps.lint.outputs.errors }}
          WARNINGS: ${{ steps.lint.outputs.warnings }}
          REPORT: ${{ steps.lint.outputs.report-file }}
        run: |
          set -x
          test "$OUTCOME" = failure
          test "$ERRORS" = 5
          test "$WARNINGS" = 1
          grep -q source/path-missing "$REPORT"
