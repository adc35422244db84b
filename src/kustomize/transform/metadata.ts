// The transformers that rename and label.

import { identityOf, isClusterScoped } from '../../kube/key.ts';
import { mappingAt, mergePatch, setIn, stringNode, withText, writtenAt } from '../../yaml/edit.ts';
import { get, type Node, type Text } from '../../yaml/node.ts';
import { type Accumulator, type Step, update } from '../accumulator.ts';
import { describe, edit, isCertain, type Resource, remember } from '../resource.ts';

export type ResourceFilter = (resource: Resource) => boolean;
const ALL: ResourceFilter = () => true;

export function setNamespace({ into, fail }: Step, namespace: Text, scope = ALL, renamesNamespaces = true): void {
  const seen = new Set<string>();
  update(into, (resource) => {
    const { head } = resource;
    const isRenamed = renamesNamespaces && head.kind === 'Namespace' && head.apiVersion === 'v1';
    const key = isRenamed ? 'name' : 'namespace';
    const isKept = (isClusterScoped(head) && !isRenamed) || head[key] === namespace.value || !scope(resource);
    const move = (body: Node): Node => setIn(body, ['metadata', key], namespace);
    const moved = isKept ? remember(resource) : edit(remember(resource), move, { ...head, [key]: namespace.value });
    if (!isCertain(moved)) return moved;
    const identity = identityOf(moved.head);
    if (!seen.has(identity)) {
      seen.add(identity);
      return moved;
    }
    fail({
      kind: 'duplicate',
      at: namespace,
      message: `this namespace makes two objects into ${describe(moved)}`,
      help: 'Rename one, or set namespaces object by object. Kustomize would report: namespace transformation produces ID conflict',
      related: { at: resource.at, message: 'the second of them' },
    });
    return undefined;
  });
}

const KEEP_THEIR_NAMES = new Set(['CustomResourceDefinition', 'APIService', 'Namespace']);

export function affixNames(into: Accumulator, prefix: string, suffix: string, scope = ALL): void {
  const rename = (body: Node, name: string): Node => {
    const old = get(body, 'metadata', 'name');
    if (old?.kind === 'unknown') return body;
    return setIn(body, ['metadata', 'name'], old?.kind === 'scalar' ? withText(old, name) : stringNode(body, name));
  };
  // Two steps, because a later patch may use the name in between.
  for (const [before, after] of [
    [prefix, ''],
    ['', suffix],
  ]) {
    if (!before && !after) continue;
    update(into, (resource) => {
      if (KEEP_THEIR_NAMES.has(resource.head.kind) || !scope(resource)) return resource;
      const name = `${before}${resource.head.name}${after}`;
      return edit(remember(resource), (body) => rename(body, name), { ...resource.head, name });
    });
  }
}

export function addMetadata(
  into: Accumulator,
  field: 'labels' | 'annotations',
  pairs: Node | undefined,
  scope = ALL,
): void {
  if (pairs?.kind !== 'map' || pairs.fields.size === 0) return;
  const strings = new Map(
    [...pairs.fields].map(([key, value]) => [key, value.kind === 'scalar' ? withText(value, writtenAt(value)) : value]),
  );
  const add = (body: Node): Node =>
    setIn(body, ['metadata', field], mergePatch(get(body, 'metadata', field), mappingAt(pairs, strings)) ?? pairs);
  update(into, (resource) => (scope(resource) ? edit(resource, add) : resource));
}
