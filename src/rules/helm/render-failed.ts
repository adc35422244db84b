import { producersIn, sourcesOfProducer } from '../../load/producer.ts';
import { getRaw } from '../../yaml/edit.ts';
import { defineRule } from '../rule.ts';

export const helmRenderFailed = defineRule({
  id: 'helm/render-failed',
  severity: 'warning',
  summary: "A chart that declares Applications should render with its app's values.",
  details:
    "It is a warning because the helm on PATH, and what it knows of the cluster, may differ from Argo CD's. The chart's apps are unverified.",
  *check(model) {
    for (const source of producersIn(model.checkout, model).flatMap(sourcesOfProducer)) {
      const { chart } = source.contents;
      if (!chart) continue;
      // Helm's error may quote the chart, and another repository's text is never quoted.
      const mayQuote = chart.tree.origin.kind !== 'foreign';
      for (const { message, help } of model.outputOf(source)?.faults ?? []) {
        yield {
          at: source.path ?? source.node,
          sources: [source],
          message: `the chart "${getRaw(source.path)}" does not render${mayQuote ? `: ${message}` : ''}`,
          help,
        };
      }
    }
  },
});
