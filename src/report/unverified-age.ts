// Which unverified items a change adds, and which it only touches.

import type { App } from '../argocd/application.ts';
import { groupBy } from '../common/collections.ts';
import { formerPaths } from '../tree/change/renames.ts';
import type { Compared } from './build.ts';
import { appsOfBlame, type UnverifiedItem } from './finding.ts';

/** `touched`: the base has it too, but in a file or an app that the change alters. */
export type Age = 'new' | 'touched' | 'old';

export function agesOf(
  items: readonly UnverifiedItem[],
  onBase: readonly UnverifiedItem[],
  { base, renames }: Compared,
  touchedApps: ReadonlySet<App>,
): (item: UnverifiedItem) => Age {
  // Lines move, so the items of one file and one wording are only counted.
  const keyOf = (path: string, { why }: UnverifiedItem): string => `${path} ${why.reason} ${why.message}`;
  const startsOf = (alike: readonly UnverifiedItem[] = []): number[] =>
    [...new Set(alike.map(({ at }) => at.start))].sort((a, b) => a - b);
  const before = groupBy(onBase, (item) => keyOf(item.at.file.path, item));
  const now = groupBy(items, (item) => keyOf(formerPaths(renames).get(item.at.file.path) ?? item.at.file.path, item));
  const added = new Set(
    [...now].flatMap(([key, alike]) => {
      const surplus = new Set(startsOf(alike).slice(startsOf(before.get(key)).length));
      return alike.filter(({ at }) => surplus.has(at.start));
    }),
  );
  return (item) => {
    if (added.has(item)) return 'new';
    const apps = appsOfBlame(item);
    const { path } = item.at.file;
    const isTouched = apps.length > 0 ? apps.some((app) => touchedApps.has(app)) : base.modified.has(path);
    return isTouched ? 'touched' : 'old';
  };
}
