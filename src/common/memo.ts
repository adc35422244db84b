interface Store<K, V> {
  get(key: K): V | undefined;
  set(key: K, value: V): unknown;
}

/** The stored value for a key, made and stored first if there is none. */
export function cached<K, V>(store: Store<K, V>, key: K, make: () => NoInfer<V>): V {
  const stored = store.get(key);
  if (stored !== undefined) return stored;
  const made = make();
  store.set(key, made);
  return made;
}

/** Remembers a function's result for as long as its argument lives. */
export function memoize<K extends object, V>(compute: (key: K) => V): (key: K) => V {
  const results = new WeakMap<K, V>();
  return (key) => {
    let result = results.get(key);
    if (result === undefined) {
      result = compute(key);
      results.set(key, result);
    }
    return result;
  };
}

/** Past this many entries a cache starts again, so that keys which templates compute cannot fill the memory. */
const CAPACITY = 20_000;

/** Remembers a function's result for a text. Unlike an object, a text has no lifetime, so the cache is bounded. */
export function byText<V>(compute: (text: string) => V): (text: string) => V {
  const results = new Map<string, { readonly value: V }>();
  return (text) => {
    const stored = results.get(text);
    if (stored) return stored.value;
    if (results.size >= CAPACITY) results.clear();
    const value = compute(text);
    results.set(text, { value });
    return value;
  };
}

export function lazy<V>(compute: () => V): () => V {
  // Dropped once it has run, with all that it holds on to.
  let pending: (() => V) | undefined = compute;
  let result: V;
  return () => {
    if (pending) result = pending();
    pending = undefined;
    return result;
  };
}
