import type { Source } from '../../argocd/application.ts';
import { noiseOf } from '../../argocd/install/plugin-output.ts';
import { unique } from '../../common/collections.ts';
import { defineRule } from '../rule.ts';
import { definedPlugins } from '../shared/plugins.ts';

export const pluginStdout = defineRule({
  id: 'plugin/stdout',
  severity: 'warning',
  summary: "A plugin's generate command must print nothing but manifests.",
  details:
    'Argo CD parses all of its standard output. The rule reads a plain shell script, and knows `echo` with a message and the commands of Helm, npm and pip that report their progress.',
  *check(model) {
    for (const plugin of unique(definedPlugins(model))) {
      const noise = noiseOf(plugin);
      if (!noise) continue;
      const isTakenByIt = (source: Source): boolean =>
        model.pluginUses(source).some((use) => use.kind === 'rendered' && use.plugin === plugin);
      yield {
        at: noise.at,
        affectedSources: model.sources.filter(isTakenByIt),
        message: `"${noise.command}" prints to standard output, where Argo CD expects only manifests`,
        help: 'Add ">&2" to it, or move it to the init command. Argo CD would report: failed to unmarshal manifest',
      };
    }
  },
});
