name: gitops-lint
description: Tells a pull request what Argo CD would fail to load, render or sync after the merge.
branding:
  icon: git-merge
  color: orange

# An input that the config file can also set has no default here, since that would hide the file's value.
inputs:
  path:
    description: The checkout, or a folder of it to report on. Defaults to the workspace.
  config:
    description: The config file. Defaults to .gitops-lint.yaml, which is optional.
  report:
    description: '"new" (the default) compares a pull request or merge group with its base, and reports what it adds and changes. "all" reports every finding, with no comparison.'
  fail-on:
    description: The lowest severity that fails the step, "error" (the default), "warning" or "never".
  fail-on-unverified:
    description: Reasons, such as "unreachable", for which an item that could not be checked fails the step; "all"; or "new" for any that the change adds. None by default.
  argocd-version:
    description: The Argo CD version, as X.Y or X.Y.Z. Overrides the config file and the version found in the repository.
  kube-version:
    description: The Kubernetes version of the destination clusters, as X.Y or X.Y.Z. Overrides the config file.
  repo-urls:
    description: Other URLs of this repository, such as mirrors and former names, one a line.
  map-repos:
    description: Local clones to use for other repositories, one URL=DIR a line.
  offline:
    description: '"true" fetches nothing. Whatever needs a fetch is reported as unverified.'
  allowed-hosts:
    description: More hosts for git and for files named by URL, besides this server and github.com, one a line. A chart host with a private address must be listed too.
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
    description: A folder to write APP.yaml into for each rendered app, for a policy tool such as conftest. The files hold Secrets too. None by default.
  token:
    description: Reads this repository, and posts the check run and the comment.
    default: ${{ github.token }}
  git-token:
    description: Reads other private repositories on this server.
  check-run:
    description: '"true" posts a check run that carries every annotation. Needs "checks: write".'
  comment:
    description: '"true" keeps one comment on the pull request up to date, once there is a finding. Needs "pull-requests: write".'

outputs:
  errors:
    description: The number of errors reported.
  warnings:
    description: The number of warnings reported.
  unverified:
    description: The number of items that could not be checked.
  changed-apps:
    description: The names of the apps that the change adds, alters or removes, as a JSON list. It is [] when nothing was compared.
  report-file:
    description: The path of the whole report as JSON, outside the checkout.

runs:
  using: node24
  main: dist/action.js
