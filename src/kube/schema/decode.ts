// What the API server finds while it decodes an object: wrong types, unknown fields, and keys that a list repeats.

import { get, isNull, type Mapping, type Node, type Sequence } from '../../yaml/node.ts';
import { DECODES, describeMismatch } from './scalars.ts';
import type { FieldSchema, ListSchema, ObjectSchema, ValueSchema } from './schema.ts';
import { type SchemaContext, unknownField } from './unknown-field.ts';
import { shortPath, type Violation } from './violation.ts';

const SECRET_FIELDS: ReadonlySet<unknown> = new Set(['data', 'stringData']);

export function decodeViolations(root: Node, context: SchemaContext, isSecret: boolean): Violation[] {
  const violations: Violation[] = [];
  // This visits every value of every object, so the path is one stack, which is copied only for a violation.
  const path: (string | number)[] = [];

  function visit(node: Node, schema: ValueSchema): void {
    if (node.kind === 'unknown' || schema.type === 'any' || isNull(node)) return;
    if (schema.type === 'object') {
      if (node.kind === 'map') visitFields(node, schema);
      else mismatch(node, schema);
    } else if (schema.type === 'list') {
      if (node.kind === 'list') visitItems(node, schema);
      else mismatch(node, schema);
    } else if (node.kind !== 'scalar' || !DECODES[schema.type](node)) {
      // Go also decodes a list of numbers into bytes.
      if (schema.type !== 'bytes' || node.kind !== 'list') mismatch(node, schema);
    }
  }

  function mismatch(node: Node, { type }: ValueSchema): void {
    const [problem, advice] = describeMismatch(node, type, isSecret && SECRET_FIELDS.has(path[0]));
    const overflows = type === 'int32' && node.kind === 'scalar' && Number.isInteger(node.value);
    const uncertainty = overflows ? 'Server-side apply keeps only its lowest 32 bits instead.' : undefined;
    const message = `${shortPath(path)} ${problem}`;
    violations.push({ kind: 'type', path: [...path], node, message, advice, uncertainty });
  }

  function visitFields(node: Mapping, { fields, others }: ObjectSchema): void {
    const known = fields();
    for (const [name, value] of node.fields) {
      const field = known.get(name);
      const schema = field && isInRelease(field, context.release) ? field.schema : others;
      path.push(name);
      if (schema) visit(value, schema);
      // A value that is not known may not be there at all.
      else if (value.kind !== 'unknown') violations.push(unknownField(value, [...path], field, context));
      path.pop();
    }
  }

  function visitItems(node: Sequence, { items, keys }: ListSchema): void {
    const seen = keys && node.items.length > 1 ? new Map<string, Node>() : undefined;
    for (const [index, item] of node.items.entries()) {
      path.push(index);
      visit(item, items);
      if (seen && keys) checkRepeat(item, keys, seen);
      path.pop();
    }
  }

  function checkRepeat(item: Node, keys: readonly string[], seen: Map<string, Node>): void {
    const parts = keys.length === 0 ? [item] : keys.map((key) => get(item, key));
    const [first] = parts;
    if (first?.kind !== 'scalar' || parts.some((part) => part && part.kind !== 'scalar')) return;
    const defaults = context.isCustom ? {} : KEY_DEFAULTS;
    const values = parts.map((part, index) => (part?.kind === 'scalar' ? part.value : defaults[keys[index] ?? '']));
    const identity = JSON.stringify(values);
    const earlier = seen.get(identity);
    if (!earlier) return void seen.set(identity, first);
    violations.push({
      kind: context.isCustom ? 'value' : 'server-side',
      path: [...path, ...keys.slice(0, 1)],
      node: first,
      message: `${shortPath(path.slice(0, -1))} has "${first.text}" twice`,
      advice: 'Remove one of them.',
      related: { at: earlier, message: 'the first one' },
    });
  }

  visit(root, context.schema);
  return violations;
}

const KEY_DEFAULTS: Readonly<Record<string, string>> = { protocol: 'TCP' };

const isInRelease = ({ absentUpTo = 0, absentFrom = Infinity }: FieldSchema, release: number | undefined): boolean =>
  release === undefined || (release > absentUpTo && release < absentFrom);
