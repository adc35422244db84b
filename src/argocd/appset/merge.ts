import type { Fault } from '../../common/fault.ts';
import { formatValue, Opaque, typeName, type Value } from '../../golang/template/value.ts';
import { unknownIn } from '../../yaml/edit.ts';
import { get, getTexts, type Node } from '../../yaml/node.ts';
import { unlessPlaceholder } from '../../yaml/placeholder.ts';
import { asGuess, gravestOf } from './assumption.ts';
import { checkRowCount, type SetContext, spend, stop, stopIfCertain } from './context.ts';
import { combine, getParameter, openRow, type Row } from './row.ts';

/** A later child's rows, by their merge keys where those are known. */
interface Overrides {
  readonly all: readonly Row[];
  readonly identified: ReadonlyMap<string, Row>;
  readonly unidentified: readonly Row[];
}

/** The rows of the first child, each overwritten by later rows with the same merge keys. */
export function mergeRows(merge: Node, children: readonly (readonly Row[])[], context: SetContext): Row[] {
  const written = unlessPlaceholder(get(merge, 'mergeKeys'));
  const unknown = unknownIn(written);
  if (unknown) return [openRow(unknown.why)];
  const keys = getTexts(written).map(({ value }) => value);
  if (keys.length === 0) {
    const help = 'Name the parameters that identify a row. Argo CD would report: no merge keys were specified';
    stop(context, { kind: 'invalid', at: written ?? merge, message: 'a merge generator has no mergeKeys', help });
  }
  const [base, ...later] = children.map((rows) => indexRows(rows, keys, written ?? merge, context));
  const merged: Row[] = [];
  for (const row of base?.all ?? []) {
    let outcomes = [row];
    for (const overrides of later) {
      outcomes = overwrite(outcomes, overrides, keys);
      checkRowCount(context, merge, merged.length + outcomes.length);
      spend(context, outcomes.length * (1 + row.params.size));
    }
    for (const outcome of outcomes) merged.push(outcome);
  }
  return merged;
}

const valuesOf = (row: Row, keys: readonly string[]): Value[] => keys.map((key) => getParameter(row, key) ?? null);

function identityOf(row: Row, keys: readonly string[]): string | undefined {
  const values = valuesOf(row, keys);
  if (values.some((value) => value instanceof Opaque)) return undefined;
  return values.map((value) => `${typeName(value)} ${formatValue(value)}`).join('\0');
}

function indexRows(all: readonly Row[], keys: readonly string[], at: Node, context: SetContext): Overrides {
  const identified = new Map<string, Row>();
  const unidentified: Row[] = [];
  for (const row of all) {
    const identity = identityOf(row, keys);
    const earlier = identity === undefined ? undefined : identified.get(identity);
    if (earlier && !earlier.isAlternative && !row.isAlternative) {
      const unverified = gravestOf(earlier.assumption, row.assumption);
      stopIfCertain(context, { ...repeatedKey(row, keys, at, context), unverified });
    }
    if (identity === undefined) unidentified.push(row);
    else if (!earlier || earlier.assumption) identified.set(identity, row);
  }
  return { all, identified, unidentified };
}

function repeatedKey(row: Row, keys: readonly string[], mergeKeys: Node, { usesGoTemplate }: SetContext): Fault {
  const values = valuesOf(row, keys);
  const shown = keys.map((key, index) => {
    const value = values[index] ?? null;
    return value === null ? `no ${key}` : `${key} "${formatValue(value)}"`;
  });
  const isNested = usesGoTemplate && keys.some((key, index) => key.includes('.') && values[index] === null);
  const advice = isNested
    ? 'Under goTemplate a merge key must be a top-level parameter'
    : 'Each row of a child needs its own merge key';
  return {
    kind: 'invalid',
    at: row.writtenIn.flatMap((origin) => keys.flatMap((key) => get(origin, key) ?? []))[0] ?? mergeKeys,
    message: `two rows of one child of the merge both have ${shown.join(' and ')}`,
    help: `${advice}. Argo CD would report: the parameters from a generator were not unique by the given mergeKeys`,
  };
}

/**
 * What one row of the first child may have become. Where it cannot be told which row overwrites it, each outcome is a
 * row under an assumption. All combinations would double with each child, so only the least and the most overwritten branch.
 */
function overwrite(outcomes: readonly Row[], overrides: Overrides, keys: readonly string[]): Row[] {
  const kept: Row[] = [];
  const branches: Row[] = [];
  for (const [index, row] of outcomes.entries()) {
    const identity = identityOf(row, keys);
    const match = identity === undefined ? undefined : overrides.identified.get(identity);
    if (match && !match.assumption) {
      kept.push(combine(row, match));
      continue;
    }
    let possible = overrides.unidentified;
    if (identity === undefined) possible = overrides.all;
    else if (match) possible = [match];
    if (possible.length === 0) {
      kept.push(row);
      continue;
    }
    const assumption = row.assumption ?? possible.find((other) => other.assumption)?.assumption;
    // A row of which nothing is known adds no outcome of its own.
    const blank = possible.find(({ params }) => params.size === 0);
    // One list often serves several sets that each select a part of it, so even a row that it names is a guess.
    const guess = assumption && asGuess(assumption);
    kept.push({ ...(blank ? combine(row, blank) : row), assumption: guess, isAlternative: true });
    if (index > 0 && index < outcomes.length - 1) continue;
    for (const other of possible) {
      if (other === blank) continue;
      const params = new Map([...other.params].filter(([key, value]) => !isUnknownKey(key, value, keys)));
      branches.push({ ...combine(row, { ...other, params }), assumption: guess, isAlternative: true });
    }
  }
  return [...kept, ...branches];
}

const isUnknownKey = (key: string, value: Value, keys: readonly string[]): boolean =>
  value instanceof Opaque && keys.includes(key);
