import type { Source } from '../../argocd/application.ts';
import type { PluginUse } from '../../argocd/install/plugin-use.ts';
import type { Model } from '../../load/model.ts';

const works = ({ kind }: PluginUse): boolean => kind === 'native' || kind === 'rendered' || kind === 'unverified';

/** Whether no install can hand the source to the plugin that it asks for. */
export const failsEverywhere = (source: Source, model: Model): boolean => !model.pluginUses(source).some(works);

/** The sources that fail under every install, and under one of them for this reason. */
export const failingBy = (model: Model, isCause: (use: PluginUse) => boolean): Source[] =>
  model.sources.filter(
    (source) =>
      source.tooling.tool === 'plugin' && failsEverywhere(source, model) && model.pluginUses(source).some(isCause),
  );

export const notFoundQuote = (name: string): string =>
  `couldn't find cmp-server plugin with name "${name}" supporting the given repository`;
