import { getText } from '../../yaml/node.ts';
import { errorIf } from '../diagnostic.ts';
import { defineRule } from '../rule.ts';
import { failingBy, notFoundQuote } from '../shared/plugins.ts';

export const pluginNotMounted = defineRule({
  id: 'plugin/not-mounted',
  severity: 'error',
  summary: 'A plugin that is defined must be run by a sidecar of the repo-server.',
  details:
    'Defining a plugin adds no sidecar, not even in the Helm chart. It is an error when an app needs the plugin.',
  dependsOnArgoVersion: true,
  *check(model) {
    const running = new Set(
      model.installs.flatMap(({ sidecars = [], listedPlugins = [] }) => [
        ...sidecars.map(({ plugin }) => plugin?.name),
        ...listedPlugins,
      ]),
    );
    for (const { definitions, sidecars, isPodPartial, at, versions } of model.installs) {
      // A sidecar whose plugin.yaml could not be traced may run any of the plugins.
      if (!sidecars || isPodPartial || sidecars.some(({ plugin }) => !plugin)) continue;
      for (const plugin of definitions.filter(({ name }) => name && !running.has(name))) {
        const sources = failingBy(model, (use) => use.kind === 'not-mounted' && use.plugin === plugin);
        const asked = sources[0] && getText(sources[0].tooling.settings, 'plugin', 'name');
        yield {
          at: plugin.at,
          affectedSources: sources,
          severity: errorIf(sources.length > 0),
          message: `no sidecar of the repo-server runs the plugin "${plugin.name}"`,
          help: `Add one that mounts it at /home/argocd/cmp-server/config/plugin.yaml (in the chart, under repoServer.extraContainers). Argo CD would report: ${notFoundQuote(plugin.name, versions)}`,
          related: [at && { at, message: 'the install' }, asked && { at: asked, message: 'an app that needs it' }],
        };
      }
    }
  },
});
