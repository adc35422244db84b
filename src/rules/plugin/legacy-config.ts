import { type Plugin, scriptOf } from '../../argocd/install/plugin.ts';
import { featureHolds } from '../../argocd/version.ts';
import { toData } from '../../yaml/edit.ts';
import { get, keyOf } from '../../yaml/node.ts';
import { defineRule, errorIf, listOf } from '../rule.ts';
import { failingBy, notFoundQuote } from '../shared/plugins.ts';

function replacementOf(plugin: Plugin): string {
  const flags = /^(?:(?:\/bin\/)?(?:ba)?sh -c )?kustomize build((?: [\w./= -]+)?)\s*$/.exec(scriptOf(plugin))?.[1];
  if (flags !== undefined) {
    const options = flags
      .split(' ')
      .filter((word) => word && !/^\.\/?$/.test(word))
      .join(' ');
    return `"${plugin.name}" only wraps kustomize: remove "plugin" from its apps${options && `, and set "kustomize.buildOptions: ${options}" in argocd-cm`}.`;
  }
  const steps = ['init', 'generate']
    .filter((step) => get(plugin.spec, step))
    .map((step) => `    ${step}: ${JSON.stringify(toData(get(plugin.spec, step)))}`);
  return [
    'Move it to a ConfigMap, as plugin.yaml:',
    '  apiVersion: argoproj.io/v1alpha1',
    '  kind: ConfigManagementPlugin',
    `  metadata: { name: ${plugin.name} }`,
    '  spec:',
    ...steps,
    'and run it in a sidecar of argocd-repo-server:',
    '  command: [/var/run/argocd/argocd-cmp-server]',
    '  volumeMounts:',
    '    - { name: var-files, mountPath: /var/run/argocd }',
    '    - { name: plugins, mountPath: /home/argocd/cmp-server/plugins }',
    `    - { name: ${plugin.name}, mountPath: /home/argocd/cmp-server/config/plugin.yaml, subPath: plugin.yaml }`,
  ].join('\n');
}

export const pluginLegacyConfig = defineRule({
  id: 'plugin/legacy-config',
  severity: 'error',
  summary: 'Argo CD 2.8 and later ignore plugins that are defined in `argocd-cm`.',
  details:
    'It is an error when the version is known to be 2.8 or later and an app needs such a plugin, and a warning otherwise. The help shows what replaces it.',
  *check(model) {
    for (const { settings, legacyPlugins, versions, versionFrom } of model.installs) {
      const list = get(settings, 'configManagementPlugins');
      const [first] = legacyPlugins;
      if (!list || !first) continue;
      const sources = failingBy(model, (use) => use.kind === 'legacy' && legacyPlugins.includes(use.plugin));
      const needed = legacyPlugins.filter((plugin) =>
        sources.some((source) =>
          model.pluginUses(source).some((use) => use.kind === 'legacy' && use.plugin === plugin),
        ),
      );
      const isIgnored = featureHolds(versions, 'legacyPlugins') === 'never';
      const names = listOf((needed.length > 0 ? needed : legacyPlugins).map(({ name }) => name));
      const plugin = needed[0] ?? first;
      yield {
        at: keyOf(list),
        sources,
        standsAlone: true,
        severity: errorIf(sources.length > 0 && versionFrom !== undefined),
        message: `${names} is defined in argocd-cm, which Argo CD ${isIgnored ? 'has not read since 2.8' : 'stops reading in 2.8'}`,
        help: `${replacementOf(plugin)}\nFrom 2.8 Argo CD would report: ${notFoundQuote(plugin.name)}`,
        related: [typeof versionFrom === 'object' ? { at: versionFrom, message: "Argo CD's version" } : undefined],
      };
    }
  },
});
