// The images and the chart versions that a change moves.

import type { App, Source } from '../argocd/application.ts';
import { groupBy, unique, uniqueBy } from '../common/collections.ts';
import { mayQuote } from '../common/file.ts';
import { nameOfEntry } from '../kustomize/charts.ts';
import { withAllBases } from '../kustomize/kustomization.ts';
import { baseName } from '../tree/paths.ts';
import type { Pulled } from '../tree/registry/pull.ts';
import { getRaw } from '../yaml/edit.ts';
import type { AppChange, ObjectChange } from './app-change.ts';
import { type Comparable, counterpartIn, fieldIn } from './comparable.ts';

export interface Move {
  readonly from: string;
  readonly to: string;
}

export interface ChartMove extends Move {
  readonly name: string;
}

export function imageMovesOf(objects: readonly ObjectChange[]): Move[] {
  const notSecret = objects.filter(({ after }) => after?.object.id.kind !== 'Secret');
  const moves = notSecret.flatMap(({ data }) => (data.after ? [...imagesIn(data.after, data.before, '')] : []));
  return uniqueBy(moves, ({ from, to }) => `${from} ${to}`);
}

/** Custom resources name their images as containers do. */
function* imagesIn(after: Comparable, before: Comparable | undefined, key: string): Generator<Move> {
  if (!before) return;
  if (after.kind === 'map')
    for (const [name, value] of after.fields) yield* imagesIn(value, fieldIn(before, name), name);
  if (after.kind === 'list')
    for (const [index, item] of after.items.entries()) yield* imagesIn(item, counterpartIn(before, item, index), '');
  if (after.kind !== 'leaf' || before.kind !== 'leaf' || !/^image(Name)?$/.test(key)) return;
  const isShown = [before, after].every(({ at, value }) => typeof value === 'string' && mayQuote(at.file.origin));
  if (isShown && before.value !== after.value) yield { from: String(before.value), to: String(after.value) };
}

export function chartMovesOf({ before, after }: AppChange): ChartMove[] {
  if (!before || !after) return [];
  const [old, next] = [chartVersionsOf(before), chartVersionsOf(after)];
  return [...next].flatMap(([name, to]) => {
    const from = old.get(name);
    return from === undefined || from === to ? [] : [{ name, from, to }];
  });
}

/** By name. An app may use several versions of one chart. */
function chartVersionsOf({ sources }: App): Map<string, string> {
  const versionsByName = new Map<string, string>();
  for (const [name, charts] of groupBy(sources.flatMap(chartsOfSource), ({ name }) => name)) {
    const versions = unique(charts.map(({ version }) => version));
    versionsByName.set(name, versions.sort().join(', '));
  }
  return versionsByName;
}

const resolvedVersion = (written: string, pulled: Pulled | undefined): string =>
  pulled?.status === 'found' ? pulled.version : written;

function chartsOfSource({ chart, targetRevision, revision, contents }: Source): { name: string; version: string }[] {
  const download = revision.kind === 'found' ? revision.tree.origin.download : undefined;
  if (download) return [download];
  if (chart) return [{ name: baseName(getRaw(chart)), version: getRaw(targetRevision) }];
  const dependencies = contents.chart?.dependencies.filter(({ local }) => !local) ?? [];
  const entries = contents.kustomization ? withAllBases(contents.kustomization).flatMap(({ charts }) => charts) : [];
  return [
    ...dependencies.map(({ name, node, remote }) => ({
      name,
      version: resolvedVersion(getRaw(node, 'version'), remote?.pulled),
    })),
    ...entries.map(({ node, remote }) => ({
      name: nameOfEntry(node),
      version: resolvedVersion(getRaw(node, 'version'), remote?.pulled),
    })),
  ];
}
