// Checks a value against a type of schema.ts, as Go decodes it. Field names match in any letter case.

import type { Fault } from '../common/fault.ts';
import { didYouMean, nearest } from '../common/suggest.ts';
import { describeType, newMapping, newSequence, withText } from '../yaml/edit.ts';
import { isNull, keyOf, type Mapping, type Node, type Scalar } from '../yaml/node.ts';
import { hasPlaceholder, unlessPlaceholder } from '../yaml/placeholder.ts';
import { ADDED_IN, type Struct, type Type } from './schema.ts';

type Reject = (fault: Fault) => void;

/** Allows no coercion and no unknown fields. Returns the value with fields under their proper names, and bad ones left out. */
export function decodeStrictly(node: Node, type: Type, path: string, reject: Reject): Node | undefined {
  if (type === 'any' || isNull(node) || node.kind === 'unknown') return node;
  const wrongType = (wanted: string): Node | undefined => {
    if (node.kind === 'scalar' && type !== 'string' && hasPlaceholder(node.text)) return unlessPlaceholder(node);
    const quote = node.kind === 'scalar' && type === 'string' ? `Quote it: "${node.text}". ` : '';
    const message = `${path || 'a kustomization'} must be ${wanted}, but is ${describeType(node)}`;
    reject({
      kind: 'invalid',
      at: node,
      message,
      help: `${quote}Kustomize would report: invalid Kustomization: json: cannot unmarshal`,
    });
    return undefined;
  };
  if (typeof type === 'string')
    return node.kind === 'scalar' && typeof node.value === type ? node : wrongType(`a ${type}`);
  if ('list' in type) {
    if (node.kind !== 'list') return wrongType('a list');
    const items = node.items.flatMap((item) => {
      if (path === 'patches' && item.kind === 'scalar' && !isNull(item)) return decodeBarePatch(item, reject);
      return decodeStrictly(item, type.list, path, reject) ?? [];
    });
    return newSequence(node, items);
  }
  if (node.kind !== 'map') return wrongType('a mapping');
  if ('fields' in type) return decodeStruct(node, type, path, reject);
  for (const [key, value] of node.fields) decodeStrictly(value, type.map, `${path}.${key}`, reject);
  return node;
}

/** Kustomize 4 takes a string under `patches`, where 5 needs a mapping. */
function decodeBarePatch(item: Scalar, reject: Reject): Node {
  const [what, form] = item.text.includes('\n')
    ? ['this is a bare patch', 'patch: |-']
    : [`"${item.text}" is a bare name`, `path: ${item.text}`];
  const message = `${what} under patches, which kustomize 5 rejects`;
  const help = `Write "- ${form}". Kustomize would report: cannot unmarshal string into Go struct field Kustomization.patches`;
  reject({ kind: 'invalid', at: item, message, help, since: '5.0.0' });
  return newMapping(item, new Map([['path', item]]));
}

function decodeStruct(written: Mapping, type: Struct, path: string, reject: Reject): Node {
  const fields = new Map<string, Node>();
  const spellings = new Map<string, string>();
  for (const [key, value] of written.fields) {
    const field = type.fields.get(key.toLowerCase());
    const quoted = `Kustomize would report: invalid Kustomization: json: unknown field "${key}"`;
    if (!field) {
      const guess = nearestField(key, type);
      reject({
        kind: 'invalid',
        at: keyOf(value),
        message: `"${key}" is not a field of ${path || 'a kustomization'}`,
        help: didYouMean(guess) + quoted,
      });
      continue;
    }
    const fieldPath = path ? `${path}.${field.name}` : field.name;
    const until = ADDED_IN.get(fieldPath);
    if (until)
      reject({
        kind: 'invalid',
        at: keyOf(value),
        message: `"${key}" needs kustomize ${until} or newer`,
        help: `Upgrade Argo CD. ${quoted}`,
        until,
      });
    if (fieldPath === 'inventory')
      reject({
        kind: 'invalid',
        at: keyOf(value),
        message: '"inventory" was removed in kustomize 5',
        help: quoted,
        since: '5.0.0',
      });
    const decoded = decodeStrictly(value, field.type, fieldPath, reject);
    // Go reads the keys in sorted order, so of two spellings the one that sorts last wins.
    if (!decoded || key < (spellings.get(field.name) ?? '')) continue;
    fields.set(field.name, decoded);
    spellings.set(field.name, key);
  }
  return newMapping(written, fields);
}

/** As sigs.k8s.io/yaml fills a struct, which turns any scalar into a string where one is wanted. */
export function decodeLoosely(
  written: Node,
  root: Type,
  name: string,
  reject: Reject,
  rejectsUnknownFields = false,
): Node | undefined {
  const decode = (node: Node, type: Type, path: string): Node | undefined => {
    if (type === 'any' || isNull(node) || node.kind === 'unknown') return node;
    if (node.kind === 'scalar' && typeof node.value === type) return node;
    if (node.kind === 'scalar' && type === 'string') return withText(node, String(node.value));
    if (node.kind === 'list' && typeof type === 'object' && 'list' in type)
      return newSequence(
        node,
        node.items.flatMap((item) => decode(item, type.list, path) ?? []),
      );
    if (node.kind !== 'map' || typeof type === 'string' || 'list' in type) {
      if (node.kind === 'scalar' && hasPlaceholder(node.text)) return unlessPlaceholder(node);
      const wanted = typeof type === 'string' ? `a ${type}` : `a ${'list' in type ? 'list' : 'mapping'}`;
      const message = `${path} must be ${wanted}, but is ${describeType(node)}`;
      reject({ kind: 'invalid', at: node, message, help: 'Kustomize would report: json: cannot unmarshal' });
      return undefined;
    }
    const fields = new Map<string, Node>();
    for (const [key, value] of node.fields) {
      const field = 'map' in type ? { name: key, type: type.map } : type.fields.get(key.toLowerCase());
      const decoded = field && decode(value, field.type, field.name);
      if (field && decoded) fields.set(field.name, decoded);
      if (field || !rejectsUnknownFields || 'map' in type) continue;
      const help = `${didYouMean(nearestField(key, type))}Kustomize would report: json: unknown field "${key}"`;
      reject({ kind: 'invalid', at: keyOf(value), message: `"${key}" is not a field of ${path}`, help });
    }
    return newMapping(node, fields);
  };
  return decode(written, root, name);
}

function nearestField(key: string, type: Struct): string | undefined {
  const names = [...type.fields.values()].map(({ name }) => name);
  return nearest(key, names) ?? names.find((name) => name.toLowerCase().endsWith(key.toLowerCase()));
}
