import type { Source } from '../argocd/application.ts';
import { kustomizeFlagsOf } from '../argocd/install/plugin-output.ts';
import { isTakenByPlugin, type PluginUse } from '../argocd/install/plugin-use.ts';
import { rendersNothing } from '../argocd/source/spec.ts';
import type { RenderOutput } from '../render/output.ts';
import type { Model } from './model.ts';

/** The source's objects, as far as they are known. A plugin's are known only if it does no more than build a kustomization. */
export function knownOutputOf(source: Source, model: Model): RenderOutput | undefined {
  if (!isTakenByPlugin(source, model)) return model.outputOf(source);
  const wrapsKustomize = (use: PluginUse): boolean =>
    use.kind === 'rendered' && use.plugin !== undefined && kustomizeFlagsOf(use.plugin) !== undefined;
  return source.contents.kustomization && model.pluginUses(source).every(wrapsKustomize)
    ? model.outputOf(source)
    : undefined;
}

/** Whether every object of the source is known. Only then does the lack of an object mean anything. */
export function isFullyRendered(source: Source, model: Model): boolean {
  if (rendersNothing(source)) return true;
  const output = model.outputOf(source);
  return output !== undefined && output.gaps.length === 0 && model.pluginUses(source).every(isNative);
}

const isNative = ({ kind }: PluginUse): boolean => kind === 'native';
