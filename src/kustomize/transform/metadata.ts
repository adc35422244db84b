// The transformers that rename and label.

import { isClusterScoped, objectKey } from '../../kube/key.ts';
import { getRaw, mergePatch, newMapping, newText, setIn, withText } from '../../yaml/edit.ts';
import { get, type Node, type Text } from '../../yaml/node.ts';
import { type Accumulator, type Step, update } from '../accumulator.ts';
import { describeObject, edit, isCertain, type Resource, storePreviousId } from '../resource.ts';

export type ResourceFilter = (resource: Resource) => boolean;
const ALL: ResourceFilter = () => true;

export function setNamespace({ into, fail }: Step, namespace: Text, scope = ALL, renamesNamespaces = true): void {
  const seen = new Set<string>();
  update(into, (resource) => {
    const { id } = resource;
    const isRenamed = renamesNamespaces && id.kind === 'Namespace' && id.apiVersion === 'v1';
    const key = isRenamed ? 'name' : 'namespace';
    const isKept = (isClusterScoped(id) && !isRenamed) || id[key] === namespace.value || !scope(resource);
    const move = (body: Node): Node => setIn(body, ['metadata', key], namespace);
    const moved = isKept
      ? storePreviousId(resource)
      : edit(storePreviousId(resource), move, { ...id, [key]: namespace.value });
    if (!isCertain(moved)) return moved;
    const identity = objectKey(moved.id);
    if (!seen.has(identity)) {
      seen.add(identity);
      return moved;
    }
    fail({
      kind: 'duplicate',
      at: namespace,
      message: `this namespace makes two objects into ${describeObject(moved)}`,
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
    return setIn(body, ['metadata', 'name'], old?.kind === 'scalar' ? withText(old, name) : newText(body, name));
  };
  // Two steps, because a later patch may use the name in between.
  for (const [before, after] of [
    [prefix, ''],
    ['', suffix],
  ]) {
    if (!before && !after) continue;
    update(into, (resource) => {
      if (KEEP_THEIR_NAMES.has(resource.id.kind) || !scope(resource)) return resource;
      const name = `${before}${resource.id.name}${after}`;
      return edit(storePreviousId(resource), (body) => rename(body, name), { ...resource.id, name });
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
    [...pairs.fields].map(([key, value]) => [key, value.kind === 'scalar' ? withText(value, getRaw(value)) : value]),
  );
  const add = (body: Node): Node =>
    setIn(body, ['metadata', field], mergePatch(get(body, 'metadata', field), newMapping(pairs, strings)) ?? pairs);
  update(into, (resource) => (scope(resource) ? edit(resource, add) : resource));
}
