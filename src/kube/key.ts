// What makes two objects the same one.
import type { ObjectId } from '../yaml/object-id.ts';

/** The kinds that kustomize's own schema knows to have no namespace, with the apiVersions in which it knows them. */
const CLUSTER_SCOPED: ReadonlyMap<string, readonly string[]> = new Map(
  Object.entries({
    v1: 'ComponentStatus Namespace Node PersistentVolume',
    'admissionregistration.k8s.io/*': 'MutatingWebhookConfiguration ValidatingWebhookConfiguration',
    'apiextensions.k8s.io/*': 'CustomResourceDefinition',
    'apiregistration.k8s.io/*': 'APIService',
    'certificates.k8s.io/*': 'CertificateSigningRequest',
    'flowcontrol.apiserver.k8s.io/v1beta1': 'FlowSchema PriorityLevelConfiguration',
    'networking.k8s.io/*': 'IngressClass',
    'node.k8s.io/*': 'RuntimeClass',
    'policy/v1beta1': 'PodSecurityPolicy',
    'rbac.authorization.k8s.io/*': 'ClusterRole ClusterRoleBinding',
    'scheduling.k8s.io/*': 'PriorityClass',
    'storage.k8s.io/*': 'CSIDriver CSINode StorageClass VolumeAttachment',
  }).flatMap(([pattern, kinds]) => {
    const apiVersions = ['v1', 'v1beta1'].map((version) => pattern.replace('*', version));
    return kinds.split(' ').map((kind) => [kind, apiVersions] as const);
  }),
);

export const isClusterScoped = ({ kind, apiVersion }: ObjectId): boolean =>
  CLUSTER_SCOPED.get(kind)?.includes(apiVersion) === true;

export const effectiveNamespace = (id: ObjectId): string =>
  isClusterScoped(id) ? '_non_namespaceable_' : id.namespace || 'default';

export const objectKey = (id: ObjectId): string => `${id.name} ${id.kind} ${effectiveNamespace(id)} ${id.apiVersion}`;
