// The apps that an ApplicationSet generates on the base and no longer does.

import type { App } from '../argocd/application.ts';
import { onlyAssumesRow } from '../argocd/appset/assumption.ts';
import type { Expansion } from '../argocd/appset/expand.ts';
import { deletesUngenerated } from '../argocd/sync/deletion.ts';
import { groupBy } from '../common/collections.ts';
import type { Span } from '../common/file.ts';
import { memoize } from '../common/memo.ts';
import { isUnverified } from '../common/unverified.ts';
import { filesOfRelease } from '../helm/values.ts';
import type { Model } from '../load/model.ts';
import type { Producer } from '../load/producer.ts';
import { getRaw, toData } from '../yaml/edit.ts';
import { get, getFields, getItems, isText, keyOf, type Node } from '../yaml/node.ts';
import { appsOnBase, sourcesTextOf } from './app-pairs.ts';

export interface DroppedRows {
  /** The set as the head has it. */
  readonly expansion: Expansion;
  /** The line that is most likely the cause. */
  readonly at: Span;
  /** The base's apps that the set then deletes. */
  readonly apps: readonly App[];
}

interface SetOnSide {
  readonly expansion: Expansion;
  /** Tells apart sets of one name, as several overlays or clusters have. */
  readonly producerKey: string;
}

function producerKeyOf({ input }: Producer, { set }: Expansion): string {
  if (input.kind === 'build') return input.kustomization.directory;
  if (input.kind !== 'chart' || isUnverified(input.release)) return set.at.file.path;
  return JSON.stringify([input.chart.path, filesOfRelease(input.release).map(({ path }) => path)]);
}

function setsByName({ producers }: Model): Map<string, SetOnSide[]> {
  const sets = producers.flatMap((producer) =>
    producer.sets.map((expansion) => ({ expansion, producerKey: producerKeyOf(producer, expansion) })),
  );
  return groupBy(sets, ({ expansion: { set } }) => getRaw(set.name));
}

/** Whether the app's values are guessed. One of which only the cluster or the row is assumed is right wherever it exists. */
export const isGuess = ({ assumption }: App): boolean =>
  assumption !== undefined && assumption.reason !== 'cluster' && !onlyAssumesRow(assumption);

/** Argo CD leaves the apps of a set that fails alone. */
const showsAllRows = ({ set, isStopped, unverified }: Expansion, apps: readonly App[]): boolean =>
  !isStopped && !set.isPartial && unverified.length === 0 && !apps.some(isGuess);

/** Apps are told apart by name. Where that depends on the cluster, they are counted and told apart by what they load. */
function droppedAmong(old: readonly App[], apps: readonly App[], head: Model): App[] {
  const areNamesKnown = apps.every(({ name }) => isText(name));
  const arePathsKnown = apps.every(({ sources }) => sources.every(({ path, chart }) => isText(path ?? chart)));
  const names = new Set(apps.map(({ name }) => getRaw(name)));
  const loaded = new Set(apps.map(sourcesTextOf));
  const paired = new Set(apps.map((app) => appsOnBase(head).get(app)));
  return old.filter((app) => {
    if (isGuess(app)) return false;
    if (isText(app.name) && areNamesKnown) return !names.has(app.name.value);
    return arePathsKnown && apps.length < old.length && !paired.has(app) && !loaded.has(sourcesTextOf(app));
  });
}

export function droppedRows(head: Model, base: Model): DroppedRows[] {
  const onBase = setsByName(base);
  return [...setsByName(head)].flatMap(([name, sets]) => {
    const old = onBase.get(name) ?? [];
    return sets.flatMap(({ expansion, producerKey }) => {
      const alike = sets.length === 1 && old.length === 1 ? old : old.filter((one) => one.producerKey === producerKey);
      const before = alike.length === 1 ? alike[0]?.expansion : undefined;
      const current = appsBySet(head).get(expansion.set) ?? [];
      // A set that generates rows has apps, unless another declaration of them won.
      if (!before || before.set.isPartial || current.length < expansion.apps.length) return [];
      if (!showsAllRows(expansion, current)) return [];
      if (!head.installs.every((install) => deletesUngenerated(expansion.set, install))) return [];
      const apps = droppedAmong(appsBySet(base).get(before.set) ?? [], current, head);
      if (apps.length === 0) return [];
      const at = causeIn(expansion.set.spec, before.set.spec) ?? expansion.set.at;
      return [{ expansion, at, apps }];
    });
  });
}

const appsBySet = memoize(({ apps }: Model) => groupBy(apps, ({ set }) => set));

/** The template's name if it was edited. Else the first generator that was edited, that reads git, or that there is. */
function causeIn(spec: Node | undefined, old: Node | undefined): Span | undefined {
  const differs = (a: Node | undefined, b: Node | undefined): boolean =>
    JSON.stringify(toData(a)) !== JSON.stringify(toData(b));
  const [name, oldName] = [spec, old].map((one) => get(one, 'template', 'metadata', 'name'));
  if (name && differs(name, oldName)) return name;
  const [generators, oldGenerators] = [getItems(spec, 'generators'), getItems(old, 'generators')];
  const readsGit = (generator: Node): boolean => JSON.stringify(toData(generator)).includes('"git":');
  const generator =
    generators.find((one, index) => differs(one, oldGenerators[index])) ?? generators.find(readsGit) ?? generators[0];
  const [, settings] = [...getFields(generator)].find(([key]) => key !== 'selector') ?? [];
  return settings && keyOf(settings);
}
