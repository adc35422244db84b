import type { App, Source } from '../../argocd/application.ts';
import type { DirectoryContents } from '../../argocd/source/directory.ts';
import { groupBy } from '../../common/collections.ts';
import type { Chart } from '../../helm/chart.ts';
import type { Model } from '../../load/model.ts';

/** Groups the sources by what they share, such as a chart, so that it is checked once. */
export function sourcesBy<K>({ sources }: Model, keyOf: (source: Source) => K | undefined): Map<K, Source[]> {
  const groups = groupBy(sources, keyOf);
  groups.delete(undefined);
  return groups as Map<K, Source[]>;
}

/** Whether some install may hand the source to a plugin, which reads its files in its own way. */
export const mayBeRenderedByPlugin = (source: Source, model: Model): boolean =>
  model.pluginUses(source).some(({ kind }) => kind !== 'native');

/** The end of a help text: what Argo CD says, and what that means for an app that Crossplane manages. */
export function consequence({ isCrossplane }: App, quote: string): string {
  if (!isCrossplane) return `Argo CD would report: ${quote}`;
  return `The app is never created, because Crossplane's provider has Argo CD validate it first; the sync option Validate=false does not help. The provider would report: cannot create Argocd application: ${quote}`;
}

/** Whether `directory` makes Argo CD read a chart or a kustomization as plain files, and that fails. */
export const isRawOverTool = ({ tooling, contents }: Source): boolean =>
  tooling.keys[0]?.tool === 'directory' &&
  tooling.detected !== 'directory' &&
  (contents.directory?.files.some(({ problem, invalid }) => problem?.kind === 'syntax' || invalid) ?? false);

/** Each set of files that directory apps select, with the sources that read them as plain manifests. */
export function* plainDirectories(model: Model): Generator<[DirectoryContents, Source[]]> {
  for (const [directory, all] of sourcesBy(model, ({ contents }) => contents.directory)) {
    const sources = all.filter((source) => !mayBeRenderedByPlugin(source, model) && !isRawOverTool(source));
    if (sources.length > 0) yield [directory, sources];
  }
}

/** Each chart that sources point at, with those of them that Argo CD renders with its own Helm. */
export function* nativeCharts(model: Model): Generator<[Chart, Source[]]> {
  for (const [chart, all] of sourcesBy(model, ({ contents }) => contents.chart)) {
    const sources = all.filter((source) => !mayBeRenderedByPlugin(source, model));
    if (sources.length > 0) yield [chart, sources];
  }
}
