// What the kustomizations of one side suggest about a file or a folder of apps that none of them lists.

import { unique } from '../common/collections.ts';
import { memoize } from '../common/memo.ts';
import { basesOf, isAppOverlay, type Kustomization } from '../kustomize/kustomization.ts';
import type { Model } from '../load/model.ts';
import { baseName, dirName, foldersAbove, joinPath } from '../tree/paths.ts';
import { textOfFile } from '../yaml/read.ts';

export const isBroken = ({ file, entries }: Kustomization): boolean =>
  !file ||
  file.problem !== undefined ||
  file.faults.length > 0 ||
  entries.some(({ target }) => target.kind === 'missing');

/** The kustomizations of the checkout, by folder. */
export const ownKustomizations = memoize(({ kustomizations, checkout }: Model): ReadonlyMap<string, Kustomization> => {
  const own = kustomizations
    .map(({ kustomization }) => kustomization)
    .filter((one) => one.tree === checkout && !isAppOverlay(one));
  return new Map(own.map((kustomization) => [kustomization.directory, kustomization]));
});

/**
 * Only one that an app loads is a parent: whoever applies a kustomization by hand may apply its neighbours too.
 * One that is broken may be meant to list more.
 */
const parentKustomizations = memoize((model: Model): ReadonlySet<Kustomization> => {
  const loaded = model.kustomizations.filter(({ state }) => state !== 'unloaded');
  const all = unique(loaded.map(({ kustomization }) => kustomization));
  return new Set(all.filter((one) => one.tree === model.checkout && !isAppOverlay(one) && !isBroken(one)));
});

/** Patterns that fit the files and folders of apps that the parents list, and so fit their neighbours too. */
const listedPatterns = memoize((model: Model): ReadonlySet<string> => {
  const declaring = new Set(
    model.declarations.filter(({ kind }) => kind !== 'AppProject').map(({ node }) => node.file),
  );
  const parents = [...parentKustomizations(model)];
  const bases = new Set(parents.flatMap(basesOf).map(({ base }) => base));
  const patterns = new Set<string>();
  for (const kustomization of parents) {
    for (const { role, target } of kustomization.entries) {
      if (role !== 'resource' || target.kind !== 'file' || !declaring.has(textOfFile(target.file))) continue;
      patterns.add(siblingFiles(target.file.path));
      if (dirName(target.file.path) !== kustomization.directory) patterns.add(cousinFiles(target.file.path));
      else if (bases.has(kustomization)) patterns.add(siblingFolders(kustomization.directory));
    }
  }
  return patterns;
});

const siblingFiles = (path: string): string => `${dirName(path)}/*.yaml`;
const cousinFiles = (path: string): string => `${dirName(dirName(path))}/*/${baseName(path)}`;
const siblingFolders = (folder: string): string => `${dirName(folder)}/*/`;

/** Whether a file's folder has a kustomization, or has apps that a parent lists one by one. */
export const isInKustomizedFolder = (path: string, model: Model): boolean =>
  ownKustomizations(model).has(dirName(path)) || listedPatterns(model).has(siblingFiles(path));

export function hasListedNeighbours(path: string, model: Model): boolean {
  const patterns = listedPatterns(model);
  if (patterns.has(siblingFiles(path)) || patterns.has(cousinFiles(path))) return true;
  // The last app has no listed neighbour left.
  const beside = ownKustomizations(model).get(dirName(path));
  return beside?.entries.length === 0 && parentKustomizations(model).has(beside);
}

export function hasListedSiblingFolders(kustomization: Kustomization, model: Model): boolean {
  const { directory } = kustomization;
  // One that has bases is an overlay, and its neighbours are other environments.
  const isLeaf = directory !== '' && basesOf(kustomization).length === 0;
  return isLeaf && listedPatterns(model).has(siblingFolders(directory));
}

export function isCommentedOut(path: string, model: Model): boolean {
  return foldersAbove(path).some((folder) => {
    const above = ownKustomizations(model).get(folder);
    return above !== undefined && !isBroken(above) && commentedEntries(above).has(path);
  });
}

const commentedEntries = memoize(({ file, directory }: Kustomization): ReadonlySet<string> => {
  const lines = file?.at.file.text.matchAll(/^[ \t]*#[# \t]*- +["']?([\w./-]+)/gm) ?? [];
  return new Set([...lines].map(([, entry = '']) => joinPath(directory, entry)));
});
