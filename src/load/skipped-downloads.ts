// Which of the skipped downloads a change needs: those of what differs between the sides, of what may declare apps,
// and of what may hold the CRD of a changed object.

import { createHash } from 'node:crypto';
import type { Source } from '../argocd/application.ts';
import { readValueFile, whyNotDownloaded } from '../argocd/source/value-files.ts';
import { isPresent, unique } from '../common/collections.ts';
import type { TreeFile } from '../common/file.ts';
import { memoize } from '../common/memo.ts';
import type { Chart } from '../helm/chart.ts';
import { chartFiles } from '../helm/files.ts';
import { digestOfFile } from '../helm/run.ts';
import { type Kustomization, withAllBases } from '../kustomize/kustomization.ts';
import { isKnownEntry } from '../render/build.ts';
import { isKnownDependency } from '../render/known-charts.ts';
import { isAppGap } from '../render/output.ts';
import { readFileAt } from '../tree/read.ts';
import type { Pulled } from '../tree/registry/pull.ts';
import { toData } from '../yaml/edit.ts';
import { get } from '../yaml/node.ts';
import { valuesOfEntry, valuesOfSource, valuesSuggestApps } from './app-signs.ts';
import { contentOf } from './inflating-workloads.ts';
import { namesKnownChart } from './inputs.ts';
import type { Model } from './model.ts';
import { downloadsOfNeededCrds } from './needed-crds.ts';
import { namespacesAskedOf } from './sync-inputs.ts';
import { ownersIn } from './workload.ts';

/** A source, or a chart or a kustomization that no app loads, that lacks downloads. */
interface Waiting {
  readonly skipped: readonly string[];
  /** Equal on both sides exactly when it is the same thing with the same inputs. */
  readonly key: string;
  readonly source?: Source;
  readonly mayDeclareApps?: boolean;
}

export interface SkippedDownloads {
  /** To make before loading again. */
  readonly needed: readonly string[];
  /** The sources of either side that lack a download. */
  readonly sources: ReadonlySet<Source>;
}

/** `only` limits the work to some sources, as for `withWorkloads`. */
export async function skippedDownloads(
  head: Model,
  base: Model | undefined,
  only: ((source: Source) => boolean) | undefined,
): Promise<SkippedDownloads> {
  const [inHead, inBase] = await Promise.all([waitingIn(head), base ? waitingIn(base) : []]);
  const due = (own: readonly Waiting[], other: readonly Waiting[]): Waiting[] => {
    const keys = new Set(other.map(({ key }) => key));
    const isReached = ({ key, source }: Waiting): boolean =>
      only ? source !== undefined && only(source) : !keys.has(key);
    return own.filter((waiting) => waiting.mayDeclareApps || isReached(waiting));
  };
  const ofChange = [...due(inHead, inBase), ...due(inBase, inHead)].flatMap(({ skipped }) => skipped);
  const ofApps = unique(inHead.flatMap(({ source, skipped }) => (source ? skipped : [])));
  return {
    needed: [...ofChange, ...(base && !only && ofApps.length > 0 ? downloadsOfNeededCrds(ofApps, head, base) : [])],
    sources: new Set([...inHead, ...inBase].map(({ source }) => source).filter(isPresent)),
  };
}

const hashOf = (data: unknown): string => createHash('sha256').update(JSON.stringify(data)).digest('hex');
const hashOfFile = (file: TreeFile | undefined): string => (file ? digestOfFile(file) : '');

const hashOfChart = memoize(async (chart: Chart): Promise<string> => {
  const files = [...chartFiles(chart)].map(async ([name, { tree, path }]) => [
    name,
    hashOfFile(await readFileAt(tree, path)),
  ]);
  return hashOf(await Promise.all(files));
});

const skippedPull = (pulled: Pulled | undefined): string[] =>
  pulled?.status === 'unverified' && pulled.why.skipped ? [pulled.why.skipped] : [];

const skippedInChart = (chart: Chart | undefined): string[] =>
  chart?.dependencies.flatMap(({ remote }) => skippedPull(remote?.pulled)) ?? [];

async function waitingIn(model: Model): Promise<Waiting[]> {
  const chartsIn = ({ charts }: Kustomization): Chart[] =>
    charts.flatMap((entry) => model.inflatedCharts.get(entry) ?? []);
  const skippedInOwn = memoize((one: Kustomization): string[] => [
    ...one.entries.flatMap(({ target }) => (target.kind === 'unverified' && target.why.skipped) || []),
    ...one.charts.flatMap(({ remote }) => skippedPull(remote?.pulled)),
    ...chartsIn(one).flatMap(skippedInChart),
  ]);
  const hashOfOwn = memoize(async (one: Kustomization) =>
    hashOf([contentOf(one), await Promise.all(chartsIn(one).map(hashOfChart))]),
  );
  const ownerOf = ownersIn(model);

  const ofSources = model.sources.map(async (source): Promise<Waiting[]> => {
    const { revision, valueFiles, contents, tooling, node, app } = source;
    const built = [contents.kustomization, contents.appOverlay].filter(isPresent).flatMap(withAllBases);
    const ofHelm = [
      ...skippedPull(revision.kind === 'registry' ? revision.pulled : undefined),
      ...skippedInChart(contents.chart),
      ...valueFiles.flatMap((valueFile) => whyNotDownloaded(valueFile)?.skipped ?? []),
    ];
    const skipped = [...ofHelm, ...built.flatMap(skippedInOwn)];
    if (skipped.length === 0) return [];
    const values = (await Promise.all(valueFiles.map(readValueFile))).flat().map(hashOfFile);
    const files = await Promise.all([contents.chart && hashOfChart(contents.chart), ...built.map(hashOfOwn)]);
    const settings = [node, tooling.settings, get(app.spec, 'destination')].map(toData);
    const namespaces = contents.chart && (await namespacesAskedOf(contents.chart, model));
    const key = hashOf([ownerOf(source), namespaces, skipped, settings, values, files]);
    return [{ skipped, key, source, mayDeclareApps: ofHelm.length > 0 && mayDeclareApps(source, model) }];
  });
  const ofCharts = model.unloadedCharts.map(async ({ chart, valueFiles }): Promise<Waiting[]> => {
    const skipped = skippedInChart(chart);
    if (skipped.length === 0) return [];
    return [{ skipped, key: hashOf([chart.path, skipped, await hashOfChart(chart), valueFiles.map(hashOfFile)]) }];
  });
  const ofBuilds = model.kustomizations.map(async ({ kustomization }): Promise<Waiting[]> => {
    const built = withAllBases(kustomization);
    const skipped = built.flatMap(skippedInOwn);
    return skipped.length === 0 ? [] : [{ skipped, key: hashOf([skipped, await Promise.all(built.map(hashOfOwn))]) }];
  });
  // Templates that are seen to declare apps may need a library chart to print them.
  const ofTemplates = model.releases
    .filter(({ output }) => output.gaps.some((gap) => isAppGap(gap) && gap.why.skipped))
    .map(({ input }): Waiting => ({ skipped: skippedInChart(input.chart), key: '', mayDeclareApps: true }));
  const ofEntries = model.kustomizations.flatMap(({ kustomization }) =>
    kustomization.charts
      .filter((entry) => !isKnownEntry(entry) && valuesSuggestApps(valuesOfEntry(entry, kustomization), model))
      .map((entry): Waiting => ({ skipped: skippedPull(entry.remote?.pulled), key: '', mayDeclareApps: true })),
  );
  return [...(await Promise.all([...ofSources, ...ofCharts, ...ofBuilds])).flat(), ...ofTemplates, ...ofEntries];
}

/** A known chart's apps are read from its values, so it needs no download unless those do. */
function mayDeclareApps(source: Source, model: Model): boolean {
  const isKnown = namesKnownChart(source) || source.contents.chart?.dependencies.some(isKnownDependency);
  const lacksValues = source.valueFiles.some((valueFile) => whyNotDownloaded(valueFile)?.skipped);
  if (lacksValues && model.outputOf(source)) return true;
  return !isKnown && valuesSuggestApps(valuesOfSource(source), model);
}
