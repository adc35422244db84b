// What a change does to each app, as a report says it.

import type { App, Source } from '../argocd/application.ts';
import { argoKindOf } from '../argocd/declaration.ts';
import { takesItsObjects } from '../argocd/sync/deletion.ts';
import { compareText, groupBy, unique } from '../common/collections.ts';
import type { Span } from '../common/file.ts';
import { maskCredentials } from '../common/mask.ts';
import { lazy } from '../common/memo.ts';
import {
  type AppChange,
  type ChangeKind,
  changedAppsOf,
  changeOf,
  kindOfChange,
  type ObjectChange,
} from '../impact/app-change.ts';
import { appsOnBase } from '../impact/app-pairs.ts';
import { deletionsOf } from '../impact/deletions.ts';
import { type DeployedObject, hasKnownObjects } from '../impact/deployed.ts';
import { diffLines } from '../impact/diff.ts';
import { handoversOf, newOwnerOf } from '../impact/handovers.ts';
import { type ChartMove, chartMovesOf, imageMovesOf, type Move } from '../impact/moves.ts';
import { groupOf } from '../kube/object.ts';
import { lossWith } from '../kube/stateful.ts';
import type { Model } from '../load/model.ts';
import { get } from '../yaml/node.ts';
import { shownValue } from './coverage.ts';
import { placementsOf } from './placement.ts';
import { unappliedApps } from './unapplied.ts';

export interface ObjectImpact {
  readonly change: ChangeKind;
  readonly group: string;
  readonly kind: string;
  readonly namespace: string;
  readonly name: string;
  /** Argo CD deletes it automatically. */
  readonly deleted: boolean;
  /** For one that is removed: the app that gains it. */
  readonly movedTo?: string | undefined;
  /** For one that is added: the app that loses it. */
  readonly movedFrom?: string | undefined;
  // The rest is not in the JSON.
  readonly holdsData: boolean;
  /** It moves, and its old app prunes it unless the new one syncs first. */
  readonly isRace: boolean;
  /** Its name without a hash. */
  readonly stem: string;
  /** Before any prefix or suffix, so the same in every app that gets the same change. */
  readonly writtenName: string;
  diff(): readonly string[];
}

export interface AppImpact {
  readonly app: string;
  readonly change: ChangeKind;
  /** False if some of its objects are not known, on either side. */
  readonly complete: boolean;
  /** Argo CD deletes the app with its resources. */
  readonly deleted: boolean;
  readonly cluster: string;
  readonly namespace: string;
  readonly objects: readonly ObjectImpact[];
  readonly images: readonly Move[];
  readonly charts: readonly ChartMove[];
  // The rest is not in the JSON.
  /** Why it is not complete: unverified reasons, or rule ids. */
  readonly reasons: readonly string[];
  /** Its resources go whenever it is deleted. */
  readonly hasFinalizer: boolean;
  /** It was fully rendered on the base, and is not now. */
  readonly isLessCovered: boolean;
  /** Of the Application itself. Empty if that is the same. */
  diff(): readonly string[];
}

export interface Impact {
  readonly apps: readonly AppImpact[];
  /** Those of them that the head has. */
  readonly touched: ReadonlySet<App>;
}

/** The apps that differ, and that are applied on at least one side. */
function appChanges(
  head: Model,
  added: readonly App[],
  removed: readonly App[],
  deleted: ReadonlySet<App>,
): AppChange[] {
  const isApplied = (app: App): boolean => !unappliedApps(head).has(app);
  // An app that is deleted and declared again elsewhere is made anew.
  const remade = [...appsOnBase(head)].flatMap(([after, before]) => (deleted.has(before) ? [after] : []));
  const created = new Set([...added, ...remade.filter(isApplied)]);
  const gone = new Set([...removed, ...deleted]);
  const staying = changedAppsOf(head).filter(
    ({ before, after }) => before && after && !gone.has(before) && !created.has(after) && isApplied(after),
  );
  return [
    ...staying,
    ...[...created].flatMap((after) => changeOf({ before: undefined, after }, head) ?? []),
    ...[...gone].flatMap((before) => changeOf({ before, after: undefined }, head) ?? []),
  ];
}

/** `added` and `removed` are the apps that the other side is sure to lack. */
export function impactOf(
  head: Model,
  added: readonly App[],
  removed: readonly App[],
  isShown: (at: Span) => boolean,
  reasonOf: (source: Source) => string | undefined,
): Impact {
  const base = head.base as Model;
  const deletedApps = new Set(deletionsOf(head).ofApps.flatMap(({ apps }) => apps));
  const changes = appChanges(head, added, removed, deletedApps).filter(({ before, after }) => {
    const app = (after ?? before) as App;
    return placementsOf({ at: app.at, apps: [app] }, after ? head : base).some(({ at }) => isShown(at));
  });

  const handoversTo = groupBy(handoversOf(head), ({ after }) => after.source.app);
  /** An object that an app takes over is compared with what the other app had. */
  const withHandovers = (change: AppChange): readonly ObjectChange[] => {
    const taken = new Map((change.after && handoversTo.get(change.after))?.map((one) => [one.key, one]));
    return change.objects.map((object) => taken.get(object.key) ?? object);
  };

  const apps = changes.map((change): AppImpact => {
    const { before, after, spec, isComplete } = change;
    const objects = withHandovers(change);
    const [app, model] = after ? [after, head] : [before as App, base];
    const destination = (key: string): string => shownValue(get(app.spec, 'destination', key), app, model);
    const masked = ({ from, to }: Move): Move => ({ from: maskCredentials(from), to: maskCredentials(to) });
    return {
      app: app.label,
      change: kindOfChange(change),
      complete: isComplete,
      deleted: !after && deletedApps.has(app),
      cluster: destination('name') || destination('server'),
      namespace: destination('namespace'),
      objects: objects.map((object) => describeObject(object, before, head)),
      images: imageMovesOf(objects).map(masked),
      charts: chartMovesOf(change),
      reasons: after ? unique(after.sources.flatMap((source) => reasonOf(source) ?? [])) : [],
      hasFinalizer: takesItsObjects(app),
      isLessCovered: before !== undefined && after !== undefined && !isComplete && hasKnownObjects(before, base),
      diff: lazy(() => (spec && after ? diffLines(spec) : [])),
    };
  });
  return {
    apps: apps.sort(
      (a, b) => compareText(a.app, b.app) || compareText(a.cluster, b.cluster) || compareText(a.namespace, b.namespace),
    ),
    touched: new Set(changes.flatMap(({ after }) => after ?? [])),
  };
}

/** `oldApp` is the object's app as the base has it. */
function describeObject(change: ObjectChange, oldApp: App | undefined, head: Model): ObjectImpact {
  const { key, before, after, data } = change;
  const { object, namespace, stem } = (after ?? before) as DeployedObject;
  const { id } = object;
  const { objectsOf, racesOf } = deletionsOf(head);
  const movedTo = oldApp && !after ? newOwnerOf(oldApp, key, head)?.label : undefined;
  const movedFrom = before && before.source.app !== oldApp ? before.source.app.label : undefined;
  // An app has an entry of its own.
  const hasDiff = argoKindOf(id) !== 'Application' && after !== undefined;
  return {
    change: movedFrom ? 'added' : kindOfChange(change),
    group: groupOf(id),
    kind: id.kind,
    namespace,
    name: id.name || stem,
    deleted: oldApp !== undefined && objectsOf(oldApp).has(key),
    movedTo,
    movedFrom,
    holdsData: lossWith(object) !== undefined,
    isRace: oldApp !== undefined && racesOf(oldApp).has(key),
    stem,
    writtenName: object.previousIds?.[0]?.name ?? stem,
    diff: lazy(() => (hasDiff ? diffLines(data) : [])),
  };
}
