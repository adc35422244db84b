// The kustomizations of the checkout that are in use only as they were at another revision, such as a release tag.
import type { Source } from '../argocd/application.ts';
import type { Entry, Kustomization } from '../kustomize/kustomization.ts';
import { joinPath } from '../tree/paths.ts';
import type { Tree } from '../tree/tree.ts';
import { getRaw } from '../yaml/edit.ts';
import { isText } from '../yaml/node.ts';
import type { Inventory } from './inventory.ts';

interface Usage {
  readonly sources: readonly Source[];
  /** The kustomizations, of any tree, that some source builds. */
  readonly loaded: ReadonlySet<Kustomization>;
  /** Those, and all that the checkout's own lead to. */
  readonly all: readonly Kustomization[];
  isSelf(url: string): boolean;
}

/** The checkout's copy of each folder that a source or a git base names at another revision of this repository. */
export function pinnedKustomizations(inventory: Inventory, { sources, loaded, all, isSelf }: Usage): Kustomization[] {
  const { tree: checkout, kustomizations, outermost, ignored } = inventory;
  const byFolder = new Map(kustomizations.map((kustomization) => [kustomization.directory, kustomization]));
  const copyInCheckout = (path: string): Kustomization[] => {
    const found = checkout.lookup(joinPath('', path));
    const copy = found.kind === 'directory' ? byFolder.get(found.path) : undefined;
    return copy ? [copy] : [];
  };

  const pinnedSources = sources.filter((source) => isPinnedSource(source, checkout, isSelf));
  const builtAtOtherRevision = [...loaded].filter(({ tree }) => tree.origin.kind === 'revision');
  const paths = [
    ...pinnedSources.map(({ path }) => getRaw(path)),
    ...(ignored?.pinned ?? []),
    ...builtAtOtherRevision.map(({ directory }) => directory),
  ];
  const pinnedAsBases = all.flatMap((overlay) => {
    const copies = overlay.entries
      .flatMap((entry) => pinnedPathOf(entry, checkout, isSelf) ?? [])
      .flatMap(copyInCheckout);
    // An overlay that no app loads proves little. Its pin counts only for a folder that no other overlay builds on.
    return loaded.has(overlay) ? copies : copies.filter((copy) => outermost.includes(copy));
  });
  return [...paths.flatMap(copyInCheckout), ...pinnedAsBases];
}

/** A main or master that cannot be found is more likely the default branch's former name than a second branch. */
const isSecondBranch = (revision: string): boolean => !/^(main|master)$/.test(revision);

function isPinnedSource(source: Source, checkout: Tree, isSelf: Usage['isSelf']): boolean {
  const { repoURL, targetRevision, path, revision } = source;
  if (!isText(path) || !isText(targetRevision) || !isSelf(getRaw(repoURL))) return false;
  if (revision.kind === 'found') return revision.tree !== checkout;
  return revision.kind === 'unverified' && isSecondBranch(targetRevision.value);
}

/** The folder of this repository that a git base names at another revision, if it does. */
function pinnedPathOf({ remote, target }: Entry, checkout: Tree, isSelf: Usage['isSelf']): string | undefined {
  if (!remote || !isSelf(remote.cloneUrl)) return undefined;
  if (target.kind === 'directory') return target.kustomization.tree === checkout ? undefined : remote.path;
  return target.kind === 'unverified' && isSecondBranch(remote.ref) ? remote.path : undefined;
}
