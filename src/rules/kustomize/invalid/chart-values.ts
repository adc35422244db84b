import type { Fault } from '../../../common/fault.ts';
import { chartValueFaults } from '../../../kustomize/chart-values.ts';
import type { Model } from '../../../load/model.ts';
import type { KustomizationUse } from '../../../load/uses.ts';
import { get } from '../../../yaml/node.ts';
import { firstNode, readYaml } from '../../../yaml/read.ts';

/** What keeps kustomize from merging `valuesInline` with the file of values. */
export function* inChartValues({ kustomization }: KustomizationUse, model: Model): Generator<Fault> {
  for (const chart of kustomization.charts) {
    const named = get(chart.node, 'valuesFile');
    const target = kustomization.entries.find(({ node }) => node === named)?.target;
    const defaults = model.inflatedCharts.get(chart)?.files.find(({ path }) => path.endsWith('values.yaml'));
    const namedFile = target?.kind === 'file' ? target.file : undefined;
    const file = named ? namedFile : defaults;
    const [document] = file ? readYaml(file).documents : [];
    // One that does not parse has a finding of its own.
    if (!file || document?.problem) continue;
    yield* chartValueFaults(chart.node, firstNode(file), document?.strictProblem);
  }
}
