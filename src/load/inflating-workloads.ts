// The builds with a chart under `helmCharts`. They were built without it at first, and are built again with it.

import { createHash } from 'node:crypto';
import type { Source } from '../argocd/application.ts';
import { bundledKustomize, isAtLeast } from '../argocd/version.ts';
import { groupBy, isPresent } from '../common/collections.ts';
import { digestOfFile } from '../helm/run.ts';
import { KustomizeBuilder } from '../kustomize/build.ts';
import { basesOf, type InflatedChart, type Kustomization } from '../kustomize/kustomization.ts';
import { renderBuild, STUBS } from '../render/build.ts';
import { renderChart } from '../render/chart.ts';
import type { BuildInput, ChartInput } from '../render/input.ts';
import { releaseOfInflated } from '../render/releases.ts';
import { toData } from '../yaml/edit.ts';
import { getString } from '../yaml/node.ts';
import { keyOfChartInput } from './chart-workloads.ts';
import type { Model } from './model.ts';
import { ownersIn, type Workload } from './workload.ts';

interface Inflated {
  readonly entry: InflatedChart;
  readonly owner: Kustomization;
  readonly input: ChartInput;
}

export async function inflatingWorkloads(model: Model): Promise<Workload[]> {
  if (model.inflatedCharts.size === 0) return [];
  const ofSources = groupBy(model.sources, ({ contents }) => contents.appOverlay ?? contents.kustomization);
  const roots = [...ofSources.values()].flatMap((sources) => {
    const { kustomization, appOverlay } = sources[0]?.contents ?? {};
    if (!kustomization) return [];
    const input = { kind: 'build', kustomization, appOverlay } as const;
    return [...groupBy(sources, ({ app }) => app.kubeVersion).values()].map((alike) => ({ input, sources: alike }));
  });
  const unloaded = model.producers.flatMap(({ input, depth }) =>
    input.kind === 'build' && depth === 0 && !ofSources.has(input.kustomization) ? [{ input, sources: [] }] : [],
  );
  const ownerOf = ownersIn(model);
  const workloads = [...roots, ...unloaded].map(({ input, sources }) =>
    workloadOf(input, sources, sources.map(ownerOf), model),
  );
  return (await Promise.all(workloads)).filter(isPresent);
}

async function workloadOf(
  input: BuildInput,
  sources: readonly Source[],
  owners: readonly string[],
  model: Model,
): Promise<Workload | undefined> {
  // From 5.8, kustomize hands its namespace to Helm, and no longer sets it on what Helm prints.
  const leavesNamespaceToHelm = model.versions.some((version) => isAtLeast(bundledKustomize(version), '5.8.0'));
  const namespaces = namespacesIn(input);
  const inflated = [...namespaces].flatMap(([owner, namespace]) =>
    owner.charts.flatMap((entry): Inflated[] => {
      const chart = model.inflatedCharts.get(entry);
      if (!chart) return [];
      const release = releaseOfInflated(entry, owner, {
        namespace: leavesNamespaceToHelm ? namespace : '',
        kubeVersion: sources[0]?.app.kubeVersion,
        defaults: chart.values,
      });
      return [{ entry, owner, input: { kind: 'chart', chart, release, areValuesGuessed: false } }];
    }),
  );
  if (inflated.length === 0) return undefined;

  const chartKeys = await Promise.all(inflated.map((one) => keyOfChartInput(one.input)));
  const key = JSON.stringify([owners, chartKeys, [...namespaces.keys()].map(contentOf)]);
  return {
    key: createHash('sha256').update(key).digest('hex'),
    sources,
    charts: inflated.map((one) => one.input.chart),
    async render({ helm }) {
      const releases = await Promise.all(
        inflated.map(async ({ entry, owner, input: chart }) => ({
          input: chart,
          output: await renderChart(chart, helm),
          sources: [],
          inflatedBy: { entry, owner },
        })),
      );
      const outputs = new Map(releases.map(({ inflatedBy, output }) => [inflatedBy.entry, output]));
      const builder = new KustomizeBuilder({
        ...STUBS,
        forChart(entry, step) {
          const output = outputs.get(entry);
          if (!output) return STUBS.forChart(entry, step);
          const gaps = output.gaps.map(({ at = entry.node, why }) => ({ at, why }));
          return { objects: output.isPrinted ? output.objects : STUBS.forChart(entry, step).objects, gaps };
        },
      });
      return { output: renderBuild(input, builder), releases, builds: builder.builds };
    },
  };
}

/** Every kustomization of a build, with its own namespace or else that of the nearest one above it. */
function namespacesIn({ kustomization, appOverlay }: BuildInput): Map<Kustomization, string> {
  const stated = ({ file }: Kustomization): string => getString(file?.node, 'namespace');
  const top = (appOverlay && stated(appOverlay)) || stated(kustomization);
  const namespaces = new Map([kustomization, appOverlay].filter(isPresent).map((one) => [one, top]));
  for (const [one, namespace] of namespaces) {
    for (const { base } of basesOf(one)) if (!namespaces.has(base)) namespaces.set(base, stated(base) || namespace);
  }
  return namespaces;
}

/** A kustomization's own settings and files, as far as they decide its build. */
export const contentOf = ({ directory, file, entries }: Kustomization): unknown => [
  directory,
  toData(file?.node),
  entries.map(({ target }) => (target.kind === 'file' ? digestOfFile(target.file) : target.kind)),
];
