// The field specs that are built into kustomize 5.8 (api/internal/konfig/builtinpluginconsts), gaps and slips included.

import { type FieldSpec, fieldSpec, type Gvk, type NameReference, type TransformerConfig } from './field-specs.ts';

/** `Kind`, `group:Kind` or `group:version:Kind`. `*` is any. */
function gvk(text: string): Gvk {
  const parts = text.replace('*', '').split(':');
  const kind = parts.pop() ?? '';
  return { group: parts[0] ?? '', version: parts[1] ?? '', kind };
}

const words = (text: string): string[] => text.trim().split(/\s+/);

const specs = (kinds: string, paths: string, creates = false): FieldSpec[] =>
  words(kinds).flatMap((kind) => words(paths).map((path) => fieldSpec(gvk(kind), path, creates)));

const created = (kinds: string, paths: string): FieldSpec[] => specs(kinds, paths, true);

const POD_SPECS: Readonly<Record<string, string>> = {
  Pod: 'spec',
  PodTemplate: 'template/spec',
  CronJob: 'spec/jobTemplate/spec/template/spec',
};

/** The paths start at each kind's pod spec. */
const inPods = (kinds: string, paths: string): FieldSpec[] =>
  words(kinds).flatMap((kind) => {
    const start = POD_SPECS[gvk(kind).kind] ?? 'spec/template/spec';
    return words(paths).flatMap((path) => specs(kind, `${start}/${path}`));
  });

const inContainers = (paths: string): string =>
  words(paths)
    .map((path) => `containers/${path} initContainers/${path}`)
    .join(' ');

const templateMetadata = (field: string, statefulSet: string): FieldSpec[] => [
  ...created('*', `metadata/${field}`),
  ...created(
    `:v1:ReplicationController Deployment ReplicaSet DaemonSet ${statefulSet} batch:Job`,
    `spec/template/metadata/${field}`,
  ),
  ...created('batch:CronJob', `spec/jobTemplate/metadata/${field} spec/jobTemplate/spec/template/metadata/${field}`),
];

const TEMPLATE_LABELS = [
  ...templateMetadata('labels', 'apps:StatefulSet'),
  ...created('apps:StatefulSet', 'spec/volumeClaimTemplates[]/metadata/labels'),
];

const POD_SELECTORS = ['podAffinity', 'podAntiAffinity']
  .flatMap((affinity) => [
    `affinity/${affinity}/preferredDuringSchedulingIgnoredDuringExecution/podAffinityTerm`,
    `affinity/${affinity}/requiredDuringSchedulingIgnoredDuringExecution`,
  ])
  .concat('topologySpreadConstraints')
  .map((path) => `${path}/labelSelector/matchLabels`)
  .join(' ');

const SELECTORS = [
  ...created(':v1:Service :v1:ReplicationController', 'spec/selector'),
  ...created('Deployment ReplicaSet DaemonSet apps:StatefulSet', 'spec/selector/matchLabels'),
  ...inPods('apps:Deployment apps:StatefulSet', POD_SELECTORS),
  ...specs('batch:Job policy:PodDisruptionBudget', 'spec/selector/matchLabels'),
  ...specs('batch:CronJob', 'spec/jobTemplate/spec/selector/matchLabels'),
  ...specs(
    'networking.k8s.io:NetworkPolicy',
    'spec/podSelector/matchLabels spec/ingress/from/podSelector/matchLabels spec/egress/to/podSelector/matchLabels',
  ),
];

const RBAC = 'rbac.authorization.k8s.io';
const ADMISSION = 'admissionregistration.k8s.io';
const BINDINGS = `${RBAC}:RoleBinding ${RBAC}:ClusterRoleBinding`;
const CONFIG_USERS = ':v1:Pod PodTemplate Deployment ReplicaSet DaemonSet StatefulSet Job CronJob';
const ACCOUNT_USERS = 'Pod StatefulSet Deployment ReplicationController CronJob Job DaemonSet';
const NGINX = 'metadata/annotations/nginx.ingress.kubernetes.io\\/';

const reference = (target: string, ...referrers: FieldSpec[][]): NameReference => ({
  ...gvk(target),
  referrers: referrers.flat(),
});

const NAME_REFERENCES = [
  ...words('Deployment ReplicationController ReplicaSet StatefulSet').map((kind) =>
    reference(kind, specs('HorizontalPodAutoscaler', 'spec/scaleTargetRef/name')),
  ),
  reference(
    ':v1:ConfigMap',
    inPods(CONFIG_USERS, 'volumes/configMap/name volumes/projected/sources/configMap/name'),
    inPods(CONFIG_USERS, inContainers('env/valueFrom/configMapKeyRef/name envFrom/configMapRef/name')),
    specs('Node', 'spec/configSource/configMap'),
    specs('Role ClusterRole', 'rules/resourceNames'),
    specs('Ingress', `${NGINX}fastcgi-params-configmap`),
  ),
  reference(
    ':v1:Secret',
    inPods(CONFIG_USERS, 'volumes/secret/secretName volumes/projected/sources/secret/name imagePullSecrets/name'),
    inPods(CONFIG_USERS, inContainers('env/valueFrom/secretKeyRef/name envFrom/secretRef/name')),
    specs('Ingress', `spec/tls/secretName ${NGINX}auth-secret ${NGINX}auth-tls-secret`),
    specs('Ingress', 'metadata/annotations/ingress.kubernetes.io\\/auth-secret'),
    specs('ServiceAccount', 'imagePullSecrets/name'),
    specs('StorageClass', 'parameters/secretName parameters/adminSecretName parameters/userSecretName'),
    specs('StorageClass', 'parameters/secretRef'),
    specs('Role ClusterRole', 'rules/resourceNames'),
    inPods('serving.knative.dev:v1:Service', 'containers/env/valueFrom/secretKeyRef/name'),
    specs('PersistentVolume', 'spec/azureFile/secretName'),
  ),
  reference(
    ':v1:Service',
    specs('apps:StatefulSet', 'spec/serviceName'),
    specs('Ingress', 'spec/rules/http/paths/backend/serviceName spec/backend/serviceName'),
    specs('Ingress', 'spec/rules/http/paths/backend/service/name spec/defaultBackend/service/name'),
    specs('apiregistration.k8s.io:APIService', 'spec/service/name'),
    specs(`${ADMISSION}:ValidatingWebhookConfiguration`, 'webhooks/clientConfig/service'),
    specs(`${ADMISSION}:MutatingWebhookConfiguration`, 'webhooks/clientConfig/service'),
  ),
  reference(`${RBAC}:Role`, specs(`${RBAC}:RoleBinding`, 'roleRef/name')),
  reference(`${RBAC}:ClusterRole`, specs(BINDINGS, 'roleRef/name')),
  reference(':v1:ServiceAccount', specs(BINDINGS, 'subjects'), inPods(ACCOUNT_USERS, 'serviceAccountName')),
  reference(':v1:PersistentVolumeClaim', inPods(ACCOUNT_USERS, 'volumes/persistentVolumeClaim/claimName')),
  reference(
    ':v1:PersistentVolume',
    specs('PersistentVolumeClaim', 'spec/volumeName'),
    specs('ClusterRole', 'rules/resourceNames'),
  ),
  reference(
    'storage.k8s.io:v1:StorageClass',
    specs('PersistentVolume PersistentVolumeClaim', 'spec/storageClassName'),
    specs('StatefulSet', 'spec/volumeClaimTemplates/spec/storageClassName'),
  ),
  reference('scheduling.k8s.io:v1:PriorityClass', inPods(ACCOUNT_USERS, 'priorityClassName')),
  // No object has this group, so an IngressClass is never followed.
  reference('networking.k8s.io/v1:v1:IngressClass', specs('Ingress', 'spec/ingressClassName')),
  reference(
    `${ADMISSION}:ValidatingAdmissionPolicy`,
    specs(`${ADMISSION}:ValidatingAdmissionPolicyBinding`, 'spec/policyName'),
  ),
];

const VAR_REFERENCES = [
  ...inPods(
    'Pod Deployment ReplicaSet DaemonSet StatefulSet Job CronJob',
    inContainers('args command env/value volumeMounts/mountPath'),
  ),
  ...inPods('Pod Deployment ReplicaSet DaemonSet Job', 'volumes/nfs/server'),
  ...specs('CronJob', 'spec/jobTemplate/spec/template/volumes/nfs/server'),
  ...specs('Deployment', 'spec/template/metadata/annotations'),
  ...specs('StatefulSet', 'spec/volumeClaimTemplates/spec/nfs/server'),
  ...specs('PersistentVolume', 'spec/nfs/server'),
  ...specs('Service', 'spec/ports/port spec/ports/targetPort'),
  ...specs('Ingress', 'spec/rules/host spec/tls/hosts spec/tls/secretName'),
  ...specs('*', 'metadata/labels metadata/annotations'),
];

const IMAGES = ['spec', 'spec/template/spec'].flatMap((pod) => [
  ...created('*', `${pod}/containers[]/image ${pod}/initContainers[]/image`),
  ...created('*', `${pod}/volumes[]/image/reference`).map((spec) => ({ ...spec, since: '5.7.0' })),
]);

export const BUILTIN_FIELD_SPECS: TransformerConfig = {
  namePrefix: specs('*', 'metadata/name'),
  nameSuffix: specs('*', 'metadata/name'),
  namespace: [
    ...created('Namespace', 'metadata/name'),
    ...created('apiregistration.k8s.io:APIService', 'spec/service/namespace'),
    ...specs('apiextensions.k8s.io:CustomResourceDefinition', 'spec/conversion/webhook/clientConfig/service/namespace'),
  ],
  commonLabels: [...SELECTORS, ...TEMPLATE_LABELS],
  labels: [],
  templateLabels: TEMPLATE_LABELS,
  commonAnnotations: templateMetadata('annotations', 'StatefulSet'),
  nameReference: NAME_REFERENCES,
  varReference: VAR_REFERENCES,
  images: IMAGES,
  replicas: created('Deployment ReplicationController ReplicaSet StatefulSet', 'spec/replicas'),
};
