// The charts that could not be pulled, whoever names them: a source, a chart's dependency or a kustomization.

import { assumptionIn } from '../../argocd/application.ts';
import { memoize } from '../../common/memo.ts';
import { didYouMean, nearest } from '../../common/suggest.ts';
import type { Chart } from '../../helm/chart.ts';
import type { Model } from '../../load/model.ts';
import { baseName } from '../../tree/paths.ts';
import type { ChartRequest, NotPulled, Pulled } from '../../tree/registry/pull.ts';
import { get, type Node } from '../../yaml/node.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { nativeCharts } from './sources.ts';

export interface FailedPull {
  readonly namedBy: 'source' | 'dependency' | 'helmCharts';
  readonly request: ChartRequest;
  readonly pulled: Exclude<NotPulled, { status: 'unverified' }>;
  /** Where each part of the request is written, or else the part nearest to it. */
  readonly repositoryAt: Node;
  readonly nameAt: Node;
  readonly versionAt: Node;
  readonly blame: Pick<Diagnostic, 'sources' | 'kustomization' | 'unloadedChart' | 'unverified'>;
}

export const failedPulls = memoize((model: Model): FailedPull[] => {
  const failed: FailedPull[] = [];
  const add = (
    namedBy: FailedPull['namedBy'],
    { request, pulled }: { request?: ChartRequest; pulled?: Pulled } = {},
    [repositoryAt, name, version]: (Node | undefined)[],
    blame: FailedPull['blame'],
  ): void => {
    if (!request || !pulled || !repositoryAt || pulled.status === 'found' || pulled.status === 'unverified') return;
    const nameAt = name ?? repositoryAt;
    const unverified = assumptionIn([repositoryAt, name, version]);
    failed.push({
      namedBy,
      request,
      pulled,
      repositoryAt,
      nameAt,
      versionAt: version ?? nameAt,
      blame: { ...blame, unverified },
    });
  };
  const addDependencies = ({ dependencies }: Chart, blame: FailedPull['blame']): void => {
    for (const { node, remote } of dependencies)
      add('dependency', remote, [get(node, 'repository'), get(node, 'name'), get(node, 'version')], blame);
  };

  for (const source of model.sources) {
    const { revision, repoURL, chart, targetRevision } = source;
    if (revision.kind === 'registry') add('source', revision, [repoURL, chart, targetRevision], { sources: [source] });
  }
  for (const [chart, sources] of nativeCharts(model)) addDependencies(chart, { sources });
  for (const { chart } of model.unloadedCharts) addDependencies(chart, { unloadedChart: chart });
  for (const use of model.kustomizations) {
    for (const { node, remote } of use.kustomization.charts)
      add('helmCharts', remote, [get(node, 'repo'), get(node, 'name'), get(node, 'version')], { kustomization: use });
  }
  return failed;
});

/** A common mistake is `bitnami/redis`, as on helm's command line, where only `redis` is wanted. */
export const adviceOnName = (name: string, names: readonly string[]): string =>
  didYouMean(names.includes(baseName(name)) ? baseName(name) : nearest(name, names));

export const NO_INDEX = 'has no index.yaml: the site answers 404';
export const MOVED = 'A GitHub Pages site does not redirect when its repository moves. ';
