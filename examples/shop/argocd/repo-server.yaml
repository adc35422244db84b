apiVersion: apps/v1
kind: Deployment
metadata:
  name: argocd-repo-server
spec:
  template:
    spec:
      containers:
        - name: envsubst
          image: registry.example.com/shop/envsubst:1.0.0
          command: [/var/run/argocd/argocd-cmp-server]
          securityContext:
            runAsNonRoot: true
            runAsUser: 999
          volumeMounts:
            - name: var-files
              mountPath: /var/run/argocd
            - name: plugins
              mountPath: /home/argocd/cmp-server/plugins
            - name: plugin-config
              mountPath: /home/argocd/cmp-server/config/plugin.yaml
              subPath: envsubst.yaml
      volumes:
        - name: plugin-config
          configMap:
            name: argocd-plugins
