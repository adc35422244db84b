import type { Source } from '../../argocd/application.ts';
import type { Plugin } from '../../argocd/install/plugin.ts';
import type { PluginUse } from '../../argocd/install/plugin-use.ts';
import { type Feature, featureHolds, type Version } from '../../argocd/version.ts';
import { memoize } from '../../common/memo.ts';
import type { Model } from '../../load/model.ts';

/** The plugins that the installs define, whether for a sidecar or in argocd-cm. */
export const definedPlugins = ({ installs }: Model): Plugin[] =>
  installs.flatMap(({ definitions, legacyPlugins }) => [...definitions, ...legacyPlugins]);

const mayWork = ({ kind }: PluginUse): boolean => kind === 'native' || kind === 'rendered' || kind === 'unverified';

/** Whether no install can hand the source to the plugin that it asks for. */
export const failsEverywhere = (source: Source, model: Model): boolean => !model.pluginUses(source).some(mayWork);

const failingSources = memoize((model: Model): Source[] =>
  model.sources.filter((source) => source.tooling.tool === 'plugin' && failsEverywhere(source, model)),
);

/** The sources that fail under every install, and under one of them for this reason. */
export const failingBy = (model: Model, isCause: (use: PluginUse) => boolean): Source[] =>
  failingSources(model).filter((source) => model.pluginUses(source).some(isCause));

/** Argo CD's words for a name that no plugin answers to. */
export function notFoundQuote(name: string, versions: readonly Version[]): string {
  const has = (feature: Feature): boolean => featureHolds(versions, feature) !== 'never';
  if (!has('namedSidecars')) return `config management plugin not supported. plugin name ${name}`;
  const verb = featureHolds(versions, 'uncontractedPluginError') === 'always' ? 'could not' : "couldn't";
  const shown = has('quotedPluginName') ? `"${name}"` : name;
  return `${verb} find cmp-server plugin with name ${shown} supporting the given repository`;
}
