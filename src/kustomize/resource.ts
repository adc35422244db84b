// An object on its way through a build. Its identity is always current; its body is patched only if someone asks for it.
import { lazy } from '../memo.ts';
import type { Doubt } from '../unverified.ts';
import type { Head } from '../yaml/document.ts';
import { setIn, unknownAt } from '../yaml/edit.ts';
import { get, type Node, type Spot } from '../yaml/node.ts';
import { headOf, type KubeObject } from './objects.ts';

export interface Resource extends KubeObject {
  /** What it was called before, oldest first. A patch may use any of these. */
  readonly formerHeads: readonly Head[];
  /** Only a part of the real object: a patch of something that was not loaded, or a stand-in for it. */
  readonly isPartial: boolean;
  /** A step that is not modelled may have renamed or removed it. */
  readonly isUnsure: boolean;
  /** How many edits wait behind `body`. */
  readonly pending: number;
}

export const resourceOf = ({ head, at, body }: KubeObject, isPartial = false): Resource => ({
  head,
  at,
  body,
  formerHeads: [],
  isPartial,
  isUnsure: false,
  pending: 0,
});

// Keeps a long chain of waiting edits from overflowing the stack.
const MOST_PENDING = 500;

export function edit(resource: Resource, change: (body: Node) => Node, head = resource.head): Resource {
  const { at, isPartial, isUnsure, formerHeads } = resource;
  const body = lazy(() => {
    const before = resource.body();
    return before && change(before);
  });
  const pending = (resource.pending + 1) % MOST_PENDING;
  if (pending === 0) body();
  return {
    head,
    at,
    body,
    formerHeads: head === resource.head ? formerHeads : [...formerHeads, resource.head],
    isPartial,
    isUnsure,
    pending,
  };
}

/** For an edit that may rename the object, and so cannot wait. */
export function editNow(resource: Resource, change: (body: Node) => Node): Resource {
  const before = resource.body();
  const body = before && change(before);
  const parts = [get(body, 'kind'), get(body, 'metadata', 'name'), get(body, 'metadata', 'namespace')];
  if (!body || parts.some((part) => part?.kind === 'unknown')) return { ...resource, body: () => body, isUnsure: true };
  return edit(resource, () => body, headOf(body));
}

/** Keeps the object's name, and makes unknown everything that it says. */
export function obscure(body: Node, at: Spot, doubt: Doubt): Node {
  const parts = ['spec', 'data', 'stringData'].filter((key) => key === 'spec' || get(body, key));
  return parts.reduce((node, key) => setIn(node, [key], unknownAt(at, doubt)), body);
}

export const groupOf = ({ apiVersion }: Head): string => apiVersion.slice(0, Math.max(0, apiVersion.indexOf('/')));
export const versionOf = ({ apiVersion }: Head): string => apiVersion.slice(apiVersion.indexOf('/') + 1);

/** The kinds that kustomize's own schema knows to have no namespace, by API group. */
const CLUSTER_SCOPED: ReadonlyMap<string, string> = new Map(
  Object.entries({
    '': 'ComponentStatus Namespace Node PersistentVolume',
    'admissionregistration.k8s.io':
      'MutatingWebhookConfiguration ValidatingWebhookConfiguration ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding',
    'apiextensions.k8s.io': 'CustomResourceDefinition',
    'apiregistration.k8s.io': 'APIService',
    'certificates.k8s.io': 'CertificateSigningRequest',
    'networking.k8s.io': 'IngressClass',
    'node.k8s.io': 'RuntimeClass',
    policy: 'PodSecurityPolicy',
    'rbac.authorization.k8s.io': 'ClusterRole ClusterRoleBinding',
    'scheduling.k8s.io': 'PriorityClass',
    'storage.k8s.io': 'CSIDriver CSINode StorageClass VolumeAttachment',
  }).flatMap(([group, kinds]) => kinds.split(' ').map((kind) => [kind, group] as const)),
);

export function isClusterScoped(head: Head): boolean {
  const group = CLUSTER_SCOPED.get(head.kind);
  return group !== undefined && group === groupOf(head) && /^v1(beta1)?$/.test(versionOf(head));
}

export const effectiveNamespace = (head: Head): string =>
  isClusterScoped(head) ? '_non_namespaceable_' : head.namespace || 'default';

export const identityOf = (head: Head): string =>
  `${head.name} ${head.kind} ${effectiveNamespace(head)} ${head.apiVersion}`;

export const describeHead = ({ kind, name, namespace }: Head): string =>
  `${kind} "${name}"${namespace && ` in ${namespace}`}`;

export const headsOf = (resource: Resource): Head[] => [...resource.formerHeads, resource.head];

/** Whether an untargeted patch or a generator with this head means this resource. */
export function answersTo(resource: Resource, wanted: Head): boolean {
  const matches = ({ name, kind, ...rest }: Head): boolean =>
    name === wanted.name &&
    kind === wanted.kind &&
    effectiveNamespace({ name, kind, ...rest }) === effectiveNamespace(wanted);
  return (
    resource.head.apiVersion === wanted.apiVersion && (matches(resource.head) || resource.formerHeads.some(matches))
  );
}
