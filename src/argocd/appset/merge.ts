import { formatValue, Opaque } from '../../golang/template/value.ts';
import { LIMITS } from '../../limits.ts';
import { get, type Node, textsAt } from '../../yaml/node.ts';
import { type SetContext, stop } from './context.ts';
import { combine, lookUp, type Row } from './row.ts';

/** The rows of the first child, each overwritten by later rows with the same merge keys. */
export function mergeRows(merge: Node, children: readonly (readonly Row[])[], context: SetContext): Row[] {
  const keys = textsAt(merge, 'mergeKeys').map(({ value }) => value);
  if (keys.length === 0) {
    const help = 'Name the parameters that identify a row. Argo CD would report: no merge keys were specified';
    stop(context, {
      kind: 'spec',
      at: get(merge, 'mergeKeys') ?? merge,
      message: 'a merge generator has no mergeKeys',
      help,
    });
  }
  const identify = (row: Row): string | undefined => {
    const values = keys.map((key) => lookUp(row, key) ?? null);
    return values.some((value) => value instanceof Opaque) ? undefined : JSON.stringify(values.map(formatValue));
  };
  const index = (rows: readonly Row[]): Map<string, Row> => {
    const byKey = new Map<string, Row>();
    for (const row of rows) {
      const identity = identify(row);
      if (identity === undefined) continue;
      if (byKey.has(identity) && !row.doubt && !byKey.get(identity)?.doubt) {
        const at = get(row.origins[0], keys[0] ?? '') ?? get(merge, 'mergeKeys') ?? merge;
        const help =
          'Each row of a child needs its own merge key. Argo CD would report: the parameters from a generator were not unique by the given mergeKeys';
        stop(context, { kind: 'spec', at, message: `two rows of one child have the merge key ${identity}`, help });
      }
      byKey.set(identity, row);
    }
    return byKey;
  };

  const [base = [], ...overrides] = children;
  index(base);
  return overrides.reduce<Row[]>(
    (rows, later) => {
      const byKey = index(later);
      const unidentified = later.filter((row) => identify(row) === undefined);
      const merged: Row[] = [];
      for (const row of rows) {
        const identity = identify(row);
        const match = identity === undefined ? undefined : byKey.get(identity);
        const possible = identity === undefined ? later : match ? [match] : unidentified;
        if (match && !match.doubt) merged.push(combine(row, match));
        else for (const variant of variantsOf(row, possible, keys)) merged.push(variant);
        if (merged.length > LIMITS.generatedApps) break;
      }
      return merged;
    },
    [...base],
  );
}

/** Where it cannot be told which row overwrites this one, each outcome is a row under doubt. */
function variantsOf(row: Row, possible: readonly Row[], keys: readonly string[]): Row[] {
  const doubt = row.doubt ?? possible.find((other) => other.doubt)?.doubt;
  const merged = possible.map((other) => {
    const params = new Map(
      [...other.params].filter(([key, value]) => !(keys.includes(key) && value instanceof Opaque)),
    );
    return combine(row, { ...other, params });
  });
  // A row of which nothing is known adds no outcome of its own.
  const isCovered = possible.some((other) => other.params.size === 0);
  return [...(isCovered ? [] : [row]), ...merged].map((variant) => ({ ...variant, doubt }));
}
