// Which app of the base each app of the head is. Names repeat across clusters, and any other field may be edited.

import type { App } from '../argocd/application.ts';
import { groupBy, isPresent, unique } from '../common/collections.ts';
import { memoize } from '../common/memo.ts';
import type { Model } from '../load/model.ts';
import { getRaw } from '../yaml/edit.ts';
import { get, isText } from '../yaml/node.ts';
import type { RuleResults } from './finding.ts';

/** The base or the head. */
export interface CheckedSide extends RuleResults {
  readonly model: Model;
}

/** The same for an app on both sides. Apps that nothing tells apart share one, and can only be counted. */
export type AppId = (app: App) => string;

const traitsOf = memoize(({ namespace, spec, at, sources }: App) => ({
  namespace: getRaw(namespace),
  cluster: ['server', 'name'].map((key) => getRaw(get(spec, 'destination', key))).join(' '),
  targetNamespace: getRaw(get(spec, 'destination', 'namespace')),
  files: [at, ...sources.map(({ path, node }) => path ?? node)].map(({ file }) => file.path).join(' '),
  sources: sources.flatMap(({ repoURL, path, chart }) => [repoURL, path, chart].map((node) => getRaw(node))).join(' '),
}));

type Trait = keyof ReturnType<typeof traitsOf>;

const DEPLOYED_TO: readonly Trait[] = ['namespace', 'cluster', 'targetNamespace'];
const ALL: readonly Trait[] = [...DEPLOYED_TO, 'files', 'sources'];

/** What two apps of one name must share to be paired, the surest first. */
const LIKENESSES: readonly (readonly Trait[])[] = [
  ALL,
  [...DEPLOYED_TO, 'files'],
  [...DEPLOYED_TO, 'sources'],
  DEPLOYED_TO,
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

/** Pairs the apps of one name on the most traits first, then what is left on ever fewer. */
export function matchApps(head: readonly App[], base: readonly App[]): AppId {
  const onBase = new Map<App, App>();
  const unpairedBase = new Set(base);
  for (const traits of LIKENESSES) {
    const unpairedHead = head.filter((app) => !onBase.has(app));
    if (unpairedHead.length === 0) break;
    // Reversed, so that `pop` takes them in their order.
    const candidates = groupBy([...unpairedBase].reverse(), (app) => keyOf(app, traits));
    for (const app of unpairedHead) {
      const match = candidates.get(keyOf(app, traits))?.pop();
      if (!match) continue;
      onBase.set(app, match);
      unpairedBase.delete(match);
    }
  }
  return memoize((app: App) => keyOf(onBase.get(app) ?? app, ALL));
}

/** Files whose apps are not known on a side, since they could not be rendered, read, parsed or found. */
function filesHidingApps({ model, findings, unverified }: CheckedSide): Set<string> {
  const unread = unverified.filter(({ why }) => why.reason === 'unreadable' || why.reason === 'limit');
  return new Set([
    ...[...model.unrenderedApps, ...unread].map(({ at }) => at.file.path),
    ...findings.map((finding) => finding.rule.hidesAppsIn?.(finding)).filter(isPresent),
  ]);
}

/** The names of the sets whose apps are not all known. Argo CD leaves the apps of a set that fails alone. */
function setsHidingApps({ sets }: Model): Set<string> {
  const unsure = sets.filter(({ isStopped, apps }) => isStopped || apps.some(({ assumption }) => assumption));
  return new Set(unsure.map(({ set }) => getRaw(set.name)));
}

/** The names of the apps that one side is sure to have, and the other is sure to lack. */
export function appsOnlyIn(side: CheckedSide, other: CheckedSide, appIdOf: AppId): string[] {
  const onOtherSide = new Set(other.model.apps.map(appIdOf));
  const hidingSets = setsHidingApps(other.model);
  const hidingFiles = filesHidingApps(other);
  const mayBeHidden = ({ set, at, name, sources }: App): boolean => {
    if (set && hidingSets.has(getRaw(set.name))) return true;
    const writtenAt = [at, name, ...sources.map(({ path }) => path)].filter(isPresent);
    return writtenAt.some(({ file }) => hidingFiles.has(file.path));
  };
  const certain = side.model.apps.filter(({ name, assumption }) => isText(name) && !assumption);
  const only = certain.filter((app) => !onOtherSide.has(appIdOf(app)) && !mayBeHidden(app));
  return unique(only.map(({ label }) => label)).sort();
}
