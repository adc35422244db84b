import type { Scalar } from './node.ts';
import { plainScalar } from './plain.ts';
import { ReadError } from './read-error.ts';

const CORE = 'tag:yaml.org,2002:';

/** A scalar under an explicit tag. Go reads one whose tag it does not know as a string. */
export function taggedValue(tag: string, text: string, start: number, end: number): Scalar['value'] {
  const name = tag.startsWith(CORE) ? tag.slice(CORE.length) : '';
  if (name === 'binary') return Buffer.from(text, 'base64').toString();
  if (!['int', 'float', 'bool', 'null'].includes(name)) return text;
  const value = plainScalar(text);
  const fits = name === 'null' ? value === null : typeof value === (name === 'bool' ? 'boolean' : 'number');
  if (fits) return value;
  throw new ReadError('rejected', `the value is not of the type that its tag !!${name} names`, start, end);
}
