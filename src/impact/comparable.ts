// An object as plain data, without what differs between two renders though nothing of substance does.

import { type Span, textOf } from '../common/file.ts';
import { sortBytewise } from '../tree/paths.ts';
import { getFields, isNull, type Node } from '../yaml/node.ts';

/** A leaf keeps its node, since where it was written decides whether it may be shown. */
export type Comparable =
  | { readonly kind: 'leaf'; readonly value: string | number | boolean | null; readonly at: Span }
  | { readonly kind: 'list'; readonly items: readonly Comparable[] }
  | { readonly kind: 'map'; readonly fields: ReadonlyMap<string, Comparable> };

/** Each release of a chart writes its version into these labels of every object. */
const VERSION_LABELS = ['helm.sh/chart', 'chart', 'app.kubernetes.io/version'];

const isChecksum = (key: string, value: Node): boolean =>
  /checksum|hash|sha\d/i.test(key) && value.kind === 'scalar' && /^[0-9a-f]{32,}$/.test(value.text);

function isNoise(parent: string, key: string, value: Node): boolean {
  if (parent === 'labels') return VERSION_LABELS.includes(key);
  return parent === 'annotations' ? isChecksum(key, value) : isNull(value);
}

/** `stems` replaces each name whose suffix follows an object's content, so that only that object counts as changed. */
export function comparableOf(node: Node, stems: ReadonlyMap<string, string>, parent = ''): Comparable {
  if (node.kind === 'list') return { kind: 'list', items: node.items.map((item) => comparableOf(item, stems)) };
  if (node.kind === 'map') {
    const fields = sortBytewise([...node.fields.keys()]).flatMap((key): [string, Comparable][] => {
      const value = getFields(node).get(key) as Node;
      if (isNoise(parent, key, value)) return [];
      const inner = comparableOf(value, stems, key);
      const isEmptied = (key === 'labels' || key === 'annotations') && inner.kind === 'map' && inner.fields.size === 0;
      return isEmptied ? [] : [[key, inner]];
    });
    return { kind: 'map', fields: new Map(fields) };
  }
  if (node.kind === 'unknown')
    return { kind: 'leaf', at: node, value: textOf(node).includes('\n') ? '(not known)' : textOf(node) };
  if (node.isRandom) return { kind: 'leaf', at: node, value: '(differs on each render)' };
  const value = typeof node.value === 'string' ? (stems.get(node.value) ?? node.value) : node.value;
  return { kind: 'leaf', at: node, value };
}

export function isEqual(a: Comparable | undefined, b: Comparable | undefined): boolean {
  if (a?.kind === 'leaf' && b?.kind === 'leaf') return Object.is(a.value, b.value);
  if (a?.kind === 'list' && b?.kind === 'list')
    return a.items.length === b.items.length && a.items.every((item, index) => isEqual(item, b.items[index]));
  if (a?.kind === 'map' && b?.kind === 'map')
    return a.fields.size === b.fields.size && [...a.fields].every(([key, value]) => isEqual(value, b.fields.get(key)));
  return a === b;
}

export const fieldIn = (data: Comparable | undefined, key: string): Comparable | undefined =>
  data?.kind === 'map' ? data.fields.get(key) : undefined;

export function textIn(data: Comparable | undefined, key: string): string | undefined {
  const field = fieldIn(data, key);
  return field?.kind === 'leaf' && typeof field.value === 'string' ? field.value : undefined;
}

/** The item of the other side's list that stands for this one: the one of the same name, or else in the same place. */
export function counterpartIn(other: Comparable | undefined, item: Comparable, index: number): Comparable | undefined {
  const items = other?.kind === 'list' ? other.items : [];
  const name = textIn(item, 'name');
  return name === undefined ? items[index] : items.find((one) => textIn(one, 'name') === name);
}
