// An app that is not fully rendered may change though its known objects do not, so its input files are compared.

import type { App, Source } from '../argocd/application.ts';
import { memoize } from '../common/memo.ts';
import { type Kustomization, withAllBases } from '../kustomize/kustomization.ts';
import { isFullyRendered } from '../load/known-output.ts';
import type { Model } from '../load/model.ts';
import { foldersAbove } from '../tree/paths.ts';
import { gapsOf } from './deployed.ts';

/** The changed files, and every folder above one. */
const touchedIn = memoize(
  ({ changedPaths = [] }: Model): ReadonlySet<string> =>
    new Set(changedPaths.flatMap((path) => [path, ...foldersAbove(path)])),
);

export function mayDifferUnseen(before: App, after: App, head: Model): boolean {
  const base = head.base as Model;
  if (JSON.stringify(gapsOf(before, base)) !== JSON.stringify(gapsOf(after, head))) return true;
  const isUnseen = (source: Source): boolean => !head.isUnchanged(source) && !isFullyRendered(source, head);
  return after.sources.some((source) => isUnseen(source) && readsChangedFile(source, head));
}

function readsChangedFile({ folder, contents, tooling }: Source, head: Model): boolean {
  const touched = touchedIn(head);
  const { kustomization, yamlFiles = [] } = contents;
  if (yamlFiles.some(({ path, origin }) => origin.kind === 'checkout' && touched.has(path))) return true;
  if (kustomization && withAllBases(kustomization).some((one) => listsChangedFile(one, touched))) return true;
  // A build reads only what it lists. Any other tool may read all of its folder.
  const readsFolder = folder?.kind === 'found' && folder.tree === head.checkout && tooling.tool !== 'kustomize';
  return readsFolder && touched.has(folder.path);
}

function listsChangedFile({ tree, paths, entries, charts }: Kustomization, touched: ReadonlySet<string>): boolean {
  const files = entries.flatMap(({ target }) => (target.kind === 'file' ? target.file.path : []));
  const listed = [...paths, ...files, ...charts.map(({ path }) => path)];
  return tree.origin.kind === 'checkout' && listed.some((path) => touched.has(path));
}
