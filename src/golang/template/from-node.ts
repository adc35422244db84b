import type { Node } from '../../yaml/node.ts';
import { Opaque, type Value } from './value.ts';

export function toValue(node: Node): Value {
  if (node.kind === 'scalar') return node.value;
  if (node.kind === 'unknown') return new Opaque(node.why);
  if (node.kind === 'list') return node.items.map(toValue);
  return new Map([...node.fields].map(([key, value]) => [key, toValue(value)]));
}
