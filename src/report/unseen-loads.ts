// Which folders of the checkout may be loaded, though no app is seen to load them.

import { assumptionIn, type Source } from '../argocd/application.ts';
import { isInRegistry } from '../argocd/source/registry.ts';
import { unique } from '../common/collections.ts';
import { textOf } from '../common/file.ts';
import { unquote } from '../common/words.ts';
import { compileGlob } from '../golang/glob.ts';
import { PatternIndex } from '../golang/glob-index.ts';
import type { Model } from '../load/model.ts';
import { joinPath } from '../tree/paths.ts';
import { getRaw } from '../yaml/edit.ts';
import { isText, keyOf, type Node } from '../yaml/node.ts';
import { hasUnloadedApps, mayDeclareHiddenApps } from './hidden-apps.ts';

export interface UnseenLoads {
  /** Some apps are hidden, or a path may be anything. */
  readonly mayLoadAny: boolean;
  /** Whether the path of a source that was not followed to the end fits this folder. */
  mayName(folder: string): boolean;
  /** Whether it lies below the kustomization of a plugin, whose script may build another, such as overlays/$STAGE. */
  mayBuild(folder: string): boolean;
}

const ANY = '*';

export function unseenLoadsOf(sources: readonly Source[], model: Model): UnseenLoads {
  const patterns = unique(sources.flatMap((source) => patternsOf(source, model)));
  const belowPlugins = sources.flatMap(({ tooling, contents: { kustomization } }) =>
    tooling.tool === 'plugin' && kustomization?.tree === model.checkout ? joinPath(kustomization.directory, '*') : [],
  );
  return {
    mayLoadAny:
      patterns.includes(ANY) || hasUnloadedApps(model) || sources.some((source) => mayDeclareHiddenApps(source, model)),
    mayName: matcherOf(patterns.filter((pattern) => pattern !== ANY)),
    mayBuild: matcherOf(unique(belowPlugins)),
  };
}

function matcherOf(patterns: readonly string[]): (folder: string) => boolean {
  const index = new PatternIndex(patterns, (pattern) => pattern);
  return (folder) =>
    index
      .mayMatch(folder)
      .flat()
      .some((pattern) => compileGlob(pattern, 'gobwas')(folder));
}

function patternsOf(source: Source, model: Model): string[] {
  const { node, repoURL, revision, folder, chart, path, app, tooling, contents } = source;
  if (node.kind === 'unknown' || (app.isPartial && !path && !chart)) return [ANY];
  if (!path || isInRegistry(source)) return [];
  const isKnownElsewhere = isText(repoURL) && revision.kind === 'found' && !model.isSelf(repoURL.value);
  if (isKnownElsewhere) return [];

  const isGuess = path.kind === 'unknown' || app.assumption !== undefined || assumptionIn([path]) !== undefined;
  // Other rows, or other values, fill in the same template.
  const own = isGuess ? patternOfTemplate(path) : joinPath('', getRaw(path));
  const isHere = folder?.kind === 'found' && folder.tree === model.checkout;
  // With no kustomization to go by, a plugin's script may read anything below its folder.
  const isFreePlugin = tooling.tool === 'plugin' && folder?.kind === 'found' && !contents.kustomization;
  if (isHere && !isGuess && !isFreePlugin) return [];
  const goesDeeper = isFreePlugin || getRaw(tooling.settings, 'directory', 'recurse') === 'true';
  // Every repository has a root, so that path is no sign of a mirror.
  return goesDeeper && (isHere || own !== '') ? [own, joinPath(own, '*')] : [own];
}

/** Whatever is computed may be any text. A value that was traced to its row shows no template, and may be anything. */
function patternOfTemplate(path: Node): string {
  const written = unquote(textOf(path));
  const isOwnField = path.keyStart >= 0 && textOf(keyOf(path)) === 'path';
  if (!isOwnField || written.includes('\n')) return ANY;
  const firstOdd = written.search(/[^\w./-]/);
  return firstOdd < 0 ? joinPath('', written) : `${written.slice(0, firstOdd).replace(/^\.\//, '')}*`;
}
