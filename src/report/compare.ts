// Which of the head's findings the base has too.
import { groupBy } from '../memo.ts';
import { type Judged, rankOf } from './judge.ts';

export interface Comparison {
  readonly fresh: readonly Judged[];
  readonly existing: readonly Judged[];
  readonly fixed: readonly Judged[];
}

export interface Moves {
  readonly renames: ReadonlyMap<string, string>;
  readonly deleted: ReadonlySet<string>;
}

/** A finding is new when the base lacks it, when its severity rises, or when it breaks one more app. */
export function compare(head: readonly Judged[], base: readonly Judged[], { renames, deleted }: Moves): Comparison {
  const pathOf = ({ at }: Judged): string => at.file.path;
  const labelsOf = ({ apps }: Judged): string[] => apps.map(({ label }) => label);
  const isNoWorse = (now: Judged, before: Judged): boolean => {
    const known = new Set(labelsOf(before));
    // A warning about how something is written breaks no app, however many load it.
    const breaksMore =
      (now.severity === 'error' || now.state === undefined) && labelsOf(now).some((label) => !known.has(label));
    return rankOf(now) <= rankOf(before) && !breaksMore;
  };
  const unmatched = new Set(base);
  const existing = new Set<Judged>();
  const pair = (
    keyOf: (finding: Judged, isBase: boolean) => string,
    fits: (now: Judged, before: Judged) => boolean,
  ): Judged[] => {
    const groups = groupBy(unmatched, (finding) => keyOf(finding, true));
    return head.filter((now) => {
      const candidates = existing.has(now) ? [] : (groups.get(keyOf(now, false)) ?? []);
      const index = candidates.findIndex((before) => fits(now, before));
      for (const before of index < 0 ? [] : candidates.splice(index, 1)) unmatched.delete(before);
      return index >= 0;
    });
  };
  const inSameFile = (finding: Judged, isBase: boolean): string =>
    `${(isBase && renames.get(pathOf(finding))) || pathOf(finding)} ${finding.identity}`;
  for (const finding of pair(inSameFile, isNoWorse)) existing.add(finding);
  // An object that moved to another file is known by its apps or, where it has none, by its old file being gone.
  const hasMoved = (now: Judged, before: Judged): boolean =>
    isNoWorse(now, before) && (now.apps.length > 0 || deleted.has(pathOf(before)));
  for (const finding of pair(({ identity }) => identity, hasMoved)) existing.add(finding);
  // One that only got worse is not also a fixed one.
  pair(
    inSameFile,
    (now, before) => before.apps.length === 0 || labelsOf(before).some((label) => labelsOf(now).includes(label)),
  );
  return { fresh: head.filter((finding) => !existing.has(finding)), existing: [...existing], fixed: [...unmatched] };
}
