// Go's encoding/json, for the two parts of a set that the CRD does not check: templatePatch, and a matrix or merge
// inside another. It ignores the case of a key, takes null for the zero value, and fails on a wrong type.

import { describeType, newMapping, newSequence, newText, walk } from '../../yaml/edit.ts';
import { isNull, isText, type Mapping, type Node } from '../../yaml/node.ts';
import { expressionAt, hasPlaceholder } from '../../yaml/placeholder.ts';
import type { Field } from '../crd.ts';
import { hasLeftover } from './leftovers.ts';

export type Schema = Pick<Field, 'type'> &
  Partial<Pick<Field, 'since' | 'until'>> & { readonly fields?: ReadonlyMap<string, Schema> };

export interface WrongType {
  readonly at: Node;
  readonly message: string;
  readonly advice: string;
}

const TYPE_NAMES: ReadonlyMap<string, string> = new Map([
  ['string', 'a string'],
  ['boolean', 'true or false'],
  ['integer', 'an integer'],
  ['array', 'a list'],
  ['object', 'a mapping'],
]);

function hasType(node: Node, type: string): boolean {
  if (node.kind !== 'scalar') return type === (node.kind === 'list' ? 'array' : 'object');
  return type === 'integer' ? Number.isInteger(node.value) : typeof node.value === type;
}

const isOtherToolsValue = (node: Node): boolean =>
  expressionAt(node) !== undefined || (isText(node) && hasPlaceholder(node.value) && !hasLeftover(node.value));

export class Decoder {
  readonly wrongTypes: WrongType[] = [];
  /** Values under a key such as `Path`. Go sorts it before `path` and reads that last, so `path` wins if it is there too. */
  readonly outranked = new Set<Node>();

  /** `isInEveryRelease` tells the fields whose type is checked. A release that lacks a field ignores it. */
  constructor(private readonly isInEveryRelease: (field: Schema) => boolean) {}

  /** The node with its keys spelt as the schema does. A null field is kept, since in a patch it deletes. */
  decode(node: Node, schema: Schema, name: string, isChecked = true): Node {
    if (node.kind === 'unknown' || isNull(node)) return node;
    const valueType = /^map of (.*)/.exec(schema.type)?.[1];
    const type = valueType ? 'object' : schema.type;
    if (!TYPE_NAMES.has(type)) return node;
    if (!hasType(node, type)) {
      if (isChecked && !isOtherToolsValue(node)) this.refuse(node, type, name);
      return node;
    }
    if (node.kind === 'scalar') return node;
    if (node.kind === 'list') {
      const entry = schema.fields?.get('[]') ?? { type: 'any' };
      const decodeItem = (item: Node): Node =>
        isNull(item) ? zeroValue(item, entry) : this.decode(item, entry, `an entry of ${name}`, isChecked);
      return newSequence(node, node.items.map(decodeItem));
    }
    if (!valueType) return this.struct(node, schema, isChecked);
    const decodeEntry = ([key, value]: [string, Node]): [string, Node] => [
      key,
      isDirective(key) ? value : this.decode(value, { type: valueType }, key, isChecked),
    ];
    return newMapping(node, new Map([...node.fields].map(decodeEntry)));
  }

  private struct(node: Mapping, { fields = new Map() }: Schema, isChecked: boolean): Node {
    const decoded = new Map<string, Node>();
    for (const [key, value] of node.fields) {
      const name = fields.has(key) ? key : [...fields.keys()].find((one) => one.toLowerCase() === key.toLowerCase());
      const field = name === undefined ? undefined : fields.get(name);
      if (name === undefined || !field) {
        decoded.set(key, value);
        continue;
      }
      // A null under another spelling deletes nothing.
      if (name !== key && isNull(value)) continue;
      const result = this.decode(value, field, name, isChecked && this.isInEveryRelease(field));
      if (key < name) for (const part of walk(result)) this.outranked.add(part);
      decoded.set(name, result);
    }
    return newMapping(node, decoded);
  }

  private refuse(at: Node, type: string, name: string): void {
    const message = `${name} must be ${TYPE_NAMES.get(type)}, but is ${describeType(at)}`;
    const advice = type === 'string' && at.kind === 'scalar' ? `Quote it: "${at.text}". ` : '';
    this.wrongTypes.push({ at, message, advice });
  }
}

/** A key of a strategic merge patch, such as `$patch`. */
export const isDirective = (key: string): boolean =>
  /^\$(patch$|retainKeys$|setElementOrder\/|deleteFromPrimitiveList\/)/.test(key);

function zeroValue(at: Node, { type }: Schema): Node {
  if (type === 'string') return newText(at, '');
  return type === 'object' ? newMapping(at, new Map()) : at;
}
