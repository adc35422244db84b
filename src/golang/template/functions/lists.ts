import { compareBytes } from '../../strings.ts';
import type { TemplateBudget } from '../budget.ts';
import { checkSteps, Failure, isTruthy, notEvaluated } from '../stop.ts';
import { formatValue, integerOf, kindName, typeName, type Value } from '../value.ts';
import { type Definition, define, type Functions, NIL_LIST, SHALLOW, variadic } from './define.ts';
import { toInteger } from './numbers.ts';
import { toStrings } from './text.ts';

const list = variadic([], 'any', (items) => items, SHALLOW);
const append = define(['any', 'any'], (items, item) => [...asList(items, 'push'), item], SHALLOW);

export const LISTS: Functions = {
  list,
  tuple: list,
  append,
  push: append,
  prepend: define(['any', 'any'], (items, item) => [item, ...asList(items, 'prepend')], SHALLOW),
  concat: variadic([], 'any', concat, SHALLOW),
  first: mapList('find first', (items) => items[0] ?? null),
  last: mapList('find last', (items) => items.at(-1) ?? null),
  rest: mapList('find rest', (items) => (items.length > 0 ? items.slice(1) : NIL_LIST)),
  initial: mapList('find initial', (items) => (items.length > 0 ? items.slice(0, -1) : NIL_LIST)),
  reverse: mapList('find reverse', (items) => items.toReversed()),
  compact: mapList('compact', (items) => items.filter(isTruthy)),
  uniq: define(['any'], (items, budget) => {
    const kept: Value[] = [];
    for (const item of asList(items, 'find uniq')) if (!includes(kept, item, budget)) kept.push(item);
    return kept;
  }),
  without: variadic(['any'], 'any', (items, dropped, budget) =>
    asList(items, 'find without').filter((item) => !includes(dropped, item, budget)),
  ),
  has: define(
    ['any', 'any'],
    (item, items, budget) => items !== null && includes(asList(items, 'find has'), item, budget),
    { ignoresOrder: true },
  ),
  deepEqual: define(['any', 'any'], (a, b, budget) => includes([a], b, budget)),
  // Sprig's replaces the one of text/template, so strings cannot be sliced.
  slice: variadic(['any'], 'any', slice, SHALLOW),
  sortAlpha: define(['any'], sortAlpha, { ignoresOrder: true }),
};

function mapList(action: string, map: (items: readonly Value[]) => Value): Definition {
  return define(['any'], (items) => map(asList(items, action)), SHALLOW);
}

function asList(value: Value, action: string): Value[] {
  if (Array.isArray(value)) return value;
  if (value === null) throw new Failure('runtime error: invalid memory address or nil pointer dereference');
  throw new Failure(`Cannot ${action} on type ${kindName(value)}`);
}

function concat(values: readonly Value[]): Value[] {
  const lists = values.map((value) => asList(value, 'concat'));
  const length = lists.reduce((sum, items) => sum + items.length, 0);
  checkSteps(length);
  return length === 0 ? NIL_LIST : lists.flat();
}

function slice(value: Value, bounds: readonly Value[]): Value {
  const items = asList(value, 'slice');
  if (items.length === 0) return null;
  const [start = 0, end = items.length] = bounds.slice(0, 2).map((bound) => Number(toInteger(bound)));
  if (start < 0 || start > end) throw new Failure('reflect.Value.Slice: slice index out of bounds');
  // Go checks the end against the capacity of the slice, which may be more than its length.
  if (end > items.length) throw notEvaluated('"slice" past the end of a list');
  return items.slice(start, end);
}

function sortAlpha(value: Value): Value {
  return Array.isArray(value) ? toStrings(value).sort(compareBytes) : [formatValue(value)];
}

function includes(items: readonly Value[], wanted: Value, budget: TemplateBudget): boolean {
  return items.some((item) => isDeepEqual(item, wanted, budget));
}

function isDeepEqual(a: Value, b: Value, budget: TemplateBudget): boolean {
  budget.spend(1);
  if (Array.isArray(a) && Array.isArray(b)) {
    if (a.length !== b.length || !a.every((item, at) => isDeepEqual(item, b[at] ?? null, budget))) return false;
    // A []string never equals a []interface {}, and lists do not record which they are.
    throw notEvaluated('a comparison of lists');
  }
  if (typeName(a) !== typeName(b)) return false;
  if (!(a instanceof Map && b instanceof Map)) return (integerOf(a) ?? a) === (integerOf(b) ?? b);
  if (a.size !== b.size) return false;
  for (const [key, item] of a) if (!b.has(key) || !isDeepEqual(item, b.get(key) ?? null, budget)) return false;
  return true;
}
