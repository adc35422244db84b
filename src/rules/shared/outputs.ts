import type { Source } from '../../argocd/application.ts';
import type { PluginUse } from '../../argocd/install/plugin-use.ts';
import { rendersNothing } from '../../argocd/source/spec.ts';
import type { Model } from '../../load/model.ts';

/** Whether every object of the source is known. Only then does the lack of an object mean anything. */
export function isFullyRendered(source: Source, model: Model): boolean {
  if (rendersNothing(source)) return true;
  const output = model.outputOf(source);
  return output !== undefined && output.gaps.length === 0 && model.pluginUses(source).every(isNative);
}

const isNative = ({ kind }: PluginUse): boolean => kind === 'native';
