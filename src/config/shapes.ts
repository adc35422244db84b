// Reads a node of the config file as the shape that its key needs, or refuses it with its file and line.
import type { Span } from '../common/file.ts';
import { didYouMean } from '../common/suggest.ts';
import { UsageError } from '../common/usage-error.ts';
import { isNull, keyOf, type Mapping, type Node, type Text } from '../yaml/node.ts';
import { positionOf } from '../yaml/position.ts';
import { likeliest, quoteValue } from './settings.ts';

export function refuse(at: Span, message: string): never {
  const { line, column } = positionOf(at);
  throw new UsageError(`${at.file.path}:${line}:${column}: ${message}`);
}

/** A scalar as it is written, so that `3.10` and `off` need no quotes. */
export function asText(node: Node, name: string): Text {
  if (node.kind !== 'scalar') {
    refuse(node, `${name}: expected one value, not a ${node.kind === 'list' ? 'list' : 'mapping'}.`);
  }
  return { ...node, value: isNull(node) ? '' : node.text };
}

export function asList(node: Node, name: string): readonly Node[] {
  if (node.kind === 'list') return node.items;
  return refuse(
    node,
    `${name}: expected a list${node.kind === 'scalar' ? `, such as [${quoteValue(node.text)}]` : ''}.`,
  );
}

/** With `keys`, any other key is refused. */
export function asMap(node: Node, name: string, keys?: readonly string[]): Mapping {
  if (node.kind !== 'map') refuse(node, `${name} must be a mapping of keys to values.`);
  for (const [key, value] of node.fields) {
    if (!keys || keys.includes(key)) continue;
    const guess = didYouMean(likeliest(key, keys));
    refuse(keyOf(value), `${quoteValue(key)} is not a key of ${name}. ${guess}The keys are: ${keys.join(', ')}.`);
  }
  return node;
}

/** Turns a validator of settings into a reader of nodes. */
export const checked =
  <T>(validate: (value: string, name: string) => T) =>
  (node: Node, name: string): T => {
    const { value } = asText(node, name);
    try {
      return validate(value, name);
    } catch (error) {
      if (error instanceof UsageError) refuse(node, error.message);
      throw error;
    }
  };
