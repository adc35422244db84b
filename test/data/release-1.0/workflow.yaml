# The recipes of release 1.0 in one step, with every input that it had. Do not update it.
name: gitops-lint
on: pull_request
permissions:
  contents: read
  checks: write
  pull-requests: write
jobs:
  gitops-lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          path: gitops
      - uses: OWNER/gitops-lint@v1
        with:
          path: gitops
          config: gitops/ci/lint.yaml
          report: new
          fail-on: warning
          fail-on-unverified: unreachable, private-repository
          argocd-version: "3.0"
          repo-urls: |
            https://git.example.com/platform/former-name
          map-repos: |
            https://gitlab.example.com/platform/charts=${{ runner.temp }}/charts
          offline: false
          allowed-hosts: gitlab.com
          sarif-file: ${{ runner.temp }}/gitops-lint.sarif
          token: ${{ github.token }}
          git-token: ${{ secrets.GITOPS_READ_TOKEN }}
          check-run: true
          comment: true
