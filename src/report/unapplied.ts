// The files and folders that declare apps which nothing applies, because their parent leaves them out.
// Any other file that no app loads may be applied by hand, and so is taken at its word.

import type { App, Source } from '../argocd/application.ts';
import { isExcluded } from '../argocd/source/directory.ts';
import { groupBy, unique } from '../common/collections.ts';
import type { TreeFile } from '../common/file.ts';
import { memoize } from '../common/memo.ts';
import { basesOf, isAppOverlay, type Kustomization } from '../kustomize/kustomization.ts';
import type { Model } from '../load/model.ts';
import { childrenOfAll, type Producer, sourcesOfProducer } from '../load/producer.ts';
import { baseName, dirName, foldersAbove, joinPath } from '../tree/paths.ts';
import { get } from '../yaml/node.ts';
import { textOfFile } from '../yaml/read.ts';
import { nearestPath } from './nearest-path.ts';

export type Unapplied =
  /** Kustomizations list its neighbours, and none lists it. */
  | 'unlisted'
  /** It lies below a directory app whose settings leave it out. */
  | 'excluded';

/** Why nothing applies what a producer that no app loads declares, if that is so. */
export const whyUnapplied = memoize((model: Model) =>
  memoize((root: Producer): Unapplied | false => {
    const { input } = root;
    if (input.kind === 'file' && input.file.origin.kind === 'checkout') {
      if (isExcludedByParent(input.file, model)) return 'excluded';
      if (isRootApp(root, model)) return false;
      if (isBelowDirectoryParent(input.file, model)) return 'excluded';
      return isUnlistedFile(input.file.path, model) && 'unlisted';
    }
    const isOwnBuild = input.kind === 'build' && input.kustomization.tree === model.checkout;
    return isOwnBuild && isUnlistedFolder(input.kustomization, model) && !isRootApp(root, model) && 'unlisted';
  }),
);

/** The producers that no app loads. */
export const rootProducers = memoize((model: Model): Producer[] => {
  const loaded = childrenOfAll(model.producers, model);
  return model.producers.filter((producer) => !loaded.has(producer));
});

export const unappliedApps = memoize(
  (model: Model): ReadonlySet<App> =>
    new Set(
      rootProducers(model)
        .filter(whyUnapplied(model))
        .flatMap(({ apps }) => apps),
    ),
);

const yieldsApps = memoize((producers: readonly Producer[]): boolean =>
  producers.some(({ apps, sets }) => apps.length > 0 || sets.length > 0),
);

/** An app of apps is where a cluster starts, so someone applies it by hand. That holds too if its path is misspelt. */
function isRootApp(root: Producer, model: Model): boolean {
  return sourcesOfProducer(root).some((source) => {
    const { folder } = source;
    if (folder?.kind !== 'absent' || folder.tree !== model.checkout) return yieldsApps(model.childrenOf(source));
    const meant = nearestPath({ tree: folder.tree, path: folder.path, wants: 'directory' });
    return meant !== undefined && foldersOfRoots(model).has(meant);
  });
}

const foldersOfRoots = memoize(
  (model: Model): ReadonlySet<string | undefined> =>
    new Set(
      rootProducers(model)
        .filter((root) => yieldsApps([root]))
        .map(folderOfProducer),
    ),
);

export function folderOfProducer({ input }: Producer): string | undefined {
  if (input.kind === 'file') return dirName(input.file.path);
  return input.kind === 'build' ? input.kustomization.directory : undefined;
}

/** The directory apps over each folder of the checkout. */
const directorySources = memoize(({ sources, checkout }: Model) =>
  groupBy(
    sources.filter(
      ({ contents, folder }) => contents.directory && folder?.kind === 'found' && folder.tree === checkout,
    ),
    ({ folder }) => (folder?.kind === 'found' ? folder.path : ''),
  ),
);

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

/** Where the kustomizations of the checkout list apps. One that is broken may be meant to list more, and does not count. */
const listings = memoize(({ kustomizations, declarations, checkout }: Model) => {
  const declaring = new Set(declarations.filter(({ kind }) => kind !== 'AppProject').map(({ node }) => node.file));
  const own = unique(kustomizations.map(({ kustomization }) => kustomization)).filter(
    (one) => one.tree === checkout && !isAppOverlay(one) && !isBroken(one),
  );
  const bases = new Set(own.flatMap(basesOf).map(({ base }) => base));
  const patterns = new Set<string>();
  for (const kustomization of own) {
    for (const { role, target } of kustomization.entries) {
      if (role !== 'resource' || target.kind !== 'file' || !declaring.has(textOfFile(target.file))) continue;
      patterns.add(siblingFiles(target.file.path));
      if (dirName(target.file.path) !== kustomization.directory) patterns.add(cousinFiles(target.file.path));
      else if (bases.has(kustomization)) patterns.add(siblingFolders(kustomization.directory));
    }
  }
  return { patterns, byFolder: new Map(own.map((kustomization) => [kustomization.directory, kustomization])) };
});

const siblingFiles = (path: string): string => `${dirName(path)}/*.yaml`;
const cousinFiles = (path: string): string => `${dirName(dirName(path))}/*/${baseName(path)}`;
const siblingFolders = (folder: string): string => `${dirName(folder)}/*/`;

export const isBroken = ({ file, entries }: Kustomization): boolean =>
  !file ||
  file.problem !== undefined ||
  file.faults.length > 0 ||
  entries.some(({ target }) => target.kind === 'missing');

function isUnlistedFile(path: string, model: Model): boolean {
  const { patterns, byFolder } = listings(model);
  if (patterns.has(siblingFiles(path)) || patterns.has(cousinFiles(path))) return true;
  // The last app has no listed neighbour left.
  const beside = byFolder.get(dirName(path));
  return beside?.entries.length === 0 || isCommentedOut(path, model);
}

function isUnlistedFolder(kustomization: Kustomization, model: Model): boolean {
  const { directory } = kustomization;
  // One that has bases is an overlay, and its neighbours are other environments.
  const isLeaf = directory !== '' && basesOf(kustomization).length === 0;
  return (isLeaf && listings(model).patterns.has(siblingFolders(directory))) || isCommentedOut(directory, model);
}

function isCommentedOut(path: string, model: Model): boolean {
  return foldersAbove(path).some((folder) => {
    const parent = listings(model).byFolder.get(folder);
    return parent !== undefined && commentedEntries(parent).has(path);
  });
}

const commentedEntries = memoize(({ file, directory }: Kustomization): ReadonlySet<string> => {
  const lines = file?.at.file.text.matchAll(/^[ \t]*#[# \t]*- +["']?([\w./-]+)/gm) ?? [];
  return new Set([...lines].map(([, entry = '']) => joinPath(directory, entry)));
});
