import type { Source } from '../../argocd/application.ts';
import type { Install } from '../../argocd/install/install.ts';
import type { Plugin } from '../../argocd/install/plugin.ts';
import { kustomizeFlagsOf } from '../../argocd/install/plugin-output.ts';
import { ANY_3X, FEATURES, featureHolds } from '../../argocd/version.ts';
import { listOf } from '../../common/words.ts';
import type { Model } from '../../load/model.ts';
import { toData } from '../../yaml/edit.ts';
import { get, keyOf } from '../../yaml/node.ts';
import { errorIf } from '../diagnostic.ts';
import { defineRule } from '../rule.ts';
import { failingBy, notFoundQuote } from '../shared/plugins.ts';

const { until: REMOVED } = FEATURES.legacyPlugins;

function sidecarFor({ name, spec }: Plugin): string {
  const steps = ['init', 'generate']
    .filter((step) => get(spec, step))
    .map((step) => `    ${step}: ${JSON.stringify(toData(get(spec, step)))}`);
  return [
    `Move it to the key plugin.yaml of a ConfigMap named cmp-${name}:`,
    '  apiVersion: argoproj.io/v1alpha1',
    '  kind: ConfigManagementPlugin',
    `  metadata: { name: ${name} }`,
    '  spec:',
    ...steps,
    "and add to argocd-repo-server's pod:",
    '  containers:',
    `    - name: ${name}`,
    '      image: IMAGE-WITH-ITS-TOOLS',
    '      command: [/var/run/argocd/argocd-cmp-server]',
    '      securityContext: { runAsNonRoot: true, runAsUser: 999 }',
    '      volumeMounts:',
    '        - { name: var-files, mountPath: /var/run/argocd }',
    '        - { name: plugins, mountPath: /home/argocd/cmp-server/plugins }',
    `        - { name: cmp-${name}, mountPath: /home/argocd/cmp-server/config }`,
    '  volumes:',
    `    - { name: cmp-${name}, configMap: { name: cmp-${name} } }`,
  ].join('\n');
}

function replacementOf(plugin: Plugin, { sidecars = [] }: Install): string {
  const successor = sidecars.find((sidecar) => sidecar.plugin?.bareName === plugin.name)?.plugin;
  if (successor)
    return `A sidecar already runs it as "${successor.name}": use that name in its apps, and remove this entry.`;
  const flags = kustomizeFlagsOf(plugin);
  if (!flags) return sidecarFor(plugin);
  const options = flags.length > 0 ? `, and set "kustomize.buildOptions: ${flags.join(' ')}" in argocd-cm` : '';
  return `"${plugin.name}" only wraps kustomize: remove "plugin" from its apps${options}.`;
}

/** An install whose version is not known may be old enough to read the plugin from argocd-cm. */
const failsForSure = (source: Source, model: Model): boolean =>
  model.pluginUses(source).every(({ kind, install }) => kind !== 'legacy' || install.versionFrom !== undefined);

export const pluginLegacyConfig = defineRule({
  id: 'plugin/legacy-config',
  severity: 'error',
  summary: `Argo CD ${REMOVED} and later ignore plugins that are defined in \`argocd-cm\`.`,
  details: `It is an error when the version is known to be ${REMOVED} or later and an app needs such a plugin, and a warning otherwise. The help shows what replaces it.`,
  dependsOnArgoVersion: true,
  *check(model) {
    const needing = (plugin: Plugin): Source[] =>
      failingBy(model, (use) => use.kind === 'legacy' && use.plugin === plugin);
    for (const install of model.installs) {
      const { settings, legacyPlugins, versions, versionFrom } = install;
      const list = get(settings, 'configManagementPlugins');
      const needed = legacyPlugins.filter((plugin) => needing(plugin).length > 0);
      const named = needed.length > 0 ? needed : legacyPlugins;
      const [first] = named;
      if (!list || !first) continue;
      const sources = needed.flatMap(needing);
      const isIgnored = featureHolds(versions, 'legacyPlugins') === 'never';
      const subject = `${listOf(named.map(({ name }) => name))} ${named.length > 1 ? 'are' : 'is'}`;
      const quote = notFoundQuote(first.name, isIgnored ? versions : ANY_3X);
      yield {
        at: keyOf(list),
        affectedSources: sources,
        severity: errorIf(sources.some((source) => failsForSure(source, model))),
        message: `${subject} defined in argocd-cm, where Argo CD ${isIgnored ? 'has not looked for plugins since' : 'stops looking for plugins in'} ${REMOVED}`,
        help: `${replacementOf(first, install)}\nFrom ${REMOVED} Argo CD would report: ${quote}`,
        related: [typeof versionFrom === 'object' ? { at: versionFrom, message: "Argo CD's version" } : undefined],
      };
    }
  },
});
