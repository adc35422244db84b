// What it does to a release when a change moves its chart, or a dependency of that, to another version.

import { groupBy, isPresent } from '../common/collections.ts';
import type { Span } from '../common/file.ts';
import { isUnverified } from '../common/unverified.ts';
import { attemptRender } from '../helm/attempt.ts';
import { type Chart, type Dependency, keyOfDependency, nameOfChart } from '../helm/chart.ts';
import type { ChartFiles, Helm } from '../helm/run.ts';
import { readChart } from '../helm/template.ts';
import { type ChartVersion, type UnreadKey, unreadKeys } from '../helm/unread-keys.ts';
import { filesOfRelease, isFile, lastSetting, mergedValues, valueAt } from '../helm/values.ts';
import { nameOfEntry } from '../kustomize/charts.ts';
import { getRaw, toData } from '../yaml/edit.ts';
import { getString, keyOf } from '../yaml/node.ts';
import type { ChartRelease } from './model.ts';

export interface VersionMove {
  readonly name: string;
  readonly from: string;
  readonly to: string;
}

export interface ChartBump {
  readonly moves: readonly VersionMove[];
  /** The release fails, and with the same values the old versions do not. */
  readonly breaksIt: boolean;
  readonly unreadKeys: readonly (UnreadKey & { readonly at: Span; readonly chart: VersionMove })[];
}

/** Gives the head's releases their `bump`, where they have one. */
export function withBumps(
  head: readonly ChartRelease[],
  base: readonly ChartRelease[],
  helm: Helm,
): Promise<ChartRelease[]> {
  const onBase = groupBy(base, identityOf);
  const counterparts = new Map(
    [...groupBy(head, identityOf)].flatMap(([identity, alike]) => pairsOf(alike, onBase.get(identity) ?? [])),
  );
  return Promise.all(
    head.map(async (release) => {
      const before = counterparts.get(release);
      const bump = before && (await bumpOf(before.input.chart, release, helm));
      return bump ? { ...release, bump } : release;
    }),
  );
}

/** What a release shares with its counterpart on the other side, so it leaves the version out. Several may share it. */
function identityOf({ input: { chart, release }, sources: [source], inflatedBy }: ChartRelease): string {
  if (inflatedBy) {
    const { node } = inflatedBy.entry;
    return JSON.stringify([inflatedBy.owner.directory, nameOfEntry(node), getString(node, 'releaseName')]);
  }
  const values = isUnverified(release) ? [] : filesOfRelease(release).map(({ path }) => path);
  return JSON.stringify([nameOfChart(chart), source ? [source.app.label, source.app.at.file.path] : values]);
}

const versionOf = ({ tree, metadata }: Chart): string => tree.origin.download?.version ?? getRaw(metadata, 'version');

/** What tells apart the releases of one identity, the most telling first. A change may edit any of it. */
function traitsOf({ input: { chart, release }, sources: [source], inflatedBy }: ChartRelease): string[] {
  const stated = isUnverified(release) ? undefined : release;
  const files = stated && filesOfRelease(stated).map(({ path }) => path);
  const inline = stated?.layers.map((layer) => (isFile(layer) ? null : toData(layer)));
  const parameters = stated?.parameters.map(({ name, value }) => [name, value.text]);
  const position = inflatedBy ? inflatedBy.owner.charts.indexOf(inflatedBy.entry) : source?.app.sources.indexOf(source);
  const traits = [stated?.name, stated?.namespace, files, [inline, parameters], versionOf(chart), position];
  return traits.map((trait) => JSON.stringify(trait ?? null));
}

/** One shared trait outweighs all those after it. */
const likenessOf = (own: readonly string[], other: readonly string[]): number =>
  own.reduce((sum, trait, index) => sum * 2 + (trait === other[index] ? 1 : 0), 0);

/** Pairs each release of the head with the most similar one of the base, unless another of the head is closer to that. */
function pairsOf(head: readonly ChartRelease[], base: readonly ChartRelease[]): [ChartRelease, ChartRelease][] {
  if (base.length === 0) return [];
  const headTraits = head.map(traitsOf);
  const best = new Map<ChartRelease, { before: ChartRelease; likeness: number }>();
  for (const before of base) {
    const traits = traitsOf(before);
    const likenesses = headTraits.map((own) => likenessOf(own, traits));
    const likeness = Math.max(...likenesses);
    for (const release of head.filter((_, index) => likenesses[index] === likeness)) {
      if (likeness > (best.get(release)?.likeness ?? -1)) best.set(release, { before, likeness });
    }
  }
  return [...best].map(([release, { before }]) => [release, before]);
}

const versionOfDependency = ({ node, remote }: Dependency): string =>
  remote?.pulled.status === 'found' ? remote.pulled.version : getRaw(node, 'version');

/** For a third-party chart, its own version counts. For one that is developed here, its dependencies' versions do. */
function movesBetween(before: Chart, after: Chart): (VersionMove & { readonly key?: string })[] {
  const isThirdParty = after.tree.origin.kind === 'foreign' || after.path !== before.path;
  const own = { name: getString(after.metadata, 'name'), from: versionOf(before), to: versionOf(after) };
  if (isThirdParty) return own.from === own.to ? [] : [own];
  return after.dependencies.flatMap((dependency) => {
    const key = keyOfDependency(dependency);
    const old = before.dependencies.find((one) => keyOfDependency(one) === key);
    if (!old || dependency.local) return [];
    const [from, to] = [versionOfDependency(old), versionOfDependency(dependency)];
    return from === to ? [] : [{ name: dependency.name, from, to, key }];
  });
}

/** The wrapper as it is now, with the dependencies that it had. */
function withOldDependencies(files: ChartFiles, old: ChartFiles): ChartFiles {
  const isOfDependencies = (name: string): boolean => /^(charts\/|(Chart|requirements)\.(yaml|lock)$)/.test(name);
  return new Map([
    ...[...files].filter(([name]) => !isOfDependencies(name)),
    ...[...old].filter(([name]) => isOfDependencies(name)),
  ]);
}

async function bumpOf(before: Chart, { input, output }: ChartRelease, helm: Helm): Promise<ChartBump | undefined> {
  const { chart, release: stated } = input;
  const moves = movesBetween(before, chart);
  if (moves.length === 0 || isUnverified(stated)) return undefined;
  const [files, filesBefore] = await Promise.all([readChart(chart), readChart(before)]);
  if (isUnverified(files) || isUnverified(filesBefore)) return undefined;
  const isOfWrapper = moves.some(({ key }) => key !== undefined);
  const oldFiles = isOfWrapper ? withOldDependencies(files, filesBefore) : filesBefore;

  // Unless the change edits the values too, helm has already been run on both.
  const [old, next] = await Promise.all([
    attemptRender({ helm, chart: before, files: oldFiles, stated }),
    attemptRender({ helm, chart, files, stated }),
  ]);
  if ('why' in old || 'why' in next || !old.templates || old.schemaFailure) return undefined;
  if (!next.templates) return { moves, breaksIt: true, unreadKeys: [] };

  const values = mergedValues(isOfWrapper ? chart.values : undefined, stated);
  const unread = moves.map(async ({ key, ...move }) => {
    const prefix = key === undefined ? [] : [key];
    const folder = key === undefined ? '' : `charts/${move.name}/`;
    const versions: [ChartVersion, ChartVersion] = [
      { files: oldFiles, folder, release: old.release },
      { files, folder, release: next.release },
    ];
    const found = await unreadKeys(helm, versions, valueAt(values, prefix), prefix);
    return found.map((one) => {
      const value = lastSetting(stated, one.keys) ?? valueAt(chart.values, one.keys);
      return value && { ...one, chart: move, at: keyOf(value) };
    });
  });
  return {
    moves,
    breaksIt: output.faults.length > 0,
    unreadKeys: (await Promise.all(unread)).flat().filter(isPresent),
  };
}
