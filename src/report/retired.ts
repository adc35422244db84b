// What a change takes out of its parent. The base shows that the parent applied it, whatever the layout is.

import { groupBy, isPresent } from '../common/collections.ts';
import type { Kustomization } from '../kustomize/kustomization.ts';
import type { Model } from '../load/model.ts';
import { type Producer, sourcesOfProducer } from '../load/producer.ts';
import { isBroken, ownKustomizations } from './listings.ts';
import { isRootApp, pathOfProducer, rootProducers, withDescendants } from './roots.ts';

/** The head's producers that no app loads, and that the change has taken out of what did. */
export function retiredRoots(head: Model, base: Model): Producer[] {
  const dropped = droppedPaths(head, base);
  if (dropped.size === 0) return [];
  return rootProducers(head).filter((root) => {
    const path = pathOfProducer(root, head);
    const parent = path === undefined ? undefined : dropped.get(path);
    if (!parent) return false;
    // An app of apps that leaves a hand-applied kustomization, or one that it loads itself, is then applied by hand.
    return !isRootApp(root, head) || (parent.isLoadedByApp && !loadsPath(root, parent.path, head));
  });
}

/** The kustomization or the directory app that something was taken out of. */
interface FormerParent {
  readonly path: string;
  readonly isLoadedByApp: boolean;
}

/** The files and folders that a parent has lost, and those that the base loaded through them. */
function droppedPaths(head: Model, base: Model): Map<string, FormerParent> {
  const dropped = new Map([...delisted(head, base), ...deletedFromDirectories(head, base)]);
  if (dropped.size === 0) return dropped;
  const loadedThrough = pathsLoadedThrough(base);
  for (const [path, parent] of dropped) {
    for (const below of loadedThrough(path)) if (!dropped.has(below)) dropped.set(below, parent);
  }
  return dropped;
}

function* delisted(head: Model, base: Model): Generator<[string, FormerParent]> {
  const loaded = new Set(head.kustomizations.flatMap((use) => (use.state === 'unloaded' ? [] : use.kustomization)));
  for (const [folder, before] of ownKustomizations(base)) {
    const after = ownKustomizations(head).get(folder);
    // One that is broken may be meant to list it still.
    if (!after || isBroken(after)) continue;
    const kept = new Set(pathsListedIn(after));
    const parent = { path: folder, isLoadedByApp: loaded.has(after) };
    for (const path of pathsListedIn(before)) if (!kept.has(path)) yield [path, parent];
  }
}

/** A directory app lists nothing, so an app leaves it by losing its file. */
function* deletedFromDirectories(head: Model, base: Model): Generator<[string, FormerParent]> {
  const stillLoaded = new Set(head.sources.map(({ folder }) => folder?.kind === 'found' && folder.path));
  for (const [children, [source]] of groupBy(base.sources, base.childrenOf)) {
    const folder = source?.contents.directory && source.folder;
    if (folder?.kind !== 'found' || !stillLoaded.has(folder.path)) continue;
    for (const path of children.map((child) => pathOfProducer(child, base)).filter(isPresent))
      if (head.checkout.kind(path) === undefined) yield [path, { path: folder.path, isLoadedByApp: true }];
  }
}

function pathsListedIn({ entries, tree }: Kustomization): string[] {
  return entries.flatMap(({ role, target }) => {
    if (role !== 'resource' && role !== 'component') return [];
    if (target.kind === 'file') return target.file.path;
    return target.kind === 'directory' && target.kustomization.tree === tree ? target.kustomization.directory : [];
  });
}

/** What a folder's kustomization lists, or what the apps that are written in a file load. */
function pathsLoadedThrough(model: Model): (path: string) => string[] {
  const appsByFile = groupBy(model.apps, ({ at, set }) => (set?.at ?? at).file.path);
  return (path) => {
    const kustomization = ownKustomizations(model).get(path);
    if (kustomization) return pathsListedIn(kustomization);
    const sources = appsByFile.get(path)?.flatMap((app) => app.sources) ?? [];
    return sources
      .flatMap(model.childrenOf)
      .map((child) => pathOfProducer(child, model))
      .filter(isPresent);
  };
}

function loadsPath(root: Producer, path: string, model: Model): boolean {
  const sources = [...withDescendants([root], model)].flatMap(sourcesOfProducer);
  if (sources.some(({ folder }) => folder?.kind === 'found' && folder.path === path)) return true;
  const own = new Set(sources);
  const uses = model.kustomizations.filter(({ kustomization }) => kustomization.directory === path);
  return uses.some((use) => use.sources().some((source) => own.has(source)));
}
