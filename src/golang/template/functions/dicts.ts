import type { TemplateBudget } from '../budget.ts';
import { checkDepth, checkKnown, Failure, isTruthy, notEvaluated } from '../stop.ts';
import { formatValue, kindName, Opaque, StringMap, type Value } from '../value.ts';
import {
  type Definition,
  type Dict,
  define,
  type Functions,
  NIL_DICT,
  SHALLOW,
  Unordered,
  variadic,
} from './define.ts';
import { wrongType } from './text.ts';

export const DICTS: Functions = {
  dict: variadic([], 'any', dict, SHALLOW),
  get: define(['dict', 'string'], (map, key) => (hasKey(map, key) ? (map.get(key) ?? null) : ''), SHALLOW),
  hasKey: define(['dict', 'string'], hasKey, SHALLOW),
  dig: variadic([], 'any', dig, SHALLOW),
  pluck: variadic(
    ['string'],
    'dict',
    (key, maps) => maps.filter((map) => hasKey(map, key)).map((map) => map.get(key) ?? null),
    SHALLOW,
  ),
  keys: variadic(
    [],
    'dict',
    (maps, budget) => unordered(maps.flatMap((map) => entriesOf(map, budget).map(([key]) => key))),
    SHALLOW,
  ),
  values: define(['dict'], (map, budget) => unordered(entriesOf(map, budget).map(([, value]) => value)), SHALLOW),
  pick: variadic(
    ['dict'],
    'string',
    (map, keys) => new Map(keys.filter((key) => hasKey(map, key)).map((key) => [key, map.get(key) ?? null])),
    SHALLOW,
  ),
  omit: variadic(['dict'], 'string', omit, SHALLOW),
  set: define(['dict', 'string', 'any'], set, { shallow: true, mutates: true, stores: true }),
  unset: define(['dict', 'string'], unset, { shallow: true, mutates: true }),
  merge: merger(false),
  mergeOverwrite: merger(true),
  deepCopy: define(['any'], deepCopy, SHALLOW),
};

function dict(args: readonly Value[], budget: TemplateBudget): Dict {
  const map: Dict = new Map();
  for (let at = 0; at < args.length; at += 2) {
    const [key = null, value = ''] = args.slice(at, at + 2);
    budget.inspect(key);
    map.set(formatValue(key), value);
  }
  return map;
}

function hasKey(map: Dict, key: string): boolean {
  if (map.has(key)) return true;
  checkKnown(map);
  return false;
}

function entriesOf(map: Dict, budget: TemplateBudget): [string, Value][] {
  checkKnown(map);
  budget.spend(map.size);
  return [...map];
}

function unordered(items: Value[]): Value {
  return items.length > 1 ? new Unordered(items) : items;
}

function omit(map: Dict, keys: readonly string[], budget: TemplateBudget): Dict {
  const kept = new Map(entriesOf(map, budget));
  for (const key of keys) kept.delete(key);
  return kept;
}

function dig(args: readonly Value[]): Value {
  if (args.length < 3) throw new Failure('dig needs at least three arguments');
  const [fallback = null, root = null] = args.slice(-2);
  const keys = args.slice(0, -2).map((key) => {
    if (typeof key !== 'string') throw wrongType(key, 'string');
    return key;
  });
  let current = root;
  for (const key of keys) {
    if (current instanceof Opaque) return new Opaque(current.why);
    if (!isDict(current)) throw wrongType(current, 'map[string]interface {}');
    if (!hasKey(current, key)) return fallback;
    current = current.get(key) ?? null;
  }
  return current;
}

function set(map: Dict, key: string, value: Value): Dict {
  if (map === NIL_DICT) throw new Failure('assignment to entry in nil map');
  return map.set(key, value);
}

function unset(map: Dict, key: string): Dict {
  if (map === NIL_DICT) throw notEvaluated('"unset" on a missing map');
  checkKnown(map);
  map.delete(key);
  return map;
}

function deepCopy(value: Value, budget: TemplateBudget): Value {
  if (value === null) throw notEvaluated('"deepCopy" of a missing value');
  return budget.copy(value);
}

function isDict(value: Value | undefined): value is Dict {
  return value instanceof Map && !(value instanceof StringMap);
}

function merger(overwrite: boolean): Definition {
  function mergeInto(target: Dict, source: Dict, budget: TemplateBudget, depth: number): void {
    checkDepth(depth);
    for (const [key, value] of entriesOf(source, budget)) {
      const present = hasKey(target, key) ? (target.get(key) ?? null) : null;
      // Whether to descend depends on what both are.
      if (present instanceof Opaque) checkKnown(present);
      if (value instanceof Opaque && (present !== null || !overwrite)) checkKnown(value);
      if (isDict(present) && isDict(value)) {
        mergeInto(present, value, budget, depth + 1);
        if (isTruthy(present)) continue;
      } else if (value !== null && present !== null && !isReplaceable(present, value)) {
        throw notEvaluated('a merge of values of different types');
      }
      if (overwrite || (value !== null && !isTruthy(present))) target.set(key, value);
    }
  }
  const merge = (target: Dict, sources: readonly Dict[], budget: TemplateBudget): Dict => {
    if (target === NIL_DICT && sources.every(({ size }) => size === 0)) throw notEvaluated('a merge of missing maps');
    const merged = target === NIL_DICT ? new Map() : target;
    for (const source of sources) mergeInto(merged, source, budget, 0);
    return merged;
  };
  return variadic(['dict'], 'dict', merge, { shallow: true, mutates: true });
}

/** Two lists or two scalars. For other pairs the outcome depends on the release of the library. */
function isReplaceable(a: Value, b: Value): boolean {
  return kindName(a) !== 'map' && kindName(b) !== 'map' && Array.isArray(a) === Array.isArray(b);
}
