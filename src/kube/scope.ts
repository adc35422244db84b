// Whether the objects of a kind live in a namespace.

import { getString } from '../yaml/node.ts';
import type { ObjectId } from '../yaml/object-id.ts';
import { BUILT_IN_APIS } from './api-versions.ts';
import { isClusterScoped } from './key.ts';
import { groupOf, type KubeObject } from './object.ts';

export type Scope = 'namespaced' | 'cluster';

/** As Kubernetes writes it, such as `Deployment.apps`. A kind has one scope in all of its versions. */
export function groupKindOf(id: ObjectId): string {
  const group = groupOf(id);
  return group === '' ? id.kind : `${id.kind}.${group}`;
}

export const isCrd = (id: ObjectId): boolean =>
  id.kind === 'CustomResourceDefinition' && groupOf(id) === 'apiextensions.k8s.io';

/** Cluster-scoped kinds that are newer than kustomize's list. */
const NEWER_CLUSTER_KINDS = /^(ValidatingAdmissionPolicy(Binding)?|FlowSchema|PriorityLevelConfiguration)$/;

const BUILT_IN_IDS: readonly ObjectId[] = BUILT_IN_APIS.flatMap((api) => {
  const [, apiVersion, kind] = /^(.+)\/([A-Z]\w+)$/.exec(api) ?? [];
  return apiVersion && kind ? [{ apiVersion, kind, name: '', namespace: '' }] : [];
});

export const BUILT_IN_KINDS: readonly { readonly group: string; readonly kind: string }[] = BUILT_IN_IDS.map((id) => ({
  group: groupOf(id),
  kind: id.kind,
}));

const BUILT_IN_SCOPES: ReadonlyMap<string, Scope> = new Map(
  BUILT_IN_IDS.map((id) => [
    groupKindOf(id),
    isClusterScoped(id) || NEWER_CLUSTER_KINDS.test(id.kind) ? 'cluster' : 'namespaced',
  ]),
);

export const builtInScopeOf = (id: ObjectId): Scope | undefined => BUILT_IN_SCOPES.get(groupKindOf(id));

/** The scope of each kind that these CRDs define, by `groupKindOf`. It is undefined where two of them disagree. */
export function scopesDefinedBy(crds: Iterable<KubeObject>): ReadonlyMap<string, Scope | undefined> {
  const scopes = new Map<string, Scope | undefined>();
  for (const { body } of crds) {
    const kind = `${getString(body(), 'spec', 'names', 'kind')}.${getString(body(), 'spec', 'group')}`;
    const written = getString(body(), 'spec', 'scope');
    if (written !== 'Cluster' && written !== 'Namespaced') continue;
    const scope = written === 'Cluster' ? 'cluster' : 'namespaced';
    scopes.set(kind, scopes.has(kind) && scopes.get(kind) !== scope ? undefined : scope);
  }
  return scopes;
}
