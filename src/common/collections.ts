import { cached } from './memo.ts';

export function groupBy<K, V>(values: Iterable<V>, keyOf: (value: V) => K): Map<K, V[]> {
  const groups = new Map<K, V[]>();
  for (const value of values) cached(groups, keyOf(value), () => []).push(value);
  return groups;
}

export const unique = <V>(values: Iterable<V>): V[] => [...new Set(values)];

export const isPresent = <V>(value: V | undefined): value is V => value !== undefined;
