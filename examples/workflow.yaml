name: gitops-lint
on: pull_request
permissions:
  contents: read
jobs:
  gitops-lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: OWNER/gitops-lint@v1
