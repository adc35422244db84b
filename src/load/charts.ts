// The objects of Argo CD's that a chart yields: rendered by helm, or read from the values of a chart that we know.
import type { Source, Undecided } from '../argocd/application.ts';
import type { Manifest } from '../argocd/declaration.ts';
import { upstreamInstall } from '../argocd/install/stand-ins.ts';
import { objectsIn } from '../argocd/source/directory.ts';
import { type Chart, declarationIn, declaringTemplates } from '../helm/chart.ts';
import { isKnownChart, type KnownChart, knownChartObjects } from '../helm/known-charts.ts';
import { renderChart } from '../helm/render.ts';
import type { Helm } from '../helm/run.ts';
import { mergedValues, type Release } from '../helm/values.ts';
import type { StandIns } from '../kustomize/build.ts';
import { objectOf } from '../kustomize/objects.ts';
import { memoize } from '../memo.ts';
import type { Doubt } from '../unverified.ts';
import { stringNode, unknownAt, writtenAt } from '../yaml/edit.ts';
import { get, type Node, stringAt } from '../yaml/node.ts';
import { readYaml, sourceOf } from '../yaml/read.ts';
import { releaseOfInflated } from './releases.ts';

export interface ChartOutput {
  readonly manifests: readonly Manifest[];
  /** The templates whose apps could not be had. */
  readonly unrendered: readonly Undecided[];
  readonly failure?: string;
}

export const templatesOf = memoize(declaringTemplates);

export const yieldsArgoObjects = async (chart: Chart): Promise<boolean> =>
  chart.dependencies.some(({ name }) => isKnownChart(name)) || (await templatesOf(chart)).length > 0;

const valuesOf = (defaults: Node | undefined, release: Release | Doubt, at: Node): Node | undefined =>
  'reason' in release ? unknownAt(at, release) : mergedValues(defaults, release);

const namespaceOf = (release: Release | Doubt, at: Node): Node | undefined =>
  'reason' in release || !release.namespace ? undefined : stringNode(at, release.namespace);

const known = (chart: KnownChart): Manifest[] => knownChartObjects(chart).map(objectOf);

/** For a source whose `chart` is one that we know. */
export function registryOutput({ chart, node, targetRevision }: Source, release: Release | Doubt): ChartOutput {
  const at = chart ?? node;
  const values = valuesOf(undefined, release, at);
  const unrendered = 'reason' in release ? [{ kind: 'unverified', at, doubt: release } as const] : [];
  return {
    manifests: known({
      name: writtenAt(chart),
      at,
      version: targetRevision,
      values,
      namespace: namespaceOf(release, at),
    }),
    unrendered,
  };
}

export async function chartOutput(
  helm: Helm,
  chart: Chart,
  release: Release | Doubt,
  isGuess: boolean,
): Promise<ChartOutput> {
  const values = chart.metadata && valuesOf(chart.values, release, chart.metadata);
  const wrapped = chart.dependencies.flatMap(({ node, name }) => {
    const condition = stringAt(node, 'condition').split(',')[0]?.split('.') ?? [];
    if (!isKnownChart(name) || writtenAt(values, ...condition) === 'false') return [];
    const own = get(values, stringAt(node, 'alias') || name);
    return known({ name, at: node, version: get(node, 'version'), values: own, namespace: namespaceOf(release, node) });
  });

  const templates = await templatesOf(chart);
  const plain = templates.filter((file) => !sourceOf(file).text.includes('{{'));
  const asWritten = [...wrapped, ...plain.flatMap((file) => readYaml(file).documents.flatMap(objectsIn))];
  if (plain.length === templates.length) return { manifests: asWritten, unrendered: [] };
  const outcome = 'reason' in release ? { doubt: release } : await renderChart(helm, chart, release, values, isGuess);
  if ('manifests' in outcome) return { manifests: [...wrapped, ...outcome.manifests], unrendered: [] };
  const doubt: Doubt =
    'doubt' in outcome ? outcome.doubt : { reason: 'helm-values', message: 'the chart does not render' };
  const unrendered = templates
    .filter((file) => !plain.includes(file))
    .map(
      (file): Undecided => ({
        kind: 'unverified',
        at: { file: sourceOf(file), start: 0, end: 0, ...declarationIn(file) },
        doubt,
      }),
    );
  return { manifests: asWritten, unrendered, failure: 'failure' in outcome ? outcome.failure : undefined };
}

export const STAND_INS: StandIns = {
  forEntry: ({ node }) => upstreamInstall(node),
  forChart(chart, { kustomization }) {
    const { node } = chart;
    const name = stringAt(node, 'name');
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
