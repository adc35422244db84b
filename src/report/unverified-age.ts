// Which unverified items a change adds, and which it only touches.

import type { App } from '../argocd/application.ts';
import { cached, memoize } from '../common/memo.ts';
import type { AppId } from '../impact/app-pairs.ts';
import { formerPaths } from '../tree/change/renames.ts';
import type { Compared } from './build.ts';
import { appsOfBlame, type UnverifiedItem } from './finding.ts';

/** `touched`: the base has it too, but in a file or an app that the change alters. */
export type Age = 'new' | 'touched' | 'old';

/** The offsets of the items that have each key, in ascending order. */
function offsetsByKey(
  items: readonly UnverifiedItem[],
  keysOf: (item: UnverifiedItem) => string[],
): Map<string, Set<number>> {
  const offsets = new Map<string, Set<number>>();
  for (const item of items.toSorted((a, b) => a.at.start - b.at.start))
    for (const key of keysOf(item)) cached(offsets, key, () => new Set()).add(item.at.start);
  return offsets;
}

/**
 * Lines move, so items of one wording are only counted: for each app, or for their file where they concern no app.
 * Where the head has more of them than the base, the last ones are new.
 */
export function agesOf(
  items: readonly UnverifiedItem[],
  onBase: readonly UnverifiedItem[],
  { base, renames }: Compared,
  touchedApps: ReadonlySet<App>,
  appIdOf: AppId,
): (item: UnverifiedItem) => Age {
  const keysIn = (path: string, item: UnverifiedItem): string[] => {
    const apps = appsOfBlame(item);
    const owners = apps.length > 0 ? apps.map(appIdOf) : [path];
    return owners.map((owner) => `${owner} ${item.why.reason} ${item.why.message}`);
  };
  const keysNow = (item: UnverifiedItem): string[] =>
    keysIn(formerPaths(renames).get(item.at.file.path) ?? item.at.file.path, item);
  const before = offsetsByKey(onBase, (item) => keysIn(item.at.file.path, item));
  const surplus = new Map<string, Set<number>>();
  for (const [key, offsets] of offsetsByKey(items, keysNow)) {
    const countOnBase = before.get(key)?.size ?? 0;
    surplus.set(key, new Set([...offsets].slice(countOnBase)));
  }
  return memoize((item: UnverifiedItem): Age => {
    if (keysNow(item).some((key) => surplus.get(key)?.has(item.at.start))) return 'new';
    const apps = appsOfBlame(item);
    const isTouched = apps.length > 0 ? apps.some((app) => touchedApps.has(app)) : base.modified.has(item.at.file.path);
    return isTouched ? 'touched' : 'old';
  });
}
