import pLimit from 'p-limit';
import pMap from 'p-map';

/** Enough to keep git and the network busy. With thousands at once, their short-lived data piles up in the heap. */
const MOST_AT_ONCE = 200;

/** As `Promise.all`, for a list that grows with the repository: only so many tasks run at once. */
export const mapAll = <T, R>(items: Iterable<T>, task: (item: T) => Promise<R>): Promise<R[]> =>
  pMap(items, task, { concurrency: MOST_AT_ONCE });

/**
 * Joins the calls of one turn of the event loop, and those made while a batch runs, into one call of `run`.
 * It answers with a function from each item to its result.
 */
export function batched<T, R>(run: (items: T[]) => Promise<(item: T) => R>): (item: T) => Promise<R> {
  const inTurn = pLimit(1);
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
