export function groupBy<K, V>(values: Iterable<V>, keyOf: (value: V) => K): Map<K, V[]> {
  const groups = new Map<K, V[]>();
  for (const value of values) {
    const key = keyOf(value);
    const group = groups.get(key);
    // Most groups stay at one value, and a push to an empty array would make room for 17.
    if (group) group.push(value);
    else groups.set(key, [value]);
  }
  return groups;
}

export const unique = <V>(values: Iterable<V>): V[] => [...new Set(values)];

/** One value for each key. The last one wins, in the place of the first. */
export const uniqueBy = <V>(values: readonly V[], keyOf: (value: V) => string): V[] => [
  ...new Map(values.map((value) => [keyOf(value), value])).values(),
];

/** Binary search: the index of the first value that is not `isBefore`, or the length if there is none. */
export function partitionPoint<V>(sorted: readonly V[], isBefore: (value: V) => boolean): number {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isBefore(sorted[middle] as V)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** For sorting by UTF-16 units, which is the same in every locale. */
export const compareText = (a: string, b: string): number => Number(a > b) - Number(a < b);

export const isPresent = <V>(value: V | undefined): value is V => value !== undefined;
