// The objects that one app loses and another gains on the same cluster. On the cluster, each is one object that is updated.

import type { App } from '../argocd/application.ts';
import { groupBy } from '../common/collections.ts';
import { memoize } from '../common/memo.ts';
import { clusterOf } from '../load/destinations.ts';
import type { Model } from '../load/model.ts';
import { type AppChange, changedAppsOf, changeOf, type ObjectChange, unpairedAppsOf } from './app-change.ts';
import { appsOnBase } from './app-pairs.ts';
import type { DeployedObject } from './deployed.ts';

/** Its `before` is the losing app's object, and its `after` the gaining app's. */
export interface Handover extends ObjectChange {
  readonly before: DeployedObject;
  readonly after: DeployedObject;
}

/** A cluster that is not known may be any. */
const mayBeSame = (a: string | undefined, b: string | undefined): boolean => !a || !b || a === b;

/** By key: the objects that apps gain. */
const gainsIn = memoize((head: Model) => {
  const objects = [...changedAppsOf(head), ...unpairedAppsOf(head)].flatMap(({ objects }) => objects);
  const gains = objects.filter(({ before }) => !before);
  return groupBy(gains, ({ key }) => key);
});

function gainFor(loser: App, key: string, head: Model): ObjectChange | undefined {
  const cluster = clusterOf(loser, head.base as Model);
  return gainsIn(head)
    .get(key)
    ?.find(({ after }) => after && mayBeSame(cluster, clusterOf(after.source.app, head)));
}

/** The head's app that takes over an object which an app of the base loses. */
export const newOwnerOf = (loser: App, key: string, head: Model): App | undefined =>
  gainFor(loser, key, head)?.after?.source.app;

export const handoversOf = memoize((head: Model): Handover[] => {
  if (gainsIn(head).size === 0) return [];
  const paired = new Set(appsOnBase(head).values());
  const unpaired = (head.base as Model).apps.filter((app) => !paired.has(app));
  const losers: AppChange[] = [
    ...changedAppsOf(head),
    ...unpaired.flatMap((before) => changeOf({ before, after: undefined }, head) ?? []),
  ];
  return losers
    .flatMap(({ objects }) => objects)
    .flatMap(({ key, before, after, data }) => {
      const gain = before && !after ? gainFor(before.source.app, key, head) : undefined;
      if (!before || !gain?.after) return [];
      return [{ key, before, after: gain.after, data: { before: data.before, after: gain.data.after } }];
    });
});
