import { faultsOf, stopsSidecar } from '../../argocd/install/plugin.ts';
import { defineRule, errorIf } from '../rule.ts';
import { failingBy } from '../shared/plugins.ts';

export const pluginInvalidConfig = defineRule({
  id: 'plugin/invalid-config',
  severity: 'error',
  summary: 'A plugin.yaml must be valid, and must be mounted as a file, not applied as a resource.',
  details:
    'An invalid one crashes the sidecar that mounts it. A key that Argo CD does not know is ignored, which is a warning.',
  *check(model) {
    for (const at of model.appliedPlugins) {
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
            cause: fault.message,
            sources,
            standsAlone: true,
            severity: errorIf(isFatal && sidecar !== undefined),
            related: isFatal ? sidecar?.chain : [],
          };
        }
      }
    }
  },
});
