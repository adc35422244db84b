// Which apps load each kustomization, and through which line of this repository.

import type { Source } from '../argocd/application.ts';
import { groupBy } from '../common/collections.ts';
import type { Span } from '../common/file.ts';
import { cached, lazy } from '../common/memo.ts';
import { basesOf, type Entry, type Kustomization } from '../kustomize/kustomization.ts';
import { joinPath } from '../tree/paths.ts';
import type { Tree } from '../tree/tree.ts';
import { getRaw } from '../yaml/edit.ts';
import { isText } from '../yaml/node.ts';
import type { Inventory } from './inventory.ts';

export interface KustomizationUse {
  readonly kustomization: Kustomization;
  readonly sources: () => readonly Source[];
  /** `elsewhere`: apps load this folder, but only at another revision. */
  readonly state: 'loaded' | 'elsewhere' | 'unloaded';
  /** For one in another tree: the entry here that leads to it. Without it, each source's own path does. */
  readonly referencedFrom: Span | undefined;
  /** It is part of a clone, where no flag lifts the load restriction. */
  readonly isCloned: boolean;
}

interface Visit {
  readonly kustomization: Kustomization;
  readonly referencedFrom: Span | undefined;
  readonly isCloned: boolean;
  readonly loaders: (readonly Source[])[];
  isElsewhere: boolean;
}

// A main or master that is nowhere to be seen is more likely the default branch's former name than a second branch.
const isSecondBranch = (revision: string): boolean => !/^(main|master)$/.test(revision);

function isAtOtherRevision(
  { repoURL, targetRevision, path, revision }: Source,
  checkout: Tree,
  isSelf: (url: string) => boolean,
): boolean {
  if (!isText(path) || !isText(targetRevision) || !isSelf(getRaw(repoURL))) return false;
  if (revision.kind === 'found') return revision.tree !== checkout;
  return revision.kind === 'unverified' && isSecondBranch(targetRevision.value);
}

/** The folder of this repository that a git base names at another revision, if it does. */
function pinnedBy({ remote, target }: Entry, checkout: Tree, isSelf: (url: string) => boolean): string | undefined {
  if (!remote || !isSelf(remote.cloneUrl)) return undefined;
  if (target.kind === 'directory') return target.kustomization.tree === checkout ? undefined : remote.path;
  return target.kind === 'unverified' && isSecondBranch(remote.ref) ? remote.path : undefined;
}

export function usesOf(
  { tree: checkout, kustomizations: all, outermost, ignored }: Inventory,
  sources: readonly Source[],
  isSelf: (url: string) => boolean,
): KustomizationUse[] {
  const visits = new Map<Kustomization, Map<Span | boolean, Visit>>();
  const visitOf = (kustomization: Kustomization, referencedFrom: Span | undefined, isCloned: boolean): Visit =>
    cached(
      cached(visits, kustomization, () => new Map()),
      referencedFrom ?? isCloned,
      () => ({ kustomization, referencedFrom, isCloned, loaders: [], isElsewhere: false }),
    );
  const walk = (root: Kustomization, reached = new Set<Visit>()): Set<Visit> => {
    const pending = [visitOf(root, undefined, false)];
    for (let visit = pending.pop(); visit; visit = pending.pop()) {
      if (reached.has(visit)) continue;
      reached.add(visit);
      for (const { entry, base } of basesOf(visit.kustomization)) {
        const isHere = base.tree === checkout;
        const referencedFrom = isHere
          ? undefined
          : entry.node.file.origin === checkout.origin
            ? entry.node
            : visit.referencedFrom;
        pending.push(visitOf(base, referencedFrom, visit.isCloned || entry.remote !== undefined));
      }
    }
    return reached;
  };

  for (const key of ['kustomization', 'settings'] as const) {
    for (const [root, loaders] of groupBy(sources, ({ contents }) => contents[key])) {
      if (root) for (const visit of walk(root)) visit.loaders.push(loaders);
    }
  }
  const byFolder = new Map(all.map((kustomization) => [kustomization.directory, kustomization]));
  const elsewhere = new Set<Visit>();
  const copyOf = (path: string): Kustomization | undefined => {
    const found = checkout.lookup(joinPath('', path));
    return found.kind === 'directory' ? byFolder.get(found.path) : undefined;
  };
  const pinned = sources.filter((source) => isAtOtherRevision(source, checkout, isSelf));
  const copies = [...pinned.map(({ path }) => getRaw(path)), ...(ignored?.pinned ?? [])].map(copyOf);
  const loaded = new Set(visits.keys());
  const everything = new Set<Visit>();
  for (const kustomization of all) walk(kustomization, everything);
  for (const kustomization of visits.keys()) {
    const { tree, directory, entries } = kustomization;
    if (tree.origin.kind === 'revision' && loaded.has(kustomization)) copies.push(copyOf(directory));
    for (const entry of entries) {
      const path = entry.remote && pinnedBy(entry, checkout, isSelf);
      const copy = path === undefined ? undefined : copyOf(path);
      // A pin that no app is seen to load says nothing of a folder that other overlays use as it is.
      if (copy && (loaded.has(kustomization) || outermost.includes(copy))) copies.push(copy);
    }
  }
  for (const copy of copies) if (copy) walk(copy, elsewhere);
  for (const visit of elsewhere) visit.isElsewhere = true;

  return [...visits.values()].flatMap((byDoor) =>
    [...byDoor.values()].map(({ kustomization, referencedFrom, isCloned, loaders, isElsewhere }) => ({
      kustomization,
      referencedFrom,
      isCloned,
      sources: lazy(() => [...new Set(loaders.flat())]),
      state: loaders.length > 0 ? 'loaded' : isElsewhere ? 'elsewhere' : 'unloaded',
    })),
  );
}
