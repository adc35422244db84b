import { quote } from '../../strings.ts';
import { checkSteps, Failure, notEvaluated } from '../stop.ts';
import { Int64, integerOf, type Value } from '../value.ts';
import { type Definition, define, type Functions, variadic } from './define.ts';

const max = fold((a, b) => (b - a > 0n ? b : a));

export const NUMBERS: Functions = {
  int: define(['any'], toInteger),
  int64: define(['any'], (value) => new Int64(toInteger(value))),
  float64: define(['any'], toFloat),
  atoi: define(['string'], (text) => (/^[+-]?\d+$/.test(text) ? parseDecimal(text) : 0n)),
  add: variadic([], 'any', (values) => new Int64(values.map(toInteger).reduce((a, b) => a + b, 0n))),
  add1: define(['any'], (value) => new Int64(toInteger(value) + 1n)),
  sub: define(['any', 'any'], (a, b) => new Int64(toInteger(a) - toInteger(b))),
  div: define(['any', 'any'], (a, b) => new Int64(toInteger(a) / toDivisor(b))),
  mod: define(['any', 'any'], (a, b) => new Int64(toInteger(a) % toDivisor(b))),
  mul: fold((a, b) => BigInt.asIntN(64, a * b)),
  max,
  biggest: max,
  min: fold((a, b) => (b - a < 0n ? b : a)),
  floor: define(['any'], (value) => Math.floor(toFloat(value))),
  ceil: define(['any'], (value) => Math.ceil(toFloat(value))),
  until: define(['int'], (count) => untilStep(0, count, Math.sign(count))),
  untilStep: define(['int', 'int', 'int'], untilStep),
  seq: variadic([], 'int', (bounds) => sequence(bounds).join(' ')),
};

function fold(combine: (a: bigint, b: bigint) => bigint): Definition {
  return variadic(['any'], 'any', (first, rest) => new Int64(rest.map(toInteger).reduce(combine, toInteger(first))));
}

/** Sprig's lenient conversion, which gives 0 for what is no number. */
export function toInteger(value: Value): bigint {
  if (typeof value === 'boolean') return BigInt(value);
  if (typeof value === 'number') {
    if (!(Math.abs(value) < 2 ** 63)) throw notEvaluated('an integer beyond 64 bits');
    return BigInt(Math.trunc(value));
  }
  if (typeof value !== 'string') return integerOf(value) ?? 0n;
  if (/^[+-]?(?:0|[1-9]\d*)$/.test(value)) return parseDecimal(value);
  // Releases of the library disagree on texts such as "1.5".
  if (/^\s*[+-]?[\d.]/.test(value)) throw notEvaluated('text with a fraction, a unit or a base as an integer');
  return 0n;
}

function parseDecimal(text: string): bigint {
  if (text.length > 18) throw notEvaluated('an integer of more than 18 digits');
  return BigInt(text);
}

function toDivisor(value: Value): bigint {
  const divisor = toInteger(value);
  if (divisor === 0n) throw new Failure('runtime error: integer divide by zero');
  return divisor;
}

function toFloat(value: Value): number {
  if (typeof value === 'number') return value;
  if (typeof value !== 'string') return Number(toInteger(value));
  if (/^[+-]?\d{1,300}(?:\.\d+)?$/.test(value)) return Number(value);
  if (/^\s*[+-]?(?:[\d.]|inf|nan)/i.test(value)) throw notEvaluated(`${quote(value.slice(0, 40))} as a float`);
  return 0;
}

function untilStep(start: number, stop: number, step: number): bigint[] {
  const length = step === 0 ? 0 : Math.max(Math.ceil((stop - start) / step), 0);
  checkSteps(length);
  if (![start, stop, step].every(Number.isSafeInteger)) throw notEvaluated('a sequence of such large numbers');
  return Array.from({ length }, (_, index) => BigInt(start + index * step));
}

function sequence(bounds: readonly number[]): bigint[] {
  const end = bounds.at(-1);
  if (end === undefined || bounds.length > 3) return [];
  const [start = 1, step] = bounds.slice(0, -1);
  const direction = end < start ? -1 : 1;
  return untilStep(start, end + direction, step ?? direction);
}
