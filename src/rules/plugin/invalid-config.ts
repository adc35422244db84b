import { isApplied } from '../../argocd/install/exclusions.ts';
import { faultsOf, stopsSidecar } from '../../argocd/install/plugin.ts';
import { unique } from '../../common/collections.ts';
import type { Span } from '../../common/file.ts';
import type { Model } from '../../load/model.ts';
import { childrenOfAll, producersIn } from '../../load/producer.ts';
import { get } from '../../yaml/node.ts';
import { errorIf } from '../diagnostic.ts';
import { defineRule } from '../rule.ts';
import { failingBy } from '../shared/plugins.ts';

/** The `kind` of each plugin.yaml that is applied as a resource. A file that no app loads may just be mounted. */
function appliedPlugins(model: Model): Span[] {
  const producers = producersIn(model.checkout, model);
  const applied = unique([
    ...producers.filter(({ input }) => input.kind !== 'file'),
    ...childrenOfAll(producers, model),
  ]);
  const plugins = applied
    .flatMap(({ argoObjects }) => argoObjects)
    .filter((object) => object.id.kind === 'ConfigManagementPlugin' && isApplied(object, model.installs));
  return plugins.map(({ body, at }) => get(body(), 'kind') ?? at);
}

export const pluginInvalidConfig = defineRule({
  id: 'plugin/invalid-config',
  severity: 'error',
  summary: 'A plugin.yaml must be valid, and must be mounted as a file, not applied as a resource.',
  details:
    'An invalid one crashes the sidecar that mounts it. A key that Argo CD does not know is ignored, which is a warning.',
  dependsOnArgoVersion: true,
  *check(model) {
    for (const at of appliedPlugins(model)) {
      const help =
        'Put it in a ConfigMap and mount it in a sidecar. The sync would fail with: The Kubernetes API could not find argoproj.io/ConfigManagementPlugin';
      yield {
        at,
        message: 'a ConfigManagementPlugin is a config file, not a resource, but this one is applied to the cluster',
        help,
      };
    }
    for (const { definitions, sidecars, versions } of model.installs) {
      for (const plugin of definitions) {
        const sidecar = sidecars?.find((candidate) => candidate.plugin === plugin);
        for (const fault of faultsOf(plugin, versions)) {
          const isFatal = stopsSidecar(fault);
          const sources = isFatal
            ? failingBy(model, (use) => use.kind === 'broken' && use.sidecar.plugin === plugin)
            : [];
          yield {
            ...fault,
            groupKey: fault.message,
            affectedSources: sources,
            severity: errorIf(isFatal && sidecar !== undefined),
            related: isFatal ? sidecar?.chain : [],
          };
        }
      }
    }
  },
});
