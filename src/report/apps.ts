// Which app of the base each app of the head is. Names repeat across clusters, and any other field may be edited.

import type { App } from '../argocd/application.ts';
import { groupBy, unique } from '../common/collections.ts';
import { memoize } from '../common/memo.ts';
import type { Model } from '../load/model.ts';
import { getRaw } from '../yaml/edit.ts';
import { get, isText } from '../yaml/node.ts';
import type { RuleResults } from './run-rules.ts';

/** The base or the head. */
export interface CheckedSide extends RuleResults {
  readonly model: Model;
}

/** The same for an app on both sides. Apps that nothing tells apart share one, and can only be counted. */
export type AppId = (app: App) => string;

const traitsOf = memoize(({ namespace, spec, at, sources }: App) => ({
  namespace: getRaw(namespace),
  cluster: ['server', 'name'].map((key) => getRaw(get(spec, 'destination', key))).join(' '),
  target: getRaw(get(spec, 'destination', 'namespace')),
  files: [at, ...sources.map(({ path, node }) => path ?? node)].map(({ file }) => file.path).join(' '),
  sources: sources.flatMap(({ repoURL, path, chart }) => [repoURL, path, chart].map((node) => getRaw(node))).join(' '),
}));

type Trait = keyof ReturnType<typeof traitsOf>;

const PLACE: readonly Trait[] = ['namespace', 'cluster', 'target'];
const ALL: readonly Trait[] = [...PLACE, 'files', 'sources'];

/** What two apps of one name must share to be paired, the surest first. */
const LIKENESSES: readonly (readonly Trait[])[] = [
  ALL,
  [...PLACE, 'files'],
  [...PLACE, 'sources'],
  PLACE,
  ['namespace', 'cluster'],
  ['files', 'sources'],
  ['cluster'],
  ['files'],
  ['sources'],
  [],
];

function keyOf(app: App, traits: readonly Trait[]): string {
  const values = traitsOf(app);
  return `${app.label}\n${traits.map((trait) => values[trait]).join('\n')}`;
}

export function matchApps(head: readonly App[], base: readonly App[]): AppId {
  const former = new Map<App, App>();
  const free = new Set(base);
  let waiting = head;
  for (const traits of LIKENESSES) {
    if (waiting.length === 0) break;
    const groups = groupBy([...free].reverse(), (app) => keyOf(app, traits));
    waiting = waiting.filter((app) => {
      const match = groups.get(keyOf(app, traits))?.pop();
      if (!match) return true;
      former.set(app, match);
      free.delete(match);
      return false;
    });
  }
  return memoize((app: App) => keyOf(former.get(app) ?? app, ALL));
}

/** Files whose apps are not known on a side, since they could not be rendered, read, parsed or found. */
const unreadFiles = ({ model, findings, open }: CheckedSide): Set<string | undefined> =>
  new Set([
    ...model.unrendered.map(({ at }) => at.file.path),
    ...open.filter(({ why }) => ['unreadable', 'limit'].includes(why.reason)).map(({ at }) => at.file.path),
    ...findings.filter(({ rule }) => rule === 'yaml/syntax').map(({ at }) => at.file.path),
    ...findings.flatMap(({ rule, missing }) => (rule === 'helm/values-missing' && missing ? [missing.path] : [])),
  ]);

/** The names of the apps that one side is sure to have and the other lacks. */
export function appsOnlyIn(side: CheckedSide, other: CheckedSide, idOf: AppId): string[] {
  const theirs = new Set(other.model.apps.map(idOf));
  // Argo CD leaves the apps of a set that fails alone.
  const stopped = new Set(
    other.model.sets
      .filter(({ isStopped, apps }) => isStopped || apps.some(({ assumption }) => assumption))
      .map(({ set }) => getRaw(set.name)),
  );
  const unread = unreadFiles(other);
  const isCertain = ({ name, assumption, set, at, sources }: App): boolean =>
    isText(name) &&
    !assumption &&
    !(set && stopped.has(getRaw(set.name))) &&
    ![at, name, ...sources.map(({ path }) => path)].some((node) => unread.has(node?.file.path));
  const only = side.model.apps.filter((app) => !theirs.has(idOf(app)) && isCertain(app));
  return unique(only.map(({ label }) => label)).sort();
}
