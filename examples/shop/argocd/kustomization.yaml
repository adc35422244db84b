apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: argocd
resources:
  - https://raw.githubusercontent.com/argoproj/argo-cd/v3.1.0/manifests/install.yaml
  - plugins.yaml
patches:
  - path: repo-server.yaml
