import { getRaw, newMapping, newSequence, newUnknown } from '../../yaml/edit.ts';
import { getString, isNull, type Node, type Sequence } from '../../yaml/node.ts';
import { unmodelled } from '../accumulator.ts';

/** Lists that merge item by item. Kustomize knows this of built-in kinds only; in a custom resource a list is replaced. */
const MERGE_KEYS: ReadonlyMap<string, string> = new Map([
  ['containers', 'name'],
  ['initContainers', 'name'],
  ['volumes', 'name'],
  ['env', 'name'],
  ['imagePullSecrets', 'name'],
  ['volumeMounts', 'mountPath'],
]);

export const isDeletion = (patch: Node): boolean => getString(patch, '$patch') === 'delete';

/** `unknown`: the kustomization has a schema of its own, which may give a custom resource's lists a merge key. */
export type Lists = 'merged' | 'replaced' | 'unknown';

/** Returns undefined where the patch deletes the value. */
export function strategicMerge(base: Node | undefined, patch: Node, lists: Lists, field = ''): Node | undefined {
  if (isNull(patch) || isDeletion(patch)) return undefined;
  if (patch.kind === 'list') {
    if (lists === 'unknown' && base?.kind === 'list' && base.items[0]?.kind === 'map')
      return newUnknown(patch, unmodelled('whether its lists merge depends on the openapi schema'));
    const key = lists === 'merged' ? MERGE_KEYS.get(field) : undefined;
    return key ? mergeItems(base, patch, key) : patch;
  }
  if (patch.kind !== 'map') return patch;
  const replaces = getString(patch, '$patch') === 'replace';
  if (base?.kind === 'unknown' && !replaces) return base;
  const start = base?.kind === 'map' && !replaces ? base : undefined;
  const fields = new Map(start?.fields);
  for (const [key, value] of patch.fields) {
    if (key === '$patch') continue;
    const merged = strategicMerge(fields.get(key), value, lists, key);
    if (merged) fields.set(key, merged);
    else fields.delete(key);
  }
  return newMapping(start ?? patch, fields);
}

function mergeItems(base: Node | undefined, patch: Sequence, key: string): Node {
  if (base?.kind === 'unknown') return base;
  const isDirective = (item: Node): boolean => getString(item, '$patch') === 'replace' && !getRaw(item, key);
  const old = base?.kind === 'list' && !patch.items.some(isDirective) ? base.items : [];
  const unpatched = new Map(old.map((item) => [getRaw(item, key), item]));
  const patched = patch.items.flatMap((item) => {
    const before = unpatched.get(getRaw(item, key));
    unpatched.delete(getRaw(item, key));
    return isDirective(item) ? [] : (strategicMerge(before, item, 'merged') ?? []);
  });
  // The patch's items come first.
  return newSequence(patch, [...patched, ...unpatched.values()]);
}
