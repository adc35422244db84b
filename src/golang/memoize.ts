/** Past this many entries a cache starts again, so that keys which templates compute cannot fill the memory. */
const CAPACITY = 20_000;

export function memoize<T>(compute: (key: string) => T): (key: string) => T {
  const cache = new Map<string, T>();
  return (key) => {
    const known = cache.get(key);
    if (known !== undefined || cache.has(key)) return known as T;
    if (cache.size >= CAPACITY) cache.clear();
    const value = compute(key);
    cache.set(key, value);
    return value;
  };
}
