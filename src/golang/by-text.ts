import { cached } from '../memo.ts';

/** Past this many entries a cache starts again, so that keys which templates compute cannot fill the memory. */
const CAPACITY = 20_000;

/** Remembers what was compiled from a text. Unlike an object, a text has no lifetime, so the cache is bounded. */
export function byText<T>(compile: (text: string) => T): (text: string) => T {
  const results = new Map<string, { readonly value: T }>();
  return (text) => {
    if (results.size >= CAPACITY) results.clear();
    return cached(results, text, () => ({ value: compile(text) })).value;
  };
}
