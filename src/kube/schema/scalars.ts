// Which scalars Go decodes into each type.

import { clip } from '../../common/words.ts';
import { describeType } from '../../yaml/edit.ts';
import { isText, type Node, type Scalar } from '../../yaml/node.ts';
import { quantityOf } from '../quantity.ts';
import type { ScalarType, ValueSchema } from './schema.ts';

const isInt32 = ({ value }: Scalar): boolean => typeof value === 'number' && value === (value | 0);

function isBase64(text: string): boolean {
  const joined = text.replace(/[\r\n]/g, '');
  return joined.length % 4 === 0 && /^[A-Za-z\d+/]*={0,2}$/.test(joined);
}

export const DECODES: Readonly<Record<ScalarType, (node: Scalar) => boolean>> = {
  string: isText,
  boolean: ({ value }) => typeof value === 'boolean',
  number: ({ value }) => typeof value === 'number',
  integer: ({ value }) => Number.isInteger(value),
  int32: isInt32,
  'int-or-string': (node) => isText(node) || Number.isInteger(node.value),
  quantity: (node) => quantityOf(node) !== undefined,
  bytes: (node) => isText(node) && isBase64(node.value),
  time: (node) => isText(node) && /^\d{4}-\d\d-\d\dT\d\d?:\d\d:\d\d([.,]\d+)?(Z|[+-]\d\d:\d\d)$/.test(node.value),
};

const NOUNS: Readonly<Record<ValueSchema['type'], string>> = {
  string: 'a string',
  boolean: 'true or false',
  number: 'a number',
  integer: 'an integer',
  int32: 'a 32-bit integer',
  'int-or-string': 'an integer or a string',
  quantity: 'a quantity',
  bytes: 'base64',
  time: 'a time such as 2030-01-02T03:04:05Z',
  list: 'a list',
  object: 'a mapping',
  any: 'anything',
};

/** The end of a message, and the advice, for a value of the wrong type. A secret value is not quoted. */
export function describeMismatch(
  node: Node,
  type: ValueSchema['type'],
  isSecret: boolean,
): [string, string | undefined] {
  const wanted = type === 'int32' && !(node.kind === 'scalar' && Number.isInteger(node.value)) ? 'integer' : type;
  const expectation = `must be ${NOUNS[wanted]}`;
  if (node.kind !== 'scalar') {
    const advice = type === 'list' ? 'Put a dash before each item.' : undefined;
    return [`${expectation}, but is ${describeType(node)}`, advice];
  }
  if (type === 'bytes') return [expectation, `Encode it${isSecret ? ', or move it to stringData' : ''}.`];
  if (isSecret) return [`${expectation}, but is a ${typeof node.value}`, 'Quote it.'];
  const actual = isText(node) ? `the string "${clip(node.value, 80)}"` : describeType(node);
  return [`${expectation}, but is ${actual}`, adviceFor(node, wanted)];
}

function adviceFor(node: Scalar, type: ValueSchema['type']): string | undefined {
  if (type === 'string') return `Quote it: "${node.text}".`;
  if (type === 'quantity') return 'Write a number with one of the suffixes m, k, M, G, T, Ki, Mi, Gi and Ti, or none.';
  const isQuotedNumber = (type === 'integer' || type === 'number') && /^-?\d+$/.test(node.text);
  const isQuotedBoolean = type === 'boolean' && /^(true|false)$/.test(node.text);
  return isQuotedNumber || isQuotedBoolean ? 'Remove the quotes.' : undefined;
}
