export type Limiter = <T>(task: () => Promise<T>) => Promise<T>;

/** Runs at most `width` tasks at a time, in the order asked. */
export function limiter(width: number): Limiter {
  const waiting: (() => void)[] = [];
  let running = 0;
  return async (task) => {
    if (running < width) running++;
    else await new Promise<void>((start) => waiting.push(start));
    try {
      return await task();
    } finally {
      const next = waiting.shift();
      if (next) next();
      else running--;
    }
  };
}

/**
 * Joins the calls of one turn of the event loop, and those made while a batch runs, into one call of `run`.
 * It answers with a function from each item to its result.
 */
export function batched<T, R>(run: (items: T[]) => Promise<(item: T) => R>): (item: T) => Promise<R> {
  const inTurn = limiter(1);
  let open: { items: T[]; results: Promise<(item: T) => R> } | undefined;
  return (item) => {
    if (!open) {
      const items: T[] = [];
      const results = inTurn(async () => {
        await new Promise(setImmediate);
        open = undefined;
        return run(items);
      });
      open = { items, results };
    }
    open.items.push(item);
    return open.results.then((resultOf) => resultOf(item));
  };
}
