import { revisionLabel } from '../../argocd/application.ts';
import { discoveryRule, wouldDiscover } from '../../argocd/install/discovery.ts';
import { getRaw } from '../../yaml/edit.ts';
import { get, getText } from '../../yaml/node.ts';
import { errorIf } from '../diagnostic.ts';
import { defineRule } from '../rule.ts';
import { failsEverywhere, notFoundQuote } from '../shared/plugins.ts';
import { consequence } from '../shared/sources.ts';

export const pluginNoMatch = defineRule({
  id: 'plugin/no-match',
  severity: 'error',
  summary: "A plugin's discovery rule must match the source.",
  details:
    "The rule is tried on the app's files at its target revision, even when the plugin is named. A plugin with no rule is used only by name. A rule that runs a command is unverified.",
  dependsOnArgoVersion: true,
  *check(model) {
    for (const source of model.sources) {
      const plugin = get(source.tooling.settings, 'plugin');
      const uses = plugin && source.folder?.kind === 'found' ? model.pluginUses(source) : [];
      const use = uses.find(({ kind }) => kind === 'no-match');
      if (!plugin || use?.kind !== 'no-match' || uses.some(({ kind }) => kind === 'rendered')) continue;
      const name = getText(plugin, 'name');
      const rule = discoveryRule(use.sidecar?.plugin);
      const where = `"${getRaw(source.path)}" at ${revisionLabel(source)}`;
      const tried = use.sidecar ? [use.sidecar] : (use.install.sidecars ?? []);
      const rules = tried.map(({ plugin: one }) => {
        const at = discoveryRule(one)?.at;
        return at && { at, message: `the discovery rule of "${one?.name}"` };
      });
      yield {
        at: name ?? plugin,
        sources: [source],
        wouldBeFixedBy: (file) => tried.some((sidecar) => wouldDiscover(discoveryRule(sidecar.plugin), source, file)),
        severity: errorIf(failsEverywhere(source, model)),
        message: name
          ? `the plugin "${name.value}" looks for ${rule?.field} "${rule?.pattern}", which matches nothing in ${where}`
          : `the source names no plugin, and no plugin's discovery rule matches ${where}`,
        help: name
          ? `A discovery rule must match even when the plugin is named. ${consequence(source.app, notFoundQuote(name.value, use.install.versions))}`
          : `Set plugin.name, or give a plugin a rule that matches. ${consequence(source.app, 'could not find plugin supporting the given repository')}`,
        related: [...rules, ...(use.sidecar?.chain ?? [])],
      };
    }
  },
});
