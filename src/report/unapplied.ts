// The files and folders that declare apps which nothing applies, because their parent leaves them out.
// Any other file that no app loads may be applied by hand, and so counts as applied.

import type { App, Source } from '../argocd/application.ts';
import { isExcluded } from '../argocd/source/directory.ts';
import type { TreeFile } from '../common/file.ts';
import { cached, memoize } from '../common/memo.ts';
import type { Model } from '../load/model.ts';
import { type Producer, sourcesOfProducer } from '../load/producer.ts';
import { foldersAbove } from '../tree/paths.ts';
import { get } from '../yaml/node.ts';
import { textOfFile } from '../yaml/read.ts';
import { hasListedNeighbours, hasListedSiblingFolders, isCommentedOut, isInKustomizedFolder } from './listings.ts';
import { retiredRoots } from './retired.ts';
import { folderOfProducer, isRootApp, rootProducers, withDescendants, yieldsApps } from './roots.ts';
import { type UnseenLoads, unseenLoadsOf } from './unseen-loads.ts';

export type Unapplied =
  /** Its parent's kustomization lists its neighbours, or has listed it, and does not list it. */
  | 'unlisted'
  /** It lies below a directory app whose settings leave it out. */
  | 'excluded'
  /** Only an app that the change retires loads it, or loaded it. */
  | 'retired';

/** The producers that nothing applies, and why. */
export const unappliedProducers = memoize((model: Model): ReadonlyMap<Producer, Unapplied> => {
  const retired = retiredWithDescendants(model);
  const leftOut = leftOutRoots(model);
  return new Map([...[...retired].map((producer) => [producer, 'retired'] as const), ...leftOut]);
});

export const unappliedApps = memoize(
  (model: Model): ReadonlySet<App> => new Set([...unappliedProducers(model).keys()].flatMap(({ apps }) => apps)),
);

function retiredWithDescendants(model: Model): Producer[] {
  const { base } = model;
  const dropped = base ? retiredRoots(model, base) : [];
  if (!base || dropped.length === 0) return [];
  // The change may hand it to another parent, which cannot be followed.
  const [before, after] = [unseenLoadsOf(base.sources, base), unseenLoadsOf(model.sources, model)];
  if (after.mayLoadAny && !before.mayLoadAny) return [];
  const roots = dropped.filter((root) => mayBeNamed(root, before, base) || !mayBeNamed(root, after, model));

  const below = withDescendants(roots, model);
  const others = model.producers.filter((producer) => !below.has(producer));
  const applied = withDescendants(others, model);
  return [...below].filter((producer) => !applied.has(producer));
}

/** A sign that nothing applies a producer. It is stated by a setting or a comment, or only suggested by the layout. */
interface Sign {
  readonly why: Unapplied;
  readonly isStated: boolean;
}

function leftOutRoots(model: Model): Map<Producer, Unapplied> {
  const signs = new Map<Producer, Sign>();
  for (const root of rootProducers(model)) {
    const sign = signOf(root, model);
    if (sign) signs.set(root, sign);
  }
  // Repeats until nothing changes, since a root that may be applied after all may load others in its turn.
  for (let count = 0; signs.size > 0 && signs.size !== count; ) {
    count = signs.size;
    const sources = model.producers.filter((producer) => !signs.has(producer)).flatMap(sourcesOfProducer);
    const unseen = unseenLoadsOf(sources, model);
    for (const [root, { isStated }] of signs) {
      if (mayBeNamed(root, unseen, model) || (!isStated && mayBeLoadedUnnamed(root, unseen, model))) signs.delete(root);
    }
  }
  return new Map([...signs].map(([root, { why }]) => [root, why]));
}

function signOf(root: Producer, model: Model): Sign | undefined {
  const { input } = root;
  if (input.kind === 'file' && input.file.origin.kind === 'checkout') {
    const { file } = input;
    if (isExcludedByParent(file, model)) return { why: 'excluded', isStated: true };
    if (isRootApp(root, model)) return undefined;
    if (isBelowDirectoryParent(file, model)) return { why: 'excluded', isStated: false };
    if (isCommentedOut(file.path, model)) return { why: 'unlisted', isStated: true };
    return hasListedNeighbours(file.path, model) ? { why: 'unlisted', isStated: false } : undefined;
  }
  if (input.kind !== 'build' || input.kustomization.tree !== model.checkout) return undefined;
  const isStated = isCommentedOut(input.kustomization.directory, model);
  const isUnlisted = isStated || hasListedSiblingFolders(input.kustomization, model);
  return isUnlisted && !isRootApp(root, model) ? { why: 'unlisted', isStated } : undefined;
}

/** The folder by which an app could load it. Where a kustomization picks among a folder's files, no app reads them all. */
function loadableFolderOf(root: Producer, model: Model): string | undefined {
  const { input } = root;
  return input.kind === 'file' && isInKustomizedFolder(input.file.path, model) ? undefined : folderOfProducer(root);
}

function mayBeLoadedUnnamed(root: Producer, unseen: UnseenLoads, model: Model): boolean {
  const folder = loadableFolderOf(root, model);
  return folder !== undefined && (unseen.mayLoadAny || (root.input.kind === 'build' && unseen.mayBuild(folder)));
}

function mayBeNamed(root: Producer, unseen: UnseenLoads, model: Model): boolean {
  const folder = loadableFolderOf(root, model);
  return folder !== undefined && unseen.mayName(folder);
}

/** The directory apps over each folder of the checkout. */
const directorySources = memoize(({ sources, checkout }: Model) => {
  const byFolder = new Map<string, Source[]>();
  for (const source of sources) {
    const { contents, folder } = source;
    if (contents.directory && folder?.kind === 'found' && folder.tree === checkout)
      cached(byFolder, folder.path, () => []).push(source);
  }
  return byFolder;
});

function isExcludedByParent(file: TreeFile, model: Model): boolean {
  return foldersAbove(file.path).some((folder) =>
    (directorySources(model).get(folder) ?? []).some(({ app, tooling }) => {
      // A root app that leaves out its own file is applied by hand.
      return app.at.file !== textOfFile(file) && isExcluded(file, folder, get(tooling.settings, 'directory'));
    }),
  );
}

/** An app of apps over its folder does not select it, by `include` or for want of `recurse`. */
function isBelowDirectoryParent(file: TreeFile, model: Model): boolean {
  const isParent = (source: Source): boolean =>
    source.app.at.file !== textOfFile(file) && yieldsApps(model.childrenOf(source));
  // Everything lies below the root, so there it says nothing.
  return foldersAbove(file.path).some((folder) => folder !== '' && directorySources(model).get(folder)?.some(isParent));
}
