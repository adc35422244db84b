// Pairs each app of the head with the same app on the base. Names repeat across clusters, and any other field may be edited.

import type { App } from '../argocd/application.ts';
import { groupBy } from '../common/collections.ts';
import { memoize } from '../common/memo.ts';
import type { Model } from '../load/model.ts';
import { getRaw } from '../yaml/edit.ts';

/** The same for an app on both sides. Apps that nothing tells apart share one, and can only be counted. */
export type AppId = (app: App) => string;

/** The repositories, paths and charts that an app names, as one text to compare. */
export const sourcesTextOf = ({ sources }: App): string =>
  sources.flatMap(({ repoURL, path, chart }) => [repoURL, path, chart].map((node) => getRaw(node))).join(' ');

const traitsOf = memoize((app: App) => {
  const { namespace, spec, at, sources } = app;
  return {
    namespace: getRaw(namespace),
    cluster: ['server', 'name'].map((key) => getRaw(spec, 'destination', key)).join(' '),
    targetNamespace: getRaw(spec, 'destination', 'namespace'),
    files: [at, ...sources.map(({ path, node }) => path ?? node)].map(({ file }) => file.path).join(' '),
    sources: sourcesTextOf(app),
  };
});

type Trait = keyof ReturnType<typeof traitsOf>;

const DEPLOYED_TO: readonly Trait[] = ['namespace', 'cluster', 'targetNamespace'];
const ALL: readonly Trait[] = [...DEPLOYED_TO, 'files', 'sources'];

/** What two apps of one name must share to be paired, the surest first. */
const PAIRING_ROUNDS: readonly (readonly Trait[])[] = [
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

/** Maps each app of the head to the same app on the base, if it has one. */
export const appsOnBase = memoize((model: Model): ReadonlyMap<App, App> => {
  const [head, base] = [model.apps, model.base?.apps ?? []];
  const onBase = new Map<App, App>();
  const unpairedBase = new Set(base);
  for (const traits of PAIRING_ROUNDS) {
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
  return onBase;
});

export const appIdsIn = (head: Model): AppId => memoize((app: App) => keyOf(appsOnBase(head).get(app) ?? app, ALL));
