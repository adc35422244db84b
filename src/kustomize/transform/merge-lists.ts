// A list that merges item by item, as kyaml's walkAssociativeSequence does it: items with no key or a repeated one included.

import { newSequence } from '../../yaml/edit.ts';
import { get, getFields, getString, isNull, type Node, type Sequence } from '../../yaml/node.ts';
import { wrongShape } from '../rewrite.ts';

type Values = readonly string[];
type Merge = (old: Node | undefined, added: Node | undefined) => Node | undefined;

const textOf = (node: Node | undefined): string => (node?.kind === 'scalar' ? node.text : '');
const isEmpty = (node: Node | undefined): boolean =>
  !node || isNull(node) || (node.kind === 'map' && node.fields.size === 0);

/** The patch's items come first. `base` is the patch itself where that replaces the list. */
export function mergeItems(base: Sequence, patch: Sequence | undefined, keys: Values, merge: Merge): Node {
  const all = [...(patch?.items ?? []), ...base.items];
  const unknown = all.find((item) => item.kind === 'unknown' || keys.some((key) => get(item, key)?.kind === 'unknown'));
  if (unknown) return keys.map((key) => get(unknown, key)).find((value) => value?.kind === 'unknown') ?? unknown;
  const items = keys.length === 0 ? mergeScalars(all) : mergeMappings(base, patch, keys, merge);
  const isSame = items.length === base.items.length && items.every((item, index) => item === base.items[index]);
  return isSame ? base : newSequence(patch ?? base, items);
}

function mergeScalars(all: readonly Node[]): Node[] {
  const odd = all.find((item) => item.kind !== 'scalar' && !isEmpty(item));
  if (odd) throw wrongShape(odd, 'an item', 'a single value');
  return [...new Map(all.filter((item) => !isEmpty(item)).map((item) => [textOf(item), item])).values()];
}

function mergeMappings(base: Sequence, patch: Sequence | undefined, allKeys: Values, merge: Merge): Node[] {
  const rows = keyValuesOf([...(patch?.items ?? []), ...base.items], allKeys);
  const isUsed = (_: string, index: number): boolean => rows.some((values) => values[index] !== '');
  const usesAny = allKeys.some(isUsed);
  const keys = usesAny ? allKeys.filter(isUsed) : allKeys;
  let old = [...base.items];
  let merged: Node[] = [];
  for (const row of rows) {
    const values = usesAny ? row.filter(isUsed) : row;
    const before = findItem(old, keys, values);
    const added = patch === base ? before : findItem(patch?.items ?? [], keys, values);
    const after = merge(before, added);
    // Kustomize edits the old item in place. One that is replaced is left as it was, and later wins.
    const isInPlace = before && after && (before === added || getString(added, '$patch') !== 'replace');
    if (isInPlace) old[old.indexOf(before)] = after;
    if (isEmpty(after)) old = setItem(old, keys, values, undefined);
    else merged = setItem(merged, keys, values, after);
  }
  return rows.length === 0 ? old : old.reduce((items, item) => appendItem(items, keys, item), merged);
}

/** The distinct key values. One that lacks a key, as a port may lack its protocol, is completed from its like. */
function keyValuesOf(items: readonly Node[], keys: Values): Values[] {
  const written = items.map((item) => keys.map((key) => textOf(get(item, key))));
  const rows: Values[] = [...new Map(written.map((values) => [values.join('\n'), values])).values()];
  if (keys.length === 1) return rows;
  for (let index = 0; index < rows.length; index++) {
    const one = rows[index] ?? [];
    for (const [otherIndex, other] of rows.entries()) {
      const sharesOne = one.some((value, at) => value === other[at]);
      if (!sharesOne || one.some((value, at) => value && other[at] && value !== other[at])) continue;
      rows[index] = one.map((value, at) => value || (other[at] ?? ''));
      rows[otherIndex] = rows[index] ?? [];
    }
  }
  return rows;
}

/** Walker.elementValueList: an empty value is left out of the comparison, unless all are empty. */
function findItem(items: readonly Node[], keys: Values, values: Values): Node | undefined {
  const hasAny = values.some(Boolean);
  const fits = (item: Node, key: string, index: number): boolean =>
    (hasAny && !values[index]) || (getFields(item).has(key) && textOf(getFields(item).get(key)) === values[index]);
  return items.find((item) => keys.every((key, index) => fits(item, key, index)));
}

/** yaml.ElementSetter: replaces or removes every item that fits. An empty value fits any, and no values fit nothing. */
function setItem(items: readonly Node[], keys: Values, values: Values, item: Node | undefined): Node[] {
  const result: Node[] = [];
  let isFound = false;
  for (const other of values.length > 0 ? items : []) {
    if (isEmpty(other)) continue;
    if (other.kind !== 'map' && !values[0]) throw wrongShape(other, 'an item', 'a mapping');
    const fields = getFields(other);
    const fits = values.every((value, index) => {
      const field = fields.get(keys[index] ?? '');
      return field && (!value || textOf(field) === value);
    });
    isFound ||= fits;
    const kept = fits ? item : other;
    if (kept) result.push(kept);
  }
  if (item && !isFound && !isNull(item)) result.push(item);
  return result;
}

/** walk.appendListNode, for one item. */
function appendItem(items: Node[], keys: Values, item: Node): Node[] {
  if (item.kind !== 'map' && !isNull(item)) throw wrongShape(item, 'an item', 'a mapping');
  const fields = getFields(item);
  const values = keys.filter((key) => fields.has(key)).map((key) => textOf(fields.get(key)));
  const withCopies = [...items, ...keys.slice(values.length).map(() => item)];
  return setItem(keys.length > 1 ? setItem(withCopies, keys, values, undefined) : withCopies, keys, values, item);
}
