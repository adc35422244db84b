import { keyOf } from '../../yaml/node.ts';
import { defineRule } from '../rule.ts';

export const pluginBypassed = defineRule({
  id: 'plugin/bypassed',
  severity: 'warning',
  summary: 'A `helm`, `kustomize` or `directory` key should not turn off a plugin that the files need.',
  details:
    "With one of these keys, Argo CD tries no discovery rule. The rule fires where a plugin's rule may match, its commands run argocd-vault-plugin, vals, sops or envsubst, and a file holds something that this tool replaces.",
  *check({ bypassedPlugins }) {
    for (const [source, { plugin, mark }] of bypassedPlugins) {
      for (const { tool, node } of source.tooling.keys) {
        yield {
          at: keyOf(node),
          sources: [source],
          groupKey: plugin.name,
          message: `"${tool}" turns off discovery, so the plugin "${plugin.name}" does not run, though the files need it`,
          help: `Replace "${tool}" with "plugin", and pass its settings through plugin.env. Argo CD would deploy the placeholders as they are, and report nothing.`,
          related: [
            { at: mark, message: 'what the plugin would replace' },
            { at: plugin.at, message: 'the plugin' },
          ],
        };
      }
    }
  },
});
