apiVersion: v1
kind: ConfigMap
metadata:
  name: argocd-plugins
data:
  envsubst.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: ConfigManagementPlugin
    metadata:
      name: envsubst
    spec:
      generate:
        command: [sh, -c]
        args: [envsubst < deployment.yaml.tmpl]
