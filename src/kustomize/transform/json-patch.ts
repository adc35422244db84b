// RFC 6902, with the leniency of the Go library that kustomize uses.
import { isDeepStrictEqual } from 'node:util';
import { LIMITS } from '../../common/limits.ts';
import { newScalar, newSequence, toData, unknownIn, withField } from '../../yaml/edit.ts';
import { get, getString, type Node } from '../../yaml/node.ts';
import { isOvergrown } from '../budget.ts';

interface FailedOperation {
  readonly kind: 'failed' | 'overgrown';
  readonly operation: Node;
}

const keysOf = (pointer: string): string[] =>
  pointer
    .split('/')
    .slice(1)
    .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));

export const mayRename = (operation: Node): boolean =>
  /^(\/(kind|apiVersion|metadata(\/name|\/namespace)?))?$/.test(getString(operation, 'path')) ||
  getString(operation, 'op') === 'move';

function indexIn(length: number, key: string): number | undefined {
  if (!/^[-+]?\d+$/.test(key)) return undefined;
  const index = Number(key) < 0 ? Number(key) + length : Number(key);
  return index >= 0 && index < length ? index : undefined;
}

function childOf(node: Node | undefined, key: string): Node | undefined {
  if (node?.kind === 'list') return node.items[indexIn(node.items.length, key) ?? -1];
  if (node?.kind === 'map') return node.fields.get(key);
  return node?.kind === 'unknown' ? node : undefined;
}

/** A key that a mapping lacks reads as null, placed at `at`. Every step before it must exist. */
function valueAt(body: Node, keys: readonly string[], at: Node): Node | undefined {
  const last = keys.at(-1);
  if (last === undefined) return body;
  const parent = keys.slice(0, -1).reduce(childOf, body);
  return childOf(parent, last) ?? (parent?.kind === 'map' ? newScalar(at, null) : undefined);
}

type Verb = 'add' | 'replace' | 'remove';

function change(
  node: Node | undefined,
  keys: readonly string[],
  verb: Verb,
  value: Node | undefined,
): Node | undefined {
  const [key, ...rest] = keys;
  if (key === undefined) return verb === 'replace' ? value : undefined;
  if (!node || node.kind === 'scalar') return undefined;
  if (node.kind === 'unknown') return node;
  const isLast = rest.length === 0;
  const inner = isLast ? value : change(childOf(node, key), rest, verb, value);
  if (!isLast && !inner) return undefined;
  // Replacing a key that is absent adds it.
  if (node.kind === 'map')
    return isLast && verb === 'remove' && !node.fields.has(key) ? undefined : withField(node, key, inner);
  const inserts = isLast && verb === 'add';
  const index = inserts && key === '-' ? node.items.length : indexIn(node.items.length + Number(inserts), key);
  if (index === undefined) return undefined;
  return newSequence(node, node.items.toSpliced(index, inserts ? 0 : 1, ...(inner ? [inner] : [])));
}

function apply(body: Node, operation: Node): Node | undefined {
  const verb = getString(operation, 'op');
  const keys = keysOf(getString(operation, 'path'));
  const value = childOf(operation, 'value') ?? newScalar(operation, null);
  if (verb === 'add' || verb === 'replace') return change(body, keys, verb, value);
  if (verb === 'remove') return change(body, keys, verb, undefined);
  if (verb === 'test') {
    const found = valueAt(body, keys, operation);
    return found && (unknownIn(found) || isDeepStrictEqual(toData(found), toData(value))) ? body : undefined;
  }
  if (verb !== 'copy' && verb !== 'move') return undefined;
  const from = keysOf(getString(operation, 'from'));
  const found = from.length > 0 ? valueAt(body, from, operation) : newScalar(operation, null);
  if (!found) return undefined;
  return change(verb === 'move' ? change(body, from, 'remove', undefined) : body, keys, 'add', found);
}

export function applyJsonPatch(body: Node, operations: readonly Node[]): Node | FailedOperation {
  let current = body;
  for (const operation of operations) {
    const isTooDeep = keysOf(getString(operation, 'path')).length > LIMITS.nesting;
    const next = isTooDeep ? current : apply(current, operation);
    if (!next) return { kind: 'failed', operation };
    if (isTooDeep || (get(operation, 'from') && isOvergrown(next))) return { kind: 'overgrown', operation };
    current = next;
  }
  return current;
}

export function helpWithOperation(verb: string): string {
  if (verb === 'test')
    return 'The path must exist and hold that value. Kustomize would report: test failed, or is missing path';
  if (verb === 'remove') return 'The path must exist. Kustomize would report: nonexistent key, or doc is missing path';
  if (['add', 'replace', 'copy', 'move'].includes(verb))
    return 'Every step of the path but the last must exist. Kustomize would report: operation does not apply: doc is missing path';
  return 'The operations are add, remove, replace, move, copy and test. Kustomize would report: Unexpected kind';
}
