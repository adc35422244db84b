name: gitops-lint
description: Tells a pull request what Argo CD would fail to load, render or sync after the merge.
branding:
  icon: git-merge
  color: orange

# Only the token has a default here. Any other would hide the same setting in the config file.
inputs:
  path:
    description: The checkout, or a folder of it to report on. Defaults to the workspace.
  config:
    description: The config file. Defaults to .gitops-lint.yaml, which is optional.
  report:
    description: '"new" reports what a pull request or merge group adds to its base, and is the default. "all" reports everything.'
  fail-on:
    description: The lowest severity that fails the step, "error" (the default), "warning" or "never".
  fail-on-unverified:
    description: Reasons, such as "unreachable", for which an item that could not be checked fails the step; or "new" for any that the change adds. None by default.
  argocd-version:
    description: The Argo CD version to judge by, as X.Y or X.Y.Z. Overrides the version found in the repository.
  kube-version:
    description: The Kubernetes version of the destination clusters, as X.Y or X.Y.Z. Overrides the config file.
  repo-urls:
    description: Other URLs of this repository, such as mirrors and former names, one a line.
  map-repos:
    description: Local clones to use for other repositories, one URL=DIR a line.
  offline:
    description: '"true" fetches nothing. Whatever needs a fetch is reported as unverified.'
  allowed-hosts:
    description: Hosts for git and plain files besides this server and github.com, and private hosts for charts, one a line.
  chart-hosts:
    description: The only hosts that charts may come from, one a line, or "none". By default, any public https host.
  cache-dir:
    description: A folder that keeps downloaded charts between runs, for actions/cache. None by default.
  diff:
    description: '"false" leaves the rendered diffs out of the summary and the comment.'
    default: "true"
  sarif-file:
    description: Where to write a SARIF report for code scanning. None is written by default.
  render-dir:
    description: A folder to write APP.yaml into for each rendered app, for kubeconform, conftest and the like. None by default.
  token:
    description: Reads this repository, and posts the check run and the comment.
    default: ${{ github.token }}
  git-token:
    description: Reads other private repositories on this server.
  check-run:
    description: '"true" posts a check run that carries every annotation. Needs "checks: write".'
  comment:
    description: '"true" keeps one comment on the pull request up to date. Needs "pull-requests: write".'

outputs:
  errors:
    description: The number of errors reported.
  warnings:
    description: The number of warnings reported.
  unverified:
    description: The number of items that could not be checked.
  changed-apps:
    description: The names of the apps that the change adds, alters or removes, as a JSON list. Empty with no base.
  report-file:
    description: The path of the whole report as JSON, outside the checkout.

runs:
  using: node24
  main: dist/action.js
