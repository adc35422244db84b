import { lineOfSource, type Source } from '../argocd/application.ts';
import type { Span } from '../common/file.ts';
import { get } from '../yaml/node.ts';
import type { ChartRelease } from './model.ts';

/** For a span in a release's chart: the dependency that it was downloaded for, or else what names the chart. */
export function lineThatLoads({ file }: Span, { input, inflatedBy }: ChartRelease, source?: Source): Span | undefined {
  const { tree, dependencies } = input.chart;
  const dependency = dependencies.find(
    ({ remote }) => remote?.pulled.status === 'found' && remote.pulled.tree.origin === file.origin,
  );
  const named = (tree.origin.download ? undefined : dependency?.node) ?? inflatedBy?.entry.node;
  return named ? (get(named, 'name') ?? named) : source && lineOfSource(source);
}
