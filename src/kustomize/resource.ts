// An object on its way through a build. Its identity is always current; its body is patched only if someone asks for it.
import { lazy } from '../memo.ts';
import { hasPlaceholder } from '../placeholder.ts';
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
  const pending = resource.pending < MOST_PENDING ? resource.pending + 1 : 0;
  if (pending === 0) body();
  return { head, at, body, formerHeads, isPartial, isUnsure, pending };
}

/** For an edit that may rename the object, and so cannot wait. */
export function editNow(resource: Resource, change: (body: Node) => Node): Resource {
  const before = resource.body();
  const body = before && change(before);
  const parts = [get(body, 'kind'), get(body, 'metadata', 'name'), get(body, 'metadata', 'namespace')];
  const edited = { ...resource, body: () => body, pending: 0 };
  return !body || parts.some((part) => part?.kind === 'unknown')
    ? { ...edited, isUnsure: true }
    : { ...edited, head: headOf(body) };
}

/** Notes the current name, as most steps that may rename do. Replacements and `patchesJson6902` do not. */
export function remember(resource: Resource): Resource {
  const { head, at, body, formerHeads, isPartial, isUnsure, pending } = resource;
  if (formerHeads.at(-1) === head) return resource;
  return { head, at, body, formerHeads: [...formerHeads, head], isPartial, isUnsure, pending };
}

export const isCertain = ({ isPartial, isUnsure }: Resource): boolean => !isPartial && !isUnsure;

/** Another tool may still give it any name. */
export const isTemplated = ({ name, namespace }: Head): boolean => hasPlaceholder(name) || hasPlaceholder(namespace);

/** Keeps the object's name, and makes unknown everything that it says. */
export function obscure(body: Node, at: Spot, doubt: Doubt): Node {
  const parts = ['spec', 'data', 'stringData'].filter((key) => key === 'spec' || get(body, key));
  return parts.reduce((node, key) => setIn(node, [key], unknownAt(at, doubt)), body);
}

export const groupOf = ({ apiVersion }: Head): string => apiVersion.slice(0, Math.max(0, apiVersion.indexOf('/')));
export const versionOf = ({ apiVersion }: Head): string => apiVersion.slice(apiVersion.indexOf('/') + 1);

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

export const isClusterScoped = ({ kind, apiVersion }: Head): boolean =>
  CLUSTER_SCOPED.get(kind)?.includes(apiVersion) === true;

export const effectiveNamespace = (head: Head): string =>
  isClusterScoped(head) ? '_non_namespaceable_' : head.namespace || 'default';

export const identityOf = (head: Head): string =>
  `${head.name} ${head.kind} ${effectiveNamespace(head)} ${head.apiVersion}`;

/** Names an object for a message. Another repository's files are never quoted. */
export function describe({ head: { kind, name, namespace }, at }: Pick<KubeObject, 'head' | 'at'>): string {
  if (at.file.place.kind === 'foreign') return 'an object of another repository';
  return `${kind} "${name}"${namespace && ` in ${namespace}`}`;
}

export const headsOf = (resource: Resource): Head[] => [...resource.formerHeads, resource.head];

/** Whether an untargeted patch or a generator with this head means this resource. */
export function answersTo(resource: Resource, wanted: Head): boolean {
  const matches = (head: Head): boolean =>
    head.name === wanted.name && head.kind === wanted.kind && effectiveNamespace(head) === effectiveNamespace(wanted);
  return (
    resource.head.apiVersion === wanted.apiVersion && (matches(resource.head) || resource.formerHeads.some(matches))
  );
}
