// What a change did to cause a finding, where that is not plain from its line.

import { groupBy } from '../common/collections.ts';
import { cached, memoize } from '../common/memo.ts';
import { KUSTOMIZATION_NAMES, kustomizationFilesIn } from '../kustomize/file.ts';
import type { Model } from '../load/model.ts';
import { formerPaths } from '../tree/change/renames.ts';
import { baseName, dirName, joinPath } from '../tree/paths.ts';
import type { Tree } from '../tree/tree.ts';
import type { Base, Renames } from '../tree/workspace-types.ts';
import { missingEntryAt } from './entries.ts';
import type { Finding } from './run-rules.ts';

export interface Causes {
  readonly base: Base;
  readonly renames: Renames;
  /** Set when the change moves Argo CD to another version. */
  readonly upgrade?: { readonly from: string; readonly to: string };
}

export interface Cause {
  readonly text: string;
  /** The path that the missing one stands for. */
  readonly meant?: string;
  /** The change itself proves that, so it is a fix. */
  readonly isProven?: boolean;
}

/** Rules and families whose verdict can differ between versions of Argo CD and of the tools that it ships. */
const DEPEND_ON_VERSION: ReadonlySet<string> = new Set([
  'app/invalid-spec',
  'app/sync-option',
  'app/unknown-field',
  'appset/invalid-spec',
  'appset/template',
  'crossplane/argocd-version',
  'helm/values-missing',
  'helm/values-scheme',
  'kustomize/build-options',
  'kustomize/deprecated-field',
  'kustomize/invalid',
  'plugin',
  'project/destination-denied',
  'project/source-denied',
  'remote/invalid-url',
  'source/ref-invalid',
  'source/repo-url',
  'source/revision-missing',
  'source/symlink-escape',
]);

/** The deleted files at or below each path. */
const deletedWithin = memoize(({ deleted }: Base) => {
  const index = new Map<string, string[]>([['', [...deleted]]]);
  for (const file of deleted) {
    for (let path = file; path; path = dirName(path)) cached(index, path, () => []).push(file);
  }
  return index;
});

function renameOf(path: string, checkout: Tree, { base, renames }: Causes): Cause {
  const files = deletedWithin(base).get(path) ?? [];
  const places = groupBy(files, (file) => {
    const [renamed, rest] = [renames.get(file), file.slice(path.length)];
    return renamed?.endsWith(rest) ? renamed.slice(0, renamed.length - rest.length) : undefined;
  });
  places.delete(undefined);
  const [meant, moved = []] = [...places].sort(([, a], [, b]) => b.length - a.length)[0] ?? [];
  if (!meant || checkout.kind(meant) === undefined) return { text: `this change deletes ${path}` };
  // Any two small manifests look alike. Only a kustomization may differ, since a move changes its relative paths.
  const isSame = (file: string): boolean => renames.proven.has(file);
  const isKustomization = (file: string): boolean => KUSTOMIZATION_NAMES.includes(baseName(file));
  const isSameContent = moved.some(isSame) && moved.every((file) => isSame(file) || isKustomization(file));
  // Files that moved into a folder which was already there would bring that folder's other files along.
  const isWhole = places.size === 1 && moved.length * 2 > files.length && base.tree.kind(meant) === undefined;
  const text = isSameContent
    ? `this change renames ${path} to ${meant}`
    : `this change deletes ${path}, and adds the similar ${meant}`;
  return { text, meant, isProven: isSameContent && isWhole };
}

/** For an entry that broke because its folder lost its kustomization, or because its own file moved. */
function entryCause({ at }: Finding, model: Model, { base, renames }: Causes): Cause | undefined {
  const listed = missingEntryAt(at, model);
  if (!listed) return undefined;
  const { entry, path } = listed;
  const isBare = entry.target.kind === 'missing' && entry.target.why === 'no-kustomization';
  const [lost] = isBare && base.tree.kind(path) === 'directory' ? kustomizationFilesIn(base.tree, path) : [];
  if (lost) {
    const renamed = renames.get(lost);
    return { text: renamed ? `this change renames ${lost} to ${renamed}` : `this change deletes ${lost}` };
  }
  const former = formerPaths(renames).get(at.file.path);
  const meant = former && joinPath(dirName(former), entry.path);
  if (!meant || meant === path || model.checkout.kind(meant) === undefined) return undefined;
  return { text: `this change moves ${former} to ${at.file.path}`, meant };
}

export function causeOf(finding: Finding, model: Model, causes: Causes): Cause | undefined {
  const { at, rule, missing, related = [], sources } = finding;
  const { base, upgrade } = causes;
  if (missing?.tree.origin.kind === 'checkout' && base.tree.kind(missing.path) !== undefined)
    return renameOf(missing.path, missing.tree, causes);
  const ofEntry = entryCause(finding, model, causes);
  if (ofEntry) return ofEntry;
  const isTouched = (path: string): boolean => base.modified.has(path) || base.added.has(path);
  if (at.file.origin.kind === 'checkout' && isTouched(at.file.path)) return undefined;
  if (upgrade && (DEPEND_ON_VERSION.has(rule) || DEPEND_ON_VERSION.has(dirName(rule))))
    return { text: `this change moves Argo CD from ${upgrade.from} to ${upgrade.to}` };
  const edited = [...related.map((link) => link?.at), ...sources.map(({ node }) => node)].find(
    (span) => span?.file.origin.kind === 'checkout' && isTouched(span.file.path),
  );
  if (edited) return { text: `this change ${base.added.has(edited.file.path) ? 'adds' : 'edits'} ${edited.file.path}` };
  const deleted = sources
    .map(({ folder }) => (folder?.kind === 'found' ? deletedWithin(base).get(folder.path)?.[0] : undefined))
    .find(Boolean);
  return deleted ? { text: `this change deletes ${deleted}` } : undefined;
}
