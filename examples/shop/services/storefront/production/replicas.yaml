apiVersion: apps/v1
kind: Deployment
metadata:
  name: storefront
spec:
  replicas: 6
