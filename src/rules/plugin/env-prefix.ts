import type { Source } from '../../argocd/application.ts';
import { commandsOf, type Plugin, scriptOf } from '../../argocd/install/plugin.ts';
import { FEATURES, featureHolds } from '../../argocd/version.ts';
import { type Span, textOf } from '../../common/file.ts';
import type { Model } from '../../load/model.ts';
import { getItems, getString, getText, type Node } from '../../yaml/node.ts';
import { defineRule } from '../rule.ts';

const PREFIX = 'ARGOCD_ENV_';

/** Each plugin that the source is handed to with prefixed variables, and the container that it runs in. */
function* runsOf(source: Source, model: Model): Generator<{ plugin: Plugin; container: Node | undefined }> {
  const name = getString(source.tooling.settings, 'plugin', 'name');
  for (const use of model.pluginUses(source)) {
    if (featureHolds(use.install.versions, 'pluginEnvPrefix') === 'never') continue;
    if (use.kind === 'rendered' && use.plugin)
      yield { plugin: use.plugin, container: use.sidecar?.container ?? use.install.main };
    // Its discovery rule could not be tried, but the app works with no other plugin.
    if (use.kind === 'unverified' && name && use.sidecar?.plugin?.name === name)
      yield { plugin: use.sidecar.plugin, container: use.sidecar.container };
  }
}

/** Where a command reads the bare name, unless the script or its container sets it. */
function bareRead(name: string, plugin: Plugin, container: Node | undefined): Span | undefined {
  if (!/^\w+$/.test(name) || getItems(container, 'env').some((own) => getString(own, 'name') === name))
    return undefined;
  if (new RegExp(`\\b${name}=|${PREFIX}(${name})?\\b`).test(scriptOf(plugin))) return undefined;
  const read = new RegExp(`\\$\\{?${name}\\b`);
  const word = commandsOf(plugin).find(({ value }) => read.test(value));
  const found = word && read.exec(textOf(word));
  if (!word || !found) return word;
  const start = word.start + found.index;
  return { file: word.file, start, end: start + found[0].length };
}

export const pluginEnvPrefix = defineRule({
  id: 'plugin/env-prefix',
  severity: 'warning',
  summary: "A plugin's command reads `$FOO`, but Argo CD passes an app's `FOO` as `$ARGOCD_ENV_FOO`.",
  details: `The prefix came with ${FEATURES.pluginEnvPrefix.since}, and is added even to a name that has it already. The rule is silent if the script or its container sets the bare name itself.`,
  dependsOnArgoVersion: true,
  *check(model) {
    for (const source of model.sources) {
      const env = getItems(source.tooling.settings, 'plugin', 'env');
      for (const variable of env.flatMap((one) => getText(one, 'name') ?? [])) {
        const name = variable.value;
        for (const { plugin, container } of runsOf(source, model)) {
          const at = bareRead(name, plugin, container);
          if (!at) continue;
          const advice = name.startsWith(PREFIX)
            ? `Name it ${name.slice(PREFIX.length)} in the app, since Argo CD adds the prefix.`
            : `Read $${PREFIX}${name}.`;
          yield {
            at,
            affectedSources: [source],
            fingerprint: name,
            message: `the command reads $${name}, but Argo CD passes the app's ${name} as ${PREFIX}${name}`,
            help: `${advice} As it is, the command never sees the app's value, and nothing reports that.`,
            related: [{ at: variable, message: 'an app that sets it' }],
          };
        }
      }
    }
  },
});
