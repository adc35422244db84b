// The functions of text/template itself.
import { compareBytes, isAscii } from '../../strings.ts';
import { queryEscape } from '../../url.ts';
import { checkKnown, Failure, isTruthy, notEvaluated } from '../stop.ts';
import { formatValue, integerOf, kindName, Opaque, OpenMap, StringMap, typeName, type Value } from '../value.ts';
import { define, type Functions, NIL_LIST, SHALLOW, variadic } from './define.ts';
import { sprintf } from './printf.ts';

const HTML_ESCAPES: Readonly<Record<string, string>> = {
  '"': '&#34;',
  "'": '&#39;',
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
};

/** The evaluator runs `and` and `or` itself, because they skip arguments. */
const SHORT_CIRCUIT = variadic(['any'], 'any', () => null);

export const BUILTINS: Functions = {
  and: SHORT_CIRCUIT,
  or: SHORT_CIRCUIT,
  not: define(['any'], (value) => !isTruthy(value), SHALLOW),
  len: define(['any'], lengthOf, { shallow: true, ignoresOrder: true }),
  index: variadic(['any'], 'any', index, SHALLOW),
  eq: variadic(['any'], 'any', equalsAny, SHALLOW),
  ne: define(['any', 'any'], (a, b) => !equals(a, b), SHALLOW),
  lt: define(['any', 'any'], isLess, SHALLOW),
  le: define(['any', 'any'], (a, b) => isLess(a, b) || equals(a, b), SHALLOW),
  gt: define(['any', 'any'], (a, b) => !isLess(a, b) && !equals(a, b), SHALLOW),
  ge: define(['any', 'any'], (a, b) => !isLess(a, b), SHALLOW),
  print: variadic([], 'any', sprint),
  println: variadic([], 'any', (values) => `${values.map(formatValue).join(' ')}\n`),
  printf: variadic(['string'], 'any', sprintf),
  urlquery: variadic([], 'any', (values) => queryEscape(printable(values))),
  html: variadic([], 'any', (values) =>
    printable(values).replace(/["'&<>\0]/g, (char) => HTML_ESCAPES[char] ?? '\ufffd'),
  ),
};

/** A space goes between two values when neither is a string. */
function sprint(values: readonly Value[]): string {
  const spaced = (at: number): boolean =>
    at > 0 && typeof values[at] !== 'string' && typeof values[at - 1] !== 'string';
  return values.map((value, at) => (spaced(at) ? ' ' : '') + formatValue(value)).join('');
}

function printable(values: readonly Value[]): string {
  return sprint(values.map((value) => value ?? '<no value>'));
}

function lengthOf(value: Value): bigint {
  checkKnown(value);
  if (typeof value === 'string') return BigInt(isAscii(value) ? value.length : Buffer.byteLength(value));
  if (Array.isArray(value)) return BigInt(value.length);
  if (value instanceof Map) return BigInt(value.size);
  throw new Failure(value === null ? 'len of nil pointer' : `len of type ${typeName(value)}`);
}

function index(container: Value, keys: readonly Value[]): Value {
  if (container === null) throw new Failure('index of untyped nil');
  return keys.reduce(indexOnce, container);
}

function indexOnce(container: Value, key: Value): Value {
  if (container instanceof Opaque) return new Opaque(container.why);
  if (container === null) throw new Failure('index of nil pointer');
  if (container instanceof Map) {
    if (key === null) throw new Failure('value is nil; should be of type string');
    if (typeof key !== 'string') throw new Failure(`value has type ${typeName(key)}; should be string`);
    if (container instanceof OpenMap && !container.has(key)) return new Opaque(container.why);
    return container.get(key) ?? (container instanceof StringMap ? '' : null);
  }
  if (typeof container !== 'string' && !Array.isArray(container)) {
    throw new Failure(`can't index item of type ${typeName(container)}`);
  }
  const position = integerOf(key);
  if (position === undefined) {
    throw new Failure(`cannot index slice/array with ${key === null ? 'nil' : `type ${typeName(key)}`}`);
  }
  if (position < 0n || position >= lengthOf(container)) throw new Failure(`index out of range: ${position}`);
  if (typeof container === 'string') throw notEvaluated('"index" on a string');
  return container[Number(position)] ?? null;
}

function equalsAny(value: Value, others: readonly Value[]): boolean {
  if (others.length === 0) throw new Failure('missing argument for comparison');
  return others.some((other) => equals(value, other));
}

function equals(a: Value, b: Value): boolean {
  const isNil = (value: Value): boolean => value === null || value === NIL_LIST;
  const collections = isCollection(a) && isCollection(b);
  if (a === null || b === null || (collections && kindName(a) === kindName(b) && (isNil(a) || isNil(b)))) {
    return isNil(a) && isNil(b);
  }
  if (collections) throw new Failure(`non-comparable type ${typeName(b)}`);
  checkSameKind(a, b);
  return (integerOf(a) ?? a) === (integerOf(b) ?? b);
}

function isLess(a: Value, b: Value): boolean {
  const invalid = new Failure('invalid type for comparison');
  if (a === null || b === null || isCollection(a) || isCollection(b)) throw invalid;
  checkSameKind(a, b);
  if (typeof a === 'boolean') throw invalid;
  if (typeof a === 'string') return compareBytes(a, String(b)) < 0;
  return (integerOf(a) ?? Number(a)) < (integerOf(b) ?? Number(b));
}

function isCollection(value: Value): boolean {
  return Array.isArray(value) || value instanceof Map;
}

/** A number from the data is a float64 and `1` is an int, so `eq .replicas 1` fails. */
function checkSameKind(a: Value, b: Value): void {
  if (typeof (integerOf(a) ?? a) === typeof (integerOf(b) ?? b)) return;
  throw new Failure(`incompatible types for comparison: ${typeName(a)} and ${typeName(b)}`);
}
