// The objects of Argo CD's that a chart yields: rendered by helm, or read from the values of a chart that we know.

import type { Source, Unverified } from '../argocd/application.ts';
import type { Manifest } from '../argocd/declaration.ts';
import { upstreamInstall } from '../argocd/install/stubs.ts';
import { unique } from '../common/collections.ts';
import type { Span, TreeFile } from '../common/file.ts';
import type { UnverifiedReason } from '../common/unverified.ts';
import type { Chart } from '../helm/chart.ts';
import type { Helm } from '../helm/run.ts';
import { mergedValues, type Release } from '../helm/values.ts';
import { objectOf, objectsIn } from '../kube/object.ts';
import type { Stubs } from '../kustomize/build.ts';
import { compose, getRaw, mergePatch, newText, newUnknown } from '../yaml/edit.ts';
import { get, getString, type Node } from '../yaml/node.ts';
import { readYaml, textOfFile } from '../yaml/read.ts';
import { declarationIn, declaringTemplates, objectInValues, type Template } from './declaring-templates.ts';
import { GUESSED, renderChart } from './helm-output.ts';
import { isKnownChart, type KnownChart, knownChartObjects } from './known-charts.ts';
import { releaseOfInflated } from './releases.ts';

export interface ChartOutput {
  readonly manifests: readonly Manifest[];
  /** The templates whose apps could not be read. */
  readonly unrendered: readonly Unverified[];
  readonly failure?: string;
}

export const yieldsArgoObjects = async (chart: Chart, valueFiles: readonly TreeFile[] = []): Promise<boolean> =>
  chart.dependencies.some(({ name }) => isKnownChart(name)) ||
  objectsInValues(chart, valueFiles).length > 0 ||
  (await declaringTemplates(chart)).length > 0;

const valuesOf = (defaults: Node | undefined, release: Release | UnverifiedReason, at: Node): Node | undefined =>
  'reason' in release ? newUnknown(at, release) : mergedValues(defaults, release);

const namespaceOf = (release: Release | UnverifiedReason, at: Node): Node | undefined =>
  'reason' in release || !release.namespace ? undefined : newText(at, release.namespace);

const known = (chart: KnownChart): Manifest[] => knownChartObjects(chart).map(objectOf);

/** For a source whose `chart` is one that we know. */
export function registryOutput(
  { chart, node, targetRevision }: Source,
  release: Release | UnverifiedReason,
): ChartOutput {
  const at = chart ?? node;
  const [name, values] = [getRaw(chart), valuesOf(undefined, release, at)];
  const manifests = known({ name, at, version: targetRevision, values, namespace: namespaceOf(release, at) });
  // Of argocd-apps, the objects themselves say that they are unknown.
  return { manifests, unrendered: 'reason' in release && name !== 'argocd-apps' ? [undecided(at, release)] : [] };
}

export async function chartOutput(
  helm: Helm,
  chart: Chart,
  release: Release | UnverifiedReason,
  isGuess: boolean,
): Promise<ChartOutput> {
  const values = chart.metadata && valuesOf(chart.values, release, chart.metadata);
  const wrapped = chart.dependencies.flatMap(({ node, name }) => {
    const condition = getString(node, 'condition').split(',')[0]?.split('.') ?? [];
    if (!isKnownChart(name) || getRaw(values, ...condition) === 'false') return [];
    // Helm hands a chart's `global` values down to its dependencies.
    const own = mergePatch(
      get(values, getString(node, 'alias') || name),
      compose(node, { global: get(values, 'global') }),
    );
    return known({ name, at: node, version: get(node, 'version'), values: own, namespace: namespaceOf(release, node) });
  });

  const templates = await declaringTemplates(chart);
  const plain = templates.filter(({ isPlain }) => isPlain);
  const asWritten = [...wrapped, ...plain.flatMap(({ file }) => readYaml(file).documents.flatMap(objectsIn))];
  // Values can hold whole objects, which a template only prints.
  const inValues = objectsInValues(chart, 'files' in release ? release.files : []);
  const pending = [...templates.filter((template) => !isReadable(template)).map(({ at }) => at), ...inValues];
  if (pending.length === 0) return { manifests: asWritten, unrendered: [] };
  const undecidedAll = (why: UnverifiedReason): Unverified[] => pending.map((at) => undecided(at, why));
  if ('reason' in release) return { manifests: asWritten, unrendered: undecidedAll(release) };

  const outcome = await renderChart(helm, chart, release, values, isGuess);
  if ('why' in outcome) return { manifests: asWritten, unrendered: undecidedAll(outcome.why) };
  if ('failure' in outcome) return { manifests: asWritten, unrendered: undecidedAll(FAILS), failure: outcome.failure };
  const unread = [...outcome.unread].map(([file, why]) =>
    undecided(declarationIn(file) ?? { file: textOfFile(file), start: 0, end: 0 }, why),
  );
  // With its defaults alone, a template that renders nothing may be waiting for values.
  const hasOnlyDefaults = isGuess && release.files.length === 0 && !release.inline;
  const idle = hasOnlyDefaults
    ? templates.filter(({ file }) => !outcome.productive.has(file) && !outcome.unread.has(file))
    : [];
  return {
    manifests: [...wrapped, ...outcome.manifests],
    unrendered: [...unread, ...idle.map(({ at }) => undecided(at, GUESSED))],
  };
}

const FAILS: UnverifiedReason = { reason: 'helm-values', message: 'the chart does not render' };

const undecided = (at: Span, why: UnverifiedReason): Unverified => ({ kind: 'unverified', at, why });

const isReadable = ({ file, isPlain }: Template): boolean =>
  isPlain && !readYaml(file).documents.some(({ problem }) => problem);

/** What a known chart's values declare is read without helm. */
function objectsInValues(chart: Chart, valueFiles: readonly TreeFile[]): Span[] {
  if (chart.dependencies.some(({ name }) => isKnownChart(name))) return [];
  return unique([...chart.files, ...valueFiles]).flatMap((file) => objectInValues(file) ?? []);
}

export const STUBS: Stubs = {
  forEntry: ({ node }) => upstreamInstall(node),
  forChart(chart, { kustomization }) {
    const { node } = chart;
    const name = getString(node, 'name');
    if (!isKnownChart(name)) return { objects: [], arePartial: false };
    const values = valuesOf(undefined, releaseOfInflated(chart, kustomization), node);
    const objects = knownChartObjects({
      name,
      at: node,
      version: get(node, 'version'),
      values,
      namespace: get(node, 'namespace'),
    });
    return { objects, arePartial: name === 'argo-cd' };
  },
};
