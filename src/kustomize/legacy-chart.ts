// The deprecated `helmChartInflationGenerator` field, whose entries kustomize turns into those of `helmCharts`.

import { compose } from '../yaml/edit.ts';
import { get, type Node } from '../yaml/node.ts';

/** makeHelmChartFromHca, which drops `releaseNamespace` and `extraArgs`. */
export function fromLegacyChart(legacy: Node): Node {
  if (legacy.kind !== 'map') return legacy;
  return compose(legacy, {
    name: get(legacy, 'chartName'),
    version: get(legacy, 'chartVersion'),
    repo: get(legacy, 'chartRepoUrl'),
    releaseName: get(legacy, 'releaseName'),
    valuesFile: get(legacy, 'values'),
    valuesInline: get(legacy, 'valuesLocal'),
    valuesMerge: get(legacy, 'valuesMerge'),
  });
}
