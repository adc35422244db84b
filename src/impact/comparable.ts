// An object as plain data, without the noise that differs between two renders: version labels, checksums, random text.

import { diffArrays } from 'diff';
import { type Span, textOf } from '../common/file.ts';
import { sortBytewise } from '../tree/paths.ts';
import { getRaw } from '../yaml/edit.ts';
import { getFields, isNull, type Node } from '../yaml/node.ts';

/** A leaf keeps its node, since where it was written decides whether it may be shown. */
export type Comparable =
  | { readonly kind: 'leaf'; readonly value: string | number | boolean | null; readonly at: Span }
  | { readonly kind: 'list'; readonly items: readonly Comparable[] }
  | { readonly kind: 'map'; readonly fields: ReadonlyMap<string, Comparable> };

/** What is left out of a comparison. */
export interface Noise {
  /** Maps each name with a content hash to the name without it, so that what refers to it does not count as changed. */
  readonly stems: ReadonlyMap<string, string>;
  readonly isNoise: (parent: string, key: string, value: Node) => boolean;
}

export const NO_NOISE: Noise = { stems: new Map(), isNoise: () => false };

/** Each release of a chart writes its version into such labels of every object. */
const isVersionLabel = (key: string, value: Node): boolean =>
  key === 'helm.sh/chart' ||
  key === 'app.kubernetes.io/version' ||
  (key === 'chart' && /-v?\d+\.\d/.test(getRaw(value)));

/** A checksum of another object of the chart, which is compared by itself. A commit's hash is a real change. */
const isChecksum = (key: string, value: Node): boolean =>
  /checksum|hash|sha\d/i.test(key) && !/commit|git|revision/i.test(key) && /^[0-9a-f]{32,}$/.test(getRaw(value));

function isNoise(parent: string, key: string, value: Node): boolean {
  if (parent === 'labels') return isVersionLabel(key, value);
  return parent === 'annotations' ? isChecksum(key, value) : isNull(value);
}

export const noiseWith = (stems: Noise['stems']): Noise => ({ stems, isNoise });

const RANDOM = '(differs on each render)';
/** Past this, two renders of a text have too little in common to be worth comparing. */
const MOST_RANDOM_WORDS = 1000;

/** The words that two renders share, since a config file with one random password in it can still be edited. */
function steadyPart(first: string, second: string): string {
  const wordsOf = (text: string): string[] => text.match(/\S+\s*/g) ?? [];
  const parts = diffArrays(wordsOf(first), wordsOf(second), { maxEditLength: MOST_RANDOM_WORDS }) ?? [];
  const textOfPart = ({ removed, value }: (typeof parts)[number]): string =>
    removed ? value.join('').replace(/\S(.*\S)?/s, RANDOM) : value.join('');
  const ofFirst = parts.filter(({ added }) => !added);
  return ofFirst.map(textOfPart).join('') || RANDOM;
}

export function comparableOf(node: Node, noise: Noise, parent = ''): Comparable {
  if (node.kind === 'list') return { kind: 'list', items: node.items.map((item) => comparableOf(item, noise)) };
  if (node.kind === 'map') {
    const fields = sortBytewise([...node.fields.keys()]).flatMap((key): [string, Comparable][] => {
      const value = getFields(node).get(key) as Node;
      if (noise.isNoise(parent, key, value)) return [];
      const inner = comparableOf(value, noise, key);
      const isEmptied = (key === 'labels' || key === 'annotations') && inner.kind === 'map' && inner.fields.size === 0;
      return isEmptied ? [] : [[key, inner]];
    });
    return { kind: 'map', fields: new Map(fields) };
  }
  if (node.kind === 'unknown')
    return { kind: 'leaf', at: node, value: textOf(node).includes('\n') ? '(not known)' : textOf(node) };
  if (node.secondText !== undefined) return { kind: 'leaf', at: node, value: steadyPart(node.text, node.secondText) };
  const value = typeof node.value === 'string' ? (noise.stems.get(node.value) ?? node.value) : node.value;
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
