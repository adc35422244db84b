import { mappingAt, sequenceAt, writtenAt } from '../../yaml/edit.ts';
import { isNull, type Node, type Sequence, stringAt } from '../../yaml/node.ts';

/** Lists that merge item by item. Kustomize knows this of built-in kinds only; in a custom resource a list is replaced. */
const MERGE_KEYS: ReadonlyMap<string, string> = new Map([
  ['containers', 'name'],
  ['initContainers', 'name'],
  ['volumes', 'name'],
  ['env', 'name'],
  ['imagePullSecrets', 'name'],
  ['volumeMounts', 'mountPath'],
]);

export const isDeletion = (patch: Node): boolean => stringAt(patch, '$patch') === 'delete';

/** Returns undefined where the patch deletes the value. */
export function strategicMerge(base: Node | undefined, patch: Node, isBuiltIn: boolean, field = ''): Node | undefined {
  if (isNull(patch) || isDeletion(patch)) return undefined;
  if (patch.kind === 'list') {
    const key = isBuiltIn ? MERGE_KEYS.get(field) : undefined;
    return key ? mergeItems(base, patch, key) : patch;
  }
  if (patch.kind !== 'map') return patch;
  const replaces = stringAt(patch, '$patch') === 'replace';
  if (base?.kind === 'unknown' && !replaces) return base;
  const start = base?.kind === 'map' && !replaces ? base : undefined;
  const fields = new Map(start?.fields);
  for (const [key, value] of patch.fields) {
    if (key === '$patch') continue;
    const merged = strategicMerge(fields.get(key), value, isBuiltIn, key);
    if (merged) fields.set(key, merged);
    else fields.delete(key);
  }
  return mappingAt(start ?? patch, fields);
}

function mergeItems(base: Node | undefined, patch: Sequence, key: string): Node {
  if (base?.kind === 'unknown') return base;
  const isDirective = (item: Node): boolean => stringAt(item, '$patch') === 'replace' && !writtenAt(item, key);
  const old = base?.kind === 'list' && !patch.items.some(isDirective) ? base.items : [];
  const unpatched = new Map(old.map((item) => [writtenAt(item, key), item]));
  const patched = patch.items.flatMap((item) => {
    const before = unpatched.get(writtenAt(item, key));
    unpatched.delete(writtenAt(item, key));
    return isDirective(item) ? [] : (strategicMerge(before, item, true) ?? []);
  });
  // The patch's items come first.
  return sequenceAt(patch, [...patched, ...unpatched.values()]);
}
