import type { Span } from '../common/file.ts';
import type { UnverifiedReason } from '../common/unverified.ts';

/** Every value remembers where it was written, through any patch or template that carries it. */
interface Written extends Span {
  /** The key that holds it. Both are -1 for a list item or a whole document. */
  readonly keyStart: number;
  readonly keyEnd: number;
}

export interface Scalar extends Written {
  readonly kind: 'scalar';
  /** As Go types it: `yes` is true, `1.10` is 1.1, `0123` is 83. */
  readonly value: string | number | boolean | null;
  /** The value before typing: `yes`, `1.10`, `0123`. */
  readonly text: string;
  readonly style: 'plain' | 'quoted' | 'literal' | 'folded';
  /** Set when the value holds only under an assumption. A fault in it is unverified, not a finding. */
  readonly assumption?: UnverifiedReason;
  /** Set when a chart prints another one on each render: what a second render printed. */
  readonly secondText?: string;
}

export interface Mapping extends Written {
  readonly kind: 'map';
  /** In written order, with aliases and merge keys resolved. */
  readonly fields: ReadonlyMap<string, Node>;
}

export interface Sequence extends Written {
  readonly kind: 'list';
  readonly items: readonly Node[];
}

/** A value that the repository does not determine. The parser never makes one. */
export interface Unknown extends Written {
  readonly kind: 'unknown';
  readonly why: UnverifiedReason;
}

export type Node = Scalar | Mapping | Sequence | Unknown;

/** A scalar that Go reads as a string. */
export type Text = Scalar & { readonly value: string };

/** The node at a key path. Null counts as absent, and everything below an unknown value is that unknown. */
export const get = (node: Node | undefined, ...keys: readonly string[]): Node | undefined => follow(node, keys);

/** The hottest loop of a run, so it uses no iterator. */
function follow(node: Node | undefined, keys: readonly string[]): Node | undefined {
  let current = node;
  for (let index = 0; index < keys.length; index++) {
    if (current?.kind !== 'map') return current?.kind === 'unknown' ? current : undefined;
    current = current.fields.get(keys[index] as string);
  }
  return current?.kind === 'scalar' && current.value === null ? undefined : current;
}

/** Whether a span is that of a value, and not of a key, a line or a file. */
export const isNode = (span: Span): span is Node => 'kind' in span;

export const isNull = (node: Node | undefined): boolean => node?.kind === 'scalar' && node.value === null;

export const isText = (node: Node | undefined): node is Text =>
  node?.kind === 'scalar' && typeof node.value === 'string';

/** The string at a key path, unless it is absent, empty or of another type. */
export function getText(node: Node | undefined, ...keys: readonly string[]): Text | undefined {
  const found = follow(node, keys);
  return isText(found) && found.value !== '' ? found : undefined;
}

export function getString(node: Node | undefined, ...keys: readonly string[]): string {
  const found = follow(node, keys);
  return isText(found) ? found.value : '';
}

export function isTrue(node: Node | undefined, ...keys: readonly string[]): boolean {
  const found = follow(node, keys);
  return found?.kind === 'scalar' && found.value === true;
}

export function getItems(node: Node | undefined, ...keys: readonly string[]): readonly Node[] {
  const found = follow(node, keys);
  return found?.kind === 'list' ? found.items : [];
}

export const getTexts = (node: Node | undefined, ...keys: readonly string[]): Text[] =>
  getItems(node, ...keys).filter(isText);

const NO_FIELDS: ReadonlyMap<string, Node> = new Map();

export function getFields(node: Node | undefined, ...keys: readonly string[]): ReadonlyMap<string, Node> {
  const found = follow(node, keys);
  return found?.kind === 'map' ? found.fields : NO_FIELDS;
}

/** The key that holds a node, or the node itself if it has none. */
export const keyOf = (node: Node): Span =>
  node.keyStart < 0 ? node : { file: node.file, start: node.keyStart, end: node.keyEnd };
