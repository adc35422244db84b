import type { UnverifiedReason } from '../../common/unverified.ts';
import { compareBytes } from '../strings.ts';

/** A `number` is Go's float64, as in all JSON data. Only templates make a `bigint`, Go's int, or an `Int64`. */
export type Value = string | number | boolean | null | bigint | Int64 | Value[] | Map<string, Value> | Opaque;

/** A value that the repository does not determine. */
export class Opaque {
  constructor(readonly why: UnverifiedReason) {}
}

/** A map that may hold more keys than the ones that are known. */
export class OpenMap extends Map<string, Value> {
  constructor(readonly why: UnverifiedReason) {
    super();
  }
}

/** Go's map[string]string. Its zero value is "", and Sprig's dict functions refuse it. */
export class StringMap extends Map<string, Value> {}

export function emptyLike(map: Map<string, Value>): Map<string, Value> {
  if (map instanceof OpenMap) return new OpenMap(map.why);
  return map instanceof StringMap ? new StringMap() : new Map();
}

/** What Sprig's arithmetic gives. A function that wants an int refuses it. */
export class Int64 {
  readonly value: bigint;

  constructor(value: bigint) {
    this.value = BigInt.asIntN(64, value);
  }
}

/** fmt's %v. */
export function formatValue(value: Value): string {
  return typeof value === 'string' ? value : formatWith(value, formatScalar);
}

/** Lays out lists and maps as fmt does, and leaves keys and all other values to `format`. */
export function formatWith(value: Value, format: (scalar: Value) => string): string {
  if (Array.isArray(value)) return `[${value.map((item) => formatWith(item, format)).join(' ')}]`;
  if (!(value instanceof Map)) return format(value);
  const entries = sortedEntries(value).map(([key, item]) => `${format(key)}:${formatWith(item, format)}`);
  return `map[${entries.join(' ')}]`;
}

function formatScalar(value: Value): string {
  if (value === null) return '<nil>';
  if (value instanceof Opaque) return '<unknown>';
  return typeof value === 'number' ? formatFloat(value) : String(integerOf(value) ?? value);
}

function formatFloat(value: number): string {
  if (Number.isNaN(value)) return 'NaN';
  if (!Number.isFinite(value)) return value > 0 ? '+Inf' : '-Inf';
  if (Object.is(value, -0)) return '-0';
  const size = Math.abs(value);
  return size === 0 || (size >= 1e-4 && size < 1e6)
    ? String(value)
    : value.toExponential().replace(/(?<=e.)\d$/, '0$&');
}

export function sortedEntries(map: ReadonlyMap<string, Value>): [string, Value][] {
  return [...map].sort(([a], [b]) => compareBytes(a, b));
}

export function integerOf(value: Value | undefined): bigint | undefined {
  if (typeof value === 'bigint') return value;
  return value instanceof Int64 ? value.value : undefined;
}

/** Go's name for the type. Every list counts as []interface {}, though some are []string or []int. */
export function typeName(value: Value): string {
  if (value === null) return 'interface {}';
  if (typeof value === 'string') return 'string';
  if (typeof value === 'number') return 'float64';
  if (typeof value === 'boolean') return 'bool';
  if (typeof value === 'bigint') return 'int';
  if (value instanceof Int64) return 'int64';
  if (value instanceof StringMap) return 'map[string]string';
  return value instanceof Map ? 'map[string]interface {}' : '[]interface {}';
}

/** reflect's Kind. */
export function kindName(value: Value): string {
  if (value === null) return 'invalid';
  if (value instanceof Map) return 'map';
  return Array.isArray(value) ? 'slice' : typeName(value);
}
