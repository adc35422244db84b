# The example in the manual of release 1.0, and the one key that it left out. Do not update it.
argocd-version: "3.1"
repo-urls: [https://git.example.com/platform/gitops]
ignore: [hack/templates, "**/*.example.yaml"]
rules:
  remote/unpinned: error
  kustomize/deprecated-field: "off"
  project/*: error
unloaded: warning
plugins: [tanka, avp-v1.0]
kustomize-build-options: --enable-helm
clusters:
  - name: prod
    server: https://prod.example.com
    labels: { env: prod }
    annotations: { folder: eu }
