// How one app differs between the base and the head. Start here to read this folder:
//
//   app-pairs.ts      pairs each app of the head with the same app on the base
//   deployed.ts       an app's objects on one side, by key
//   comparable.ts     an object as data, without noise such as version labels
//   unseen.ts         whether an app that is not fully rendered may differ too
//   handovers.ts      the objects that go from one app to another
//   refused-edits.ts  the edits that Kubernetes refuses
//   moves.ts          the images and chart versions that move
//   diff.ts           the text of a difference, without secrets
//   deletions.ts      what Argo CD then deletes automatically
//   dropped-rows.ts   the apps that an ApplicationSet no longer generates

import type { App } from '../argocd/application.ts';
import { destinationNamespaceOf } from '../argocd/sync/destination.ts';
import { unique } from '../common/collections.ts';
import { cached, memoize } from '../common/memo.ts';
import type { Model } from '../load/model.ts';
import type { RenderOutput } from '../render/output.ts';
import { compose, isSameData } from '../yaml/edit.ts';
import { get, type Node } from '../yaml/node.ts';
import { appsOnBase } from './app-pairs.ts';
import { type Comparable, comparableOf, isEqual, NO_NOISE, type Noise, noiseWith } from './comparable.ts';
import { type DeployedObject, deployedBy, gapsOf, hasKnownObjects, outputsOf } from './deployed.ts';
import { refusedEdits } from './refused-edits.ts';
import { mayDifferUnseen } from './unseen.ts';

/** One side may be absent. */
export interface Versions<T> {
  readonly before: T | undefined;
  readonly after: T | undefined;
}

export interface ObjectChange extends Versions<DeployedObject> {
  /** The same for the object in any app on that cluster. */
  readonly key: string;
  readonly data: Versions<Comparable>;
}

export interface AppChange extends Versions<App> {
  /** Undefined if the Application itself is the same. */
  readonly spec: Versions<Comparable> | undefined;
  readonly objects: readonly ObjectChange[];
  /** Whether all that the change reaches was rendered, on each side that has the app. */
  readonly isComplete: boolean;
}

export type ChangeKind = 'added' | 'changed' | 'removed';

export function kindOfChange({ before, after }: Versions<unknown>): ChangeKind {
  if (!after) return 'removed';
  return before ? 'changed' : 'added';
}

/** The apps that both sides have, and that differ. */
export const changedAppsOf = memoize((head: Model): AppChange[] =>
  [...appsOnBase(head)].flatMap(([after, before]) => changeOf({ before, after }, head) ?? []),
);

/** The apps that only the head has. The base may only have failed to show some of them. */
export const unpairedAppsOf = memoize((head: Model): AppChange[] =>
  head.apps.flatMap((after) =>
    appsOnBase(head).has(after) ? [] : (changeOf({ before: undefined, after }, head) ?? []),
  ),
);

/** Undefined if nothing is seen to differ. */
export function changeOf(apps: Versions<App>, head: Model): AppChange | undefined {
  const { before, after } = apps;
  const base = head.base as Model;
  const spec = specChange(apps);
  const objects = objectChanges(apps, head, base);
  const isComplete = (!before || hasKnownObjects(before, base)) && (!after || hasKnownObjects(after, head));
  const differs =
    spec || objects.length > 0 || (!isComplete && before && after && mayDifferUnseen(before, after, head));
  return differs ? { before, after, spec, objects, isComplete } : undefined;
}

function specChange({ before, after }: Versions<App>): Versions<Comparable> | undefined {
  const [old, next] = [before && declaredPartOf(before), after && declaredPartOf(after)];
  if (isSameData(old, next)) return undefined;
  const noise = noiseWith(new Map());
  const specs = { before: old && comparableOf(old, noise), after: next && comparableOf(next, noise) };
  return isEqual(specs.before, specs.after) ? undefined : specs;
}

function declaredPartOf({ node, spec }: App): Node {
  const [labels, annotations, finalizers] = ['labels', 'annotations', 'finalizers'].map((key) =>
    get(node, 'metadata', key),
  );
  return compose(node, { metadata: compose(node, { labels, annotations, finalizers }), spec });
}

/** Compares by reference: both sides share the objects that are read or built from files that the change leaves alone. */
function haveSameObjects(a: RenderOutput | undefined, b: RenderOutput | undefined): boolean {
  const [own, other] = [a?.objects ?? [], b?.objects ?? []];
  return own === other || (own.length === other.length && own.every((object, index) => object === other[index]));
}

/** Remembers `haveSameObjects`, since thousands of apps may load one folder. */
const sameOutputs = memoize((_: RenderOutput) => new Map<RenderOutput | undefined, boolean>());

/** A shortcut for most apps, which saves comparing their objects one by one. */
function deploysSameObjects(before: App, after: App, head: Model, base: Model): boolean {
  if (destinationNamespaceOf(before) !== destinationNamespaceOf(after)) return false;
  const [old, next] = [outputsOf(before, base), outputsOf(after, head)];
  const isSame = (output: RenderOutput | undefined, index: number): boolean =>
    output ? cached(sameOutputs(output), old[index], () => haveSameObjects(output, old[index])) : !old[index];
  return old.length === next.length && next.every(isSame);
}

/** That one side lacks an object means something only if the other side has each of its gaps too. */
const seesAsMuch = (ownGaps: string[] | undefined, otherGaps: string[] | undefined): boolean =>
  ownGaps?.every((gap) => otherGaps?.includes(gap)) ?? false;

function objectChanges({ before, after }: Versions<App>, head: Model, base: Model): ObjectChange[] {
  if (before && after && deploysSameObjects(before, after, head, base)) return [];
  const [old, next] = [deployedBy(before, base), deployedBy(after, head)];
  const gapsBefore = before ? gapsOf(before, base) : [];
  const gapsAfter = after ? gapsOf(after, head) : [];
  const mayAdd = seesAsMuch(gapsBefore, gapsAfter);
  const mayRemove = seesAsMuch(gapsAfter, gapsBefore);

  return unique([...next.objects.keys(), ...old.objects.keys()]).flatMap((key): ObjectChange[] => {
    const [was, is] = [old.objects.get(key), next.objects.get(key)];
    if ((!was && !mayAdd) || (!is && !mayRemove)) return [];
    if (was && is && was.object.body() === is.object.body()) return [];
    const data = { before: dataOf(was, noiseWith(old.stems)), after: dataOf(is, noiseWith(next.stems)) };
    if (!isEqual(data.before, data.after)) return [{ key, before: was, after: is, data }];
    // A version label or a hash is a change after all where it cannot be updated, as in a Job's template.
    if (!was || !is || refusedEdits(was, is).length === 0) return [];
    return [{ key, before: was, after: is, data: { before: dataOf(was, NO_NOISE), after: dataOf(is, NO_NOISE) } }];
  });
}

function dataOf(deployed: DeployedObject | undefined, noise: Noise): Comparable | undefined {
  const body = deployed?.object.body();
  return body && comparableOf(body, noise);
}
