// What Argo CD deletes automatically after the merge. Only what is fully rendered on both sides can tell.

import { type App, lineOfSource, type Source } from '../argocd/application.ts';
import { argoKindOf, type Declaration } from '../argocd/declaration.ts';
import { excludesKind } from '../argocd/install/exclusions.ts';
import { deletesUngenerated, goesWithApp, isPruned, prunesByItself, takesItsObjects } from '../argocd/sync/deletion.ts';
import { groupBy } from '../common/collections.ts';
import type { Span } from '../common/file.ts';
import { cached, memoize } from '../common/memo.ts';
import { clusterOf } from '../load/destinations.ts';
import type { Model } from '../load/model.ts';
import { getRaw } from '../yaml/edit.ts';
import { getItems } from '../yaml/node.ts';
import { type AppChange, changedAppsOf } from './app-change.ts';
import { type DeployedObject, deployedBy, hasKnownObjects } from './deployed.ts';
import { droppedRows, isGuess } from './dropped-rows.ts';
import { newOwnerOf } from './handovers.ts';

/** One edit, and the apps that go because of it. */
export interface AppDeletion {
  readonly at: Span;
  /** The head's set that no longer generates them, or its source that no longer holds them. */
  readonly by: { readonly set: Declaration } | { readonly source: Source };
  /** Apps of the base, with their descendants. Each takes its objects with it. */
  readonly apps: readonly App[];
}

export interface PrunedObject extends DeployedObject {
  /** The head's source that held it. */
  readonly from: Source;
}

export interface Deletions {
  /** The objects that are pruned by apps which stay. */
  readonly pruned: readonly PrunedObject[];
  readonly ofApps: readonly AppDeletion[];
  /** For an app of the base: its objects that are deleted, by their keys. One that moves is not among them. */
  objectsOf(app: App): ReadonlyMap<string, DeployedObject>;
  /** For an app of the base that stays: the keys of the objects that it would prune if they did not move. */
  racesOf(app: App): ReadonlySet<string>;
}

export const deletionsOf = memoize((head: Model): Deletions => {
  const base = head.base as Model;
  const races = new Map<App, Set<string>>();
  const deleted = new Map<App, Map<string, DeployedObject>>();
  const isDeleted = (app: App, key: string, { object }: DeployedObject): boolean =>
    !newOwnerOf(app, key, head) && !base.installsOf(app).some((install) => excludesKind(install, object.id));
  const record = (app: App, key: string, object: DeployedObject): void => {
    cached(deleted, app, () => new Map()).set(key, object);
  };

  /** Deleting an app deletes its objects, which may be apps. Returns the apps at every depth whose deletion cascades. */
  const cascade = (first: readonly App[]): App[] => {
    const apps = new Set(first.filter(takesItsObjects));
    for (const app of apps) {
      if (!hasKnownObjects(app, base)) continue;
      for (const [key, object] of deployedBy(app, base).objects) {
        if (!goesWithApp(object.object, app) || !isDeleted(app, key, object)) continue;
        record(app, key, object);
        for (const child of appsDeclaredBy(object, base).filter(takesItsObjects)) apps.add(child);
      }
    }
    return [...apps];
  };

  const pruned: PrunedObject[] = [];
  for (const change of changedAppsOf(head)) {
    const app = change.before as App;
    for (const [key, object] of prunedBy(change, head)) {
      if (newOwnerOf(app, key, head)) cached(races, app, () => new Set()).add(key);
      if (!isDeleted(app, key, object)) continue;
      record(app, key, object);
      pruned.push(object);
    }
  }
  const byParents = [...groupBy(pruned, ({ from }) => from)].map(([source, objects]) => ({
    at: lineOfSource(source),
    by: { source },
    apps: cascade(objects.flatMap((object) => appsDeclaredBy(object, base))),
  }));
  const bySets = droppedRows(head, base).map(({ at, expansion: { set }, apps }) => ({
    at,
    by: { set },
    apps: cascade(apps),
  }));
  const ofApps = [...bySets, ...byParents].filter(({ apps }) => apps.length > 0);
  return {
    pruned,
    ofApps,
    objectsOf: (app) => deleted.get(app) ?? new Map(),
    racesOf: (app) => races.get(app) ?? new Set(),
  };
});

function prunedBy({ before, after, objects, isComplete }: AppChange, head: Model): [string, PrunedObject][] {
  const removed = objects.filter((one) => !one.after);
  if (!before || !after || removed.length === 0 || !isComplete || isGuess(before) || after.isPartial) return [];
  // What an app leaves behind on a cluster that it moves away from stays there.
  if (clusterOf(before, head.base as Model) !== clusterOf(after, head)) return [];
  const isLeftEmpty = deployedBy(after, head).objects.size === 0 && !after.sources.some(head.isUnchanged);
  if (!prunesByItself(after, isLeftEmpty)) return [];
  return removed.flatMap(({ key, before: was }): [string, PrunedObject][] => {
    const from = was && (after.sources[before.sources.indexOf(was.source)] ?? after.sources[0]);
    return was && from && isPruned(was.object, after) ? [[key, { ...was, from }]] : [];
  });
}

/** A finalizer gives the controller time to disown the apps of a deleted set, which it does if it may not delete them. */
const releasesItsApps = (set: Declaration, { installs }: Model): boolean =>
  getItems(set.node, 'metadata', 'finalizers').length > 0 &&
  !installs.every((install) => deletesUngenerated(set, install));

/** An Application is one app, and an ApplicationSet takes all of its own along. */
function appsDeclaredBy({ object: { id }, source }: DeployedObject, base: Model): App[] {
  const kind = argoKindOf(id);
  if (kind !== 'Application' && kind !== 'ApplicationSet') return [];
  const children = base.childrenOf(source).flatMap(({ apps }) => apps);
  return children.filter((app) => {
    if (app.set && releasesItsApps(app.set, base)) return false;
    const declaration = app.set ?? app;
    return declaration.kind === kind && getRaw(declaration.name) === id.name && !declaration.isCrossplane;
  });
}
