// Nodes are immutable. These make changed copies that still point at a line that a person can edit.
import { haveSameStart, type Span } from '../common/file.ts';
import type { UnverifiedReason } from '../common/unverified.ts';
import { get, isNull, type Mapping, type Node, type Scalar, type Sequence, type Text, type Unknown } from './node.ts';

type Anchor = Span & { readonly keyStart?: number; readonly keyEnd?: number };

export function newScalar(at: Anchor, value: Scalar['value']): Scalar {
  const { file, start, end, keyStart = -1, keyEnd = -1 } = at;
  return { kind: 'scalar', file, start, end, keyStart, keyEnd, value, text: String(value ?? ''), style: 'quoted' };
}

export const newText = (at: Anchor, value: string): Text => newScalar(at, value) as Text;

export const withText = (scalar: Scalar, value: string): Text => ({ ...scalar, value, text: value });

export function newMapping(at: Anchor, fields: ReadonlyMap<string, Node>): Mapping {
  const { file, start, end, keyStart = -1, keyEnd = -1 } = at;
  return { kind: 'map', file, start, end, keyStart, keyEnd, fields };
}

export function newSequence(at: Anchor, items: readonly Node[]): Sequence {
  const { file, start, end, keyStart = -1, keyEnd = -1 } = at;
  return { kind: 'list', file, start, end, keyStart, keyEnd, items };
}

export function newUnknown(at: Anchor, why: UnverifiedReason): Unknown {
  const { file, start, end, keyStart = -1, keyEnd = -1 } = at;
  return { kind: 'unknown', file, start, end, keyStart, keyEnd, why };
}

type Part = Node | string | undefined;

/** A mapping made of existing nodes and of strings, which are placed at `at`. */
export function compose(at: Anchor, parts: Readonly<Record<string, Part>>): Mapping {
  const fields = new Map<string, Node>();
  for (const [key, part] of Object.entries(parts)) {
    if (part !== undefined) fields.set(key, typeof part === 'string' ? newText(at, part) : part);
  }
  return newMapping(at, fields);
}

/** Sets a field, or removes it when `value` is undefined. */
export function withField(map: Mapping, key: string, value: Node | undefined): Mapping {
  const fields = new Map(map.fields);
  if (value) fields.set(key, value);
  else fields.delete(key);
  return newMapping(map, fields);
}

/** Sets the value at a key path, making mappings on the way. A number steps into a list. */
export function setIn(node: Node | undefined, keys: readonly string[], value: Node): Node {
  const [key, ...rest] = keys;
  if (key === undefined) return value;
  if (node?.kind === 'unknown') return node;
  if (node?.kind === 'list' && /^\d+$/.test(key)) {
    const index = Math.min(Number(key), node.items.length);
    return newSequence(node, node.items.toSpliced(index, 1, setIn(node.items[index], rest, value)));
  }
  const map = node?.kind === 'map' ? node : newMapping(value, new Map());
  return withField(map, key, setIn(get(map, key), rest, value));
}

/** A JSON merge patch, which is also how Helm layers values: mappings merge, null deletes, all else replaces. */
export function mergePatch(base: Node | undefined, patch: Node | undefined): Node | undefined {
  if (patch?.kind !== 'map') return patch ?? base;
  if (base?.kind === 'unknown') return base;
  const fields = new Map(base?.kind === 'map' ? base.fields : []);
  for (const [key, value] of patch.fields) {
    if (isNull(value)) fields.delete(key);
    else fields.set(key, mergePatch(fields.get(key), value) ?? value);
  }
  return newMapping(base?.kind === 'map' ? base : patch, fields);
}

export function* walk(node: Node | undefined): Generator<Node> {
  const pending = node ? [node] : [];
  for (let next = pending.pop(); next; next = pending.pop()) {
    yield next;
    const children = next.kind === 'map' ? [...next.fields.values()] : next.kind === 'list' ? [...next.items] : [];
    for (const child of children.reverse()) pending.push(child);
  }
}

/** Why some part of a value is not known, if one is not. */
export function unknownIn(node: Node | undefined): Unknown | undefined {
  for (const part of walk(node)) if (part.kind === 'unknown') return part;
  return undefined;
}

/** The plain data, for comparing and for JSON. */
export function toData(node: Node | undefined): unknown {
  if (node?.kind === 'map') return Object.fromEntries([...node.fields].map(([key, value]) => [key, toData(value)]));
  if (node?.kind === 'list') return node.items.map(toData);
  return node?.kind === 'scalar' ? node.value : null;
}

/** Whether two values are equal, with their keys in any order. An unknown part equals one from the same span. */
export function isSameData(a: Node | undefined, b: Node | undefined): boolean {
  if (a === b) return true;
  if (a?.kind === 'unknown' && b?.kind === 'unknown') return haveSameStart(a, b) && a.end === b.end;
  if (a?.kind === 'scalar' && b?.kind === 'scalar') return Object.is(a.value, b.value) && a.secondText === b.secondText;
  if (a?.kind === 'list' && b?.kind === 'list')
    return a.items.length === b.items.length && a.items.every((item, index) => isSameData(item, b.items[index]));
  if (a?.kind !== 'map' || b?.kind !== 'map' || a.fields.size !== b.fields.size) return false;
  for (const [key, value] of a.fields) if (!isSameData(value, b.fields.get(key))) return false;
  return true;
}

/** A scalar as it was written, whatever its type. */
export function getRaw(node: Node | undefined, ...keys: readonly string[]): string {
  const found = get(node, ...keys);
  return found?.kind === 'scalar' ? found.text : '';
}

export function describeType(node: Node): string {
  if (node.kind !== 'scalar') return node.kind === 'list' ? 'a list' : 'a mapping';
  if (node.value === null) return 'empty';
  return typeof node.value === 'string' ? 'a string' : `the ${typeof node.value} ${node.value}`;
}

/** Changes each item or field. The node itself is returned if none of them changes. */
export function mapChildren(node: Node, change: (child: Node, key: string) => Node): Node {
  if (node.kind === 'list') {
    let items: Node[] | undefined;
    for (let index = 0; index < node.items.length; index++) {
      const item = node.items[index] as Node;
      const changed = change(item, '');
      if (changed === item) continue;
      items ??= [...node.items];
      items[index] = changed;
    }
    return items ? newSequence(node, items) : node;
  }
  if (node.kind !== 'map') return node;
  let fields: Map<string, Node> | undefined;
  for (const [key, value] of node.fields) {
    const changed = change(value, key);
    if (changed === value) continue;
    fields ??= new Map(node.fields);
    fields.set(key, changed);
  }
  return fields ? newMapping(node, fields) : node;
}
