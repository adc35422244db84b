// The API versions that Kubernetes no longer serves.

import type { ObjectId } from '../yaml/object-id.ts';
import { builtInKinds } from './schema/built-in.ts';

const WORKLOADS = 'DaemonSet Deployment ReplicaSet StatefulSet';
const FLOW_CONTROL = 'FlowSchema PriorityLevelConfiguration';

/** The first minor release of Kubernetes 1 without them, the version, and its kinds. */
const REMOVALS: readonly (readonly [number, string, string])[] = [
  [16, 'extensions/v1beta1', 'DaemonSet Deployment NetworkPolicy PodSecurityPolicy ReplicaSet'],
  [16, 'apps/v1beta1', WORKLOADS],
  [16, 'apps/v1beta2', WORKLOADS],
  [22, 'admissionregistration.k8s.io/v1beta1', 'MutatingWebhookConfiguration ValidatingWebhookConfiguration'],
  [22, 'apiextensions.k8s.io/v1beta1', 'CustomResourceDefinition'],
  [22, 'apiregistration.k8s.io/v1beta1', 'APIService'],
  [22, 'certificates.k8s.io/v1beta1', 'CertificateSigningRequest'],
  [22, 'coordination.k8s.io/v1beta1', 'Lease'],
  [22, 'extensions/v1beta1', 'Ingress'],
  [22, 'networking.k8s.io/v1beta1', 'Ingress IngressClass'],
  [22, 'rbac.authorization.k8s.io/v1beta1', 'ClusterRole ClusterRoleBinding Role RoleBinding'],
  [22, 'scheduling.k8s.io/v1beta1', 'PriorityClass'],
  [22, 'storage.k8s.io/v1beta1', 'CSIDriver CSINode StorageClass VolumeAttachment'],
  [25, 'autoscaling/v2beta1', 'HorizontalPodAutoscaler'],
  [25, 'batch/v1beta1', 'CronJob'],
  [25, 'discovery.k8s.io/v1beta1', 'EndpointSlice'],
  [25, 'events.k8s.io/v1beta1', 'Event'],
  [25, 'node.k8s.io/v1beta1', 'RuntimeClass'],
  [25, 'policy/v1beta1', 'PodDisruptionBudget PodSecurityPolicy'],
  [26, 'autoscaling/v2beta2', 'HorizontalPodAutoscaler'],
  [26, 'flowcontrol.apiserver.k8s.io/v1beta1', FLOW_CONTROL],
  [27, 'storage.k8s.io/v1beta1', 'CSIStorageCapacity'],
  [29, 'flowcontrol.apiserver.k8s.io/v1beta2', FLOW_CONTROL],
  [32, 'flowcontrol.apiserver.k8s.io/v1beta3', FLOW_CONTROL],
];

/** The first release without each `APIVERSION KIND`. */
export const REMOVED_IN: ReadonlyMap<string, number> = new Map(
  REMOVALS.flatMap(([release, apiVersion, kinds]) =>
    kinds.split(' ').map((kind) => [`${apiVersion} ${kind}`, release]),
  ),
);

export const removedIn = ({ apiVersion, kind }: ObjectId): number | undefined =>
  REMOVED_IN.get(`${apiVersion} ${kind}`);

/** The newest version in which a built-in kind of this name is served. */
export const currentVersionOf = (kind: string): string | undefined =>
  builtInKinds().findLast(([, name]) => name === kind)?.[0];

/** The minor release of a version such as 1.34.0. */
export const minorOf = (version: string | undefined): number | undefined =>
  version === undefined ? undefined : Number(version.split('.')[1]);
