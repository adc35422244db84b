import { lineOfSource, type Source } from '../argocd/application.ts';
import type { Origin, Span } from '../common/file.ts';
import { withAllBases } from '../kustomize/kustomization.ts';
import type { Pulled } from '../tree/registry/pull.ts';
import { get } from '../yaml/node.ts';
import type { ChartRelease } from './model.ts';
import type { ProducerInput } from './producer.ts';

/** For a span in a release's chart: the dependency that it was downloaded for, or else what names the chart. */
export function lineThatLoads({ file }: Span, { input, inflatedBy }: ChartRelease, source?: Source): Span | undefined {
  const { tree, dependencies } = input.chart;
  const dependency = dependencies.find(
    ({ remote }) => remote?.pulled.status === 'found' && remote.pulled.tree.origin === file.origin,
  );
  const named = (tree.origin.download ? undefined : dependency?.node) ?? inflatedBy?.entry.node;
  return named ? (get(named, 'name') ?? named) : source && lineOfSource(source);
}

/** The dependency, `helmCharts` entry or URL in this repository that a download was made for. */
export function lineThatDownloads(origin: Origin, input: ProducerInput): Span | undefined {
  const isThisDownload = (pulled: Pulled | undefined): boolean =>
    pulled?.status === 'found' && pulled.tree.origin === origin;
  const dependencies = input.kind === 'chart' ? input.chart.dependencies : [];
  const built = input.kind === 'build' ? withAllBases(input.kustomization) : [];
  const charts = [...dependencies, ...built.flatMap((one) => one.charts)].filter(({ remote }) =>
    isThisDownload(remote?.pulled),
  );
  const files = built
    .flatMap((one) => one.entries)
    .filter(({ target }) => target.kind === 'file' && target.file.origin === origin);
  return [...charts, ...files]
    .map(({ node }) => get(node, 'name') ?? node)
    .find(({ file }) => file.origin.kind === 'checkout');
}
