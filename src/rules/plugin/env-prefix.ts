import { commandsOf, scriptOf } from '../../argocd/install/plugin.ts';
import { featureHolds } from '../../argocd/version.ts';
import { itemsAt, stringAt } from '../../yaml/node.ts';
import { defineRule } from '../rule.ts';

export const pluginEnvPrefix = defineRule({
  id: 'plugin/env-prefix',
  severity: 'warning',
  summary: "A plugin's command reads `$FOO`, but Argo CD passes an app's `FOO` as `$ARGOCD_ENV_FOO`.",
  details: 'The prefix came with 2.4. The rule is silent if the script or its container sets the bare name itself.',
  *check(model) {
    for (const source of model.sources) {
      const variables = itemsAt(source.tooling.settings, 'plugin', 'env');
      for (const use of variables.length > 0 ? model.pluginUses(source) : []) {
        const { install } = use;
        if (use.kind !== 'rendered' || !use.plugin || featureHolds(install.versions, 'pluginEnvPrefix') === 'never')
          continue;
        const script = scriptOf(use.plugin);
        const own = itemsAt(use.sidecar?.container ?? install.main, 'env').map((variable) =>
          stringAt(variable, 'name'),
        );
        for (const variable of variables) {
          const name = stringAt(variable, 'name');
          if (
            !/^\w+$/.test(name) ||
            own.includes(name) ||
            new RegExp(`\\b${name}=|ARGOCD_ENV_(${name})?\\b`).test(script)
          )
            continue;
          const read = new RegExp(`\\$\\{?${name}\\b`);
          const word = commandsOf(use.plugin).find(({ value }) => read.test(value));
          if (!word) continue;
          const found = read.exec(word.file.text.slice(word.start, word.end));
          yield {
            at: found
              ? { file: word.file, start: word.start + found.index, end: word.start + found.index + found[0].length }
              : word,
            sources: [source],
            standsAlone: true,
            detail: name,
            message: `the command reads $${name}, but Argo CD passes the app's ${name} as ARGOCD_ENV_${name}`,
            help: `Read $ARGOCD_ENV_${name}. The bare name is empty, and nothing reports that.`,
            related: [{ at: variable, message: 'an app that sets it' }],
          };
        }
      }
    }
  },
});
