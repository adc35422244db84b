# Valid objects, from which test/upstream/kube-mutations.ts makes broken ones.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  labels: {app.kubernetes.io/name: web}
  annotations: {example.com/owner: shop}
  finalizers: [example.com/cleanup]
spec:
  replicas: 2
  minReadySeconds: 5
  progressDeadlineSeconds: 300
  revisionHistoryLimit: 3
  strategy: {type: RollingUpdate, rollingUpdate: {maxUnavailable: 0, maxSurge: 25%}}
  selector:
    matchLabels: {app: web}
    matchExpressions: [{key: tier, operator: In, values: [front, edge]}]
  template:
    metadata:
      labels: {app: web, tier: front}
      annotations: {example.com/scrape: "true"}
    spec:
      serviceAccountName: web
      restartPolicy: Always
      imagePullSecrets: [{name: registry}]
      securityContext: {runAsUser: 1000, fsGroup: 2000, fsGroupChangePolicy: Always, seccompProfile: {type: RuntimeDefault}}
      initContainers:
        - {name: setup, image: "example.com/setup:1", command: [sh, -c, "true"]}
      containers:
        - name: main
          image: example.com/web:1
          imagePullPolicy: IfNotPresent
          args: [--verbose]
          ports:
            - {name: http, containerPort: 8080, protocol: TCP}
            - {name: metrics, containerPort: 9090}
          env:
            - {name: MODE, value: live}
            - {name: POD, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: metadata.name}}}
            - {name: TOKEN, valueFrom: {secretKeyRef: {name: web, key: token, optional: true}}}
            - {name: COLOUR, valueFrom: {configMapKeyRef: {name: web, key: colour}}}
            - {name: HEAP, valueFrom: {resourceFieldRef: {resource: limits.memory}}}
          envFrom:
            - {prefix: APP_, configMapRef: {name: web}}
            - {secretRef: {name: web}}
          resources:
            requests: {cpu: 100m, memory: 128Mi}
            limits: {cpu: 1, memory: 1Gi}
          livenessProbe:
            httpGet: {path: /live, port: http, scheme: HTTP, httpHeaders: [{name: X-Probe, value: live}]}
            successThreshold: 1
            periodSeconds: 10
          readinessProbe: {tcpSocket: {port: 8080}, successThreshold: 2}
          lifecycle: {preStop: {exec: {command: [sleep, "5"]}}}
          securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
          volumeMounts:
            - {name: settings, mountPath: /etc/web, subPath: web.conf, readOnly: true}
            - {name: keys, mountPath: /etc/keys}
      volumes:
        - {name: settings, configMap: {name: web, defaultMode: 420, items: [{key: web.conf, path: web.conf}]}}
        - {name: keys, secret: {secretName: web}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent}
spec:
  updateStrategy: {type: RollingUpdate, rollingUpdate: {maxUnavailable: 1}}
  selector: {matchLabels: {app: agent}}
  template:
    metadata: {labels: {app: agent}}
    spec:
      hostNetwork: true
      dnsPolicy: ClusterFirstWithHostNet
      priorityClassName: high
      nodeSelector: {kubernetes.io/os: linux}
      tolerations:
        - {operator: Exists}
        - {key: dedicated, operator: Equal, value: agents, effect: NoExecute, tolerationSeconds: 30}
      containers:
        - name: main
          image: example.com/agent:1
          ports: [{containerPort: 9100, hostPort: 9100}]
          securityContext: {privileged: true}
          resources: {requests: {example.com/gpu: 1}, limits: {example.com/gpu: 1}}
          volumeMounts: [{name: host, mountPath: /host, mountPropagation: Bidirectional}]
      volumes:
        - {name: host, hostPath: {path: /var/lib, type: Directory}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: store}
spec:
  serviceName: store
  replicas: 3
  podManagementPolicy: Parallel
  updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 1}}
  selector: {matchLabels: {app: store}}
  template:
    metadata: {labels: {app: store}}
    spec:
      containers:
        - name: main
          image: example.com/store:1
          startupProbe: {exec: {command: [ready]}, failureThreshold: 30}
          volumeMounts: [{name: data, mountPath: /data}, {name: scratch, mountPath: /tmp}]
      volumes: [{name: scratch, emptyDir: {sizeLimit: 1Gi}}]
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: spread}
spec:
  selector: {matchLabels: {app: spread}}
  template:
    metadata: {labels: {app: spread}}
    spec:
      containers: [{name: main, image: "example.com/spread:1"}]
      topologySpreadConstraints:
        - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms: [{matchExpressions: [{key: disk, operator: In, values: [ssd]}]}]
          preferredDuringSchedulingIgnoredDuringExecution:
            - {weight: 10, preference: {matchExpressions: [{key: spot, operator: DoesNotExist}]}}
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm: {topologyKey: kubernetes.io/hostname, namespaces: [shop], labelSelector: {matchLabels: {app: spread}}}
---
apiVersion: v1
kind: Pod
metadata: {name: probe}
spec:
  restartPolicy: Never
  hostname: probe
  subdomain: tools
  activeDeadlineSeconds: 60
  dnsPolicy: None
  dnsConfig: {nameservers: [10.0.0.10], options: [{name: ndots, value: "2"}]}
  hostAliases: [{ip: 10.1.2.3, hostnames: [db.example.com]}]
  containers: [{name: main, image: "example.com/probe:1", terminationMessagePolicy: File}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: migrate}
spec:
  backoffLimit: 2
  parallelism: 1
  completions: 1
  completionMode: NonIndexed
  ttlSecondsAfterFinished: 600
  template:
    spec:
      restartPolicy: Never
      securityContext:
        supplementalGroups: [5]
        sysctls: [{name: net.core.somaxconn, value: "1024"}]
        seccompProfile: {type: Localhost, localhostProfile: audit.json}
      containers: [{name: main, image: "example.com/migrate:1"}]
      volumes:
        - {name: claim, persistentVolumeClaim: {claimName: data}}
        - {name: share, nfs: {server: nfs.example.com, path: /share}}
        - {name: vault, csi: {driver: secrets.example.com}}
        - name: own
          downwardAPI:
            items:
              - {path: labels, fieldRef: {fieldPath: metadata.labels}}
              - {path: cpu, resourceFieldRef: {containerName: main, resource: limits.cpu}}
        - name: all
          projected:
            sources:
              - {serviceAccountToken: {path: token, expirationSeconds: 3600}}
              - {configMap: {name: web}}
              - {secret: {name: web, items: [{key: token, path: key, mode: 256}]}}
        - name: once
          ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: sweep}
spec:
  schedule: "*/15 2-4 1,15 JAN-jun ?"
  concurrencyPolicy: Forbid
  startingDeadlineSeconds: 60
  successfulJobsHistoryLimit: 1
  suspend: false
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: OnFailure
          containers: [{name: main, image: "example.com/sweep:1"}]
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  type: ClusterIP
  selector: {app: web}
  sessionAffinity: None
  ports:
    - {name: http, port: 80, targetPort: http, protocol: TCP}
    - {name: dns, port: 53, targetPort: 5353, protocol: UDP}
---
apiVersion: v1
kind: Service
metadata: {name: edge}
spec:
  type: LoadBalancer
  selector: {app: web}
  externalTrafficPolicy: Local
  loadBalancerSourceRanges: [192.0.2.0/24]
  ports: [{port: 443, nodePort: 30443}]
---
apiVersion: v1
kind: Service
metadata: {name: store}
spec: {clusterIP: None, selector: {app: store}}
---
apiVersion: v1
kind: Service
metadata: {name: mail}
spec: {type: ExternalName, externalName: mail.example.com}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: web}
spec:
  ingressClassName: nginx
  tls: [{hosts: [shop.example.com], secretName: web-tls}]
  rules:
    - host: shop.example.com
      http:
        paths:
          - {path: /, pathType: Prefix, backend: {service: {name: web, port: {number: 80}}}}
          - {path: /api, pathType: ImplementationSpecific, backend: {service: {name: api, port: {name: http}}}}
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata: {name: nginx}
spec: {controller: example.com/nginx}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: web}
spec:
  podSelector: {matchLabels: {app: web}}
  policyTypes: [Ingress, Egress]
  ingress:
    - from: [{namespaceSelector: {matchLabels: {team: shop}}}]
      ports: [{port: 8080, protocol: TCP}]
  egress:
    - to: [{ipBlock: {cidr: 10.0.0.0/8, except: [10.1.0.0/16]}}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: web}
immutable: true
data: {colour: blue, web.conf: "listen 80"}
binaryData: {logo: aGVsbG8=}
---
apiVersion: v1
kind: Secret
metadata: {name: web-tls}
type: kubernetes.io/tls
data: {tls.crt: aGVsbG8=}
stringData: {tls.key: hello}
---
apiVersion: v1
kind: Secret
metadata: {name: registry}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {}}'}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: web
  ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: web, uid: 0a1b2c3d}]
automountServiceAccountToken: false
imagePullSecrets: [{name: registry}]
secrets: [{name: web}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: "shop:Reader"}
rules:
  - {apiGroups: [""], resources: [pods], resourceNames: [web], verbs: [get, list]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: watcher}
aggregationRule: {clusterRoleSelectors: [{matchLabels: {example.com/watcher: "true"}}]}
rules:
  - {apiGroups: [apps], resources: [deployments], verbs: [watch]}
  - {nonResourceURLs: [/metrics], verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: reader}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: "shop:Reader"}
subjects:
  - {kind: ServiceAccount, name: web}
  - {kind: Group, name: shop, apiGroup: rbac.authorization.k8s.io}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: watcher}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: watcher}
subjects: [{kind: ServiceAccount, name: web, namespace: shop}]
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec:
  accessModes: [ReadWriteOnce]
  volumeMode: Filesystem
  storageClassName: fast
  resources: {requests: {storage: 10Gi}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: disk}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 10Gi}
  persistentVolumeReclaimPolicy: Retain
  local: {path: /mnt/disk}
  nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: node, operator: In, values: [one]}]}]}}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: fast}
provisioner: disks.example.com
parameters: {replicas: "3"}
reclaimPolicy: Delete
volumeBindingMode: WaitForFirstConsumer
allowVolumeExpansion: true
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  minReplicas: 2
  maxReplicas: 8
  metrics:
    - {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 80}}}
    - {type: External, external: {metric: {name: queue}, target: {type: AverageValue, averageValue: 30}}}
  behavior:
    scaleDown: {stabilizationWindowSeconds: 300, selectPolicy: Max, policies: [{type: Pods, value: 1, periodSeconds: 60}]}
---
apiVersion: autoscaling/v1
kind: HorizontalPodAutoscaler
metadata: {name: store}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: StatefulSet, name: store}
  maxReplicas: 4
  targetCPUUtilizationPercentage: 70
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: web}
spec: {minAvailable: 50%, selector: {matchLabels: {app: web}}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: store}
spec: {maxUnavailable: 1, selector: {matchLabels: {app: store}}}
---
apiVersion: v1
kind: Namespace
metadata: {name: shop, labels: {team: shop}}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: shop}
spec: {hard: {pods: 20, requests.memory: 8Gi}}
---
apiVersion: v1
kind: LimitRange
metadata: {name: shop}
spec: {limits: [{type: Container, default: {memory: 512Mi}, defaultRequest: {memory: 128Mi}}]}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: high}
value: 1000
preemptionPolicy: Never
description: For agents
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: policy}
webhooks:
  - name: check.policy.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Ignore
    timeoutSeconds: 5
    clientConfig: {caBundle: aGVsbG8=, service: {name: policy, namespace: shop, port: 443}}
    rules: [{operations: [CREATE], apiGroups: [apps], apiVersions: [v1], resources: [deployments], scope: Namespaced}]
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: shelves.example.com}
spec:
  group: example.com
  scope: Cluster
  names: {kind: Shelf, plural: shelves, singular: shelf}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
---
apiVersion: example.com/v1
kind: Oven
metadata: {name: big}
spec:
  fuel: wood
  heat: 900
  ratio: 0.5
  lit: true
  serial: ab-12
  port: http
  note: first
  tags: [clay, glaze]
  labels: {room: back}
  shelves: [{name: top, depth: 3}, {name: low}]
  steps: [{minutes: 5}]
  bare: {}
  open: {a: b, c: {d: 1}}
  anything: {a: [b]}
  mixed: {extra: 1, door: {width: 2}}
  logs: [{day: 1}]
  tuning: {ramp: [100, 600]}
  template: {apiVersion: v1, kind: ConfigMap, metadata: {name: log}, data: {a: b}}
status: {phase: Hot}
---
apiVersion: example.com/v1
kind: Oven
metadata: {name: small}
spec: {heat: 1, note: null, bare: {dropped: 1}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: worker, namespace: default}
spec:
  strategy: {type: Recreate}
  selector: {matchExpressions: [{key: app, operator: Exists}, {key: tier, operator: NotIn, values: [front]}]}
  template:
    metadata: {labels: {app: worker}}
    spec:
      initContainers:
        - {name: proxy, image: "example.com/proxy:1", restartPolicy: Always, readinessProbe: {grpc: {port: 9000}}}
      containers:
        - name: main
          image: example.com/worker:1
          securityContext: {appArmorProfile: {type: RuntimeDefault}}
          lifecycle: {postStart: {httpGet: {port: 80}}}
          volumeMounts: [{name: cache, mountPath: /cache, subPathExpr: logs}]
          volumeDevices: [{name: disk, devicePath: /dev/disk}]
      volumes: [{name: cache}, {name: disk, persistentVolumeClaim: {claimName: disk}}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: queue}
spec:
  updateStrategy: {type: OnDelete}
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete, whenScaled: Retain}
  selector: {matchLabels: {app: queue}}
  template:
    metadata: {labels: {app: queue}}
    spec: {containers: [{name: main, image: "example.com/queue:1"}]}
---
apiVersion: v1
kind: Service
metadata: {name: node}
spec:
  type: NodePort
  internalTrafficPolicy: Cluster
  ipFamilyPolicy: SingleStack
  ipFamilies: [IPv4]
  externalIPs: [192.0.2.7]
  ports: [{port: 80}]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: static}
spec: {defaultBackend: {resource: {apiGroup: example.com, kind: Bucket, name: static}}}
---
apiVersion: v1
kind: Secret
metadata: {name: login}
type: kubernetes.io/basic-auth
stringData: {username: web}
---
apiVersion: v1
kind: Secret
metadata: {name: token, annotations: {kubernetes.io/service-account.name: web}}
type: kubernetes.io/service-account-token
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: remote}
spec:
  accessModes: [ReadWriteMany]
  capacity: {storage: 1Ti}
  storageClassName: fast
  csi: {driver: disks.example.com, volumeHandle: one}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: worker}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: worker}
  maxReplicas: 3
  metrics:
    - {type: Pods, pods: {metric: {name: jobs}, target: {type: AverageValue, averageValue: 1k}}}
    - type: ContainerResource
      containerResource: {name: cpu, container: main, target: {type: Utilization, averageUtilization: 60}}
    - type: Object
      object: {describedObject: {kind: Service, name: web}, metric: {name: hits}, target: {type: Value, value: 10}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: defaults}
webhooks:
  - name: fill.policy.example.com
    admissionReviewVersions: [v1beta1]
    sideEffects: NoneOnDryRun
    matchPolicy: Exact
    objectSelector: {matchLabels: {fill: "true"}}
    clientConfig: {url: "https://policy.example.com/fill"}
