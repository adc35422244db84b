- id: gitops-lint
  name: gitops-lint
  description: Finds what Argo CD would fail to load, render or sync.
  language: node
  entry: gitops-lint
  args: [--offline]
  # A fault often lies in a file that the commit leaves alone, and pre-commit passes no deleted files.
  pass_filenames: false
  always_run: true
