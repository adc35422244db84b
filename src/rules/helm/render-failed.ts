import { getRaw } from '../../yaml/edit.ts';
import { defineRule } from '../rule.ts';

export const helmRenderFailed = defineRule({
  id: 'helm/render-failed',
  severity: 'warning',
  summary: "A chart that declares Applications should render with its app's values.",
  details:
    "It is a warning because the helm on PATH, and what it knows of the cluster, may differ from Argo CD's. The chart's apps are unverified.",
  *check({ renderFailures }) {
    for (const { source, failure } of renderFailures) {
      const isForeign = source.folder?.kind === 'found' && source.folder.tree.origin.kind === 'foreign';
      yield {
        at: source.path ?? source.node,
        sources: [source],
        message: `the chart "${getRaw(source.path)}" does not render${isForeign ? '' : `: ${failure}`}`,
        help: "Run `helm template` with the app's values to see more. Argo CD would report: failed to execute helm template command",
      };
    }
  },
});
