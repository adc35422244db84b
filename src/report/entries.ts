// The kustomization entry that a finding sits on, and the paths that other entries and sources already name.

import type { Span } from '../common/file.ts';
import { memoize } from '../common/memo.ts';
import type { Entry, Kustomization } from '../kustomize/kustomization.ts';
import type { Model } from '../load/model.ts';

interface Listed {
  readonly kustomization: Kustomization;
  readonly entry: Entry;
}

const missingEntries = memoize(({ kustomizations, checkout }: Model) => {
  const index = new Map<Span, Listed>();
  for (const { kustomization } of kustomizations) {
    for (const entry of kustomization.entries) {
      const { target, node } = entry;
      if (target.kind === 'missing' && target.tree === checkout) index.set(node, { kustomization, entry });
    }
  }
  return index;
});

/** For an entry that leads to nothing usable in the checkout. `path` is where it leads, from the root. */
export function missingEntryAt(at: Span, model: Model): (Listed & { readonly path: string }) | undefined {
  const listed = missingEntries(model).get(at);
  return listed?.entry.target.kind === 'missing' ? { ...listed, path: listed.entry.target.path } : undefined;
}

/** The files and folders of the checkout that some kustomization, source or list of value files leads to. */
export const pathsInUse = memoize(({ kustomizations, sources, checkout }: Model): ReadonlySet<string> => {
  const paths = new Set<string>();
  for (const { kustomization } of kustomizations) {
    for (const { target } of kustomization.tree === checkout ? kustomization.entries : []) {
      if (target.kind === 'file') paths.add(target.file.path);
      if (target.kind === 'directory') paths.add(target.kustomization.directory);
    }
  }
  for (const { folder, valueFiles } of sources) {
    if (folder?.kind === 'found' && folder.tree === checkout) paths.add(folder.path);
    for (const { outcome } of valueFiles) {
      if (outcome.kind === 'found' && outcome.tree === checkout) for (const path of outcome.paths) paths.add(path);
    }
  }
  return paths;
});
