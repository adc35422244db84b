// What a change did to cause a finding, where that is not plain from its line.

import type { Source } from '../argocd/application.ts';
import { groupBy, isPresent } from '../common/collections.ts';
import type { Span } from '../common/file.ts';
import { cached, memoize } from '../common/memo.ts';
import { KUSTOMIZATION_NAMES, kustomizationFilesIn } from '../kustomize/file.ts';
import type { Model } from '../load/model.ts';
import { formerPaths } from '../tree/change/renames.ts';
import { baseName, dirName, joinPath } from '../tree/paths.ts';
import type { Base, Renames } from '../tree/workspace-types.ts';
import { toData } from '../yaml/edit.ts';
import { missingEntryAt, pathsInUse } from './entries.ts';
import type { Finding } from './finding.ts';

export interface Causes {
  readonly base: Base;
  readonly baseModel: Model;
  readonly renames: Renames;
  /** Set when the change moves Argo CD to another version. */
  readonly upgrade?: { readonly from: string; readonly to: string };
}

export interface Cause {
  readonly text: string;
  /** The change deletes or renames a file or a folder. Findings with such a cause are one fault, unlike those of an edit. */
  readonly isLoss?: boolean;
  /** The path that the missing one stands for. */
  readonly meant?: string;
  /** The change itself proves `meant`, so --fix may write it. */
  readonly isProven?: boolean;
}

/** The deleted files at or below each path. */
const deletedWithin = memoize(({ deleted }: Base) => {
  const index = new Map<string, string[]>([['', [...deleted]]]);
  for (const file of deleted) {
    for (let path = file; path; path = dirName(path)) cached(index, path, () => []).push(file);
  }
  return index;
});

/** For a path that the base has and the head lacks. */
function renameOf(path: string, model: Model, { base, renames }: Causes): Cause {
  const files = deletedWithin(base).get(path) ?? [];
  // Where the path went, going by each file below it that kept its relative name.
  const byDestination = groupBy(files, (file) => {
    const renamed = renames.get(file);
    const below = file.slice(path.length);
    return renamed?.endsWith(below) ? renamed.slice(0, renamed.length - below.length) : undefined;
  });
  byDestination.delete(undefined);
  const [likeliest] = [...byDestination].sort(([, a], [, b]) => b.length - a.length);
  const [meant, moved = []] = likeliest ?? [];
  const deletion = { text: `this change deletes ${path}` };
  if (!meant || model.checkout.kind(meant) === undefined) return deletion;

  // Any two small manifests look alike. Only a kustomization may differ, since a move changes its relative paths.
  const isSame = (file: string): boolean => renames.proven.has(file);
  const isKustomization = (file: string): boolean => KUSTOMIZATION_NAMES.includes(baseName(file));
  const isSameContent = moved.some(isSame) && moved.every((file) => isSame(file) || isKustomization(file));
  // What something else already loads was added for that.
  if (!isSameContent && pathsInUse(model).has(meant)) return deletion;
  if (!isSameContent) return { text: `this change deletes ${path}, and adds the similar ${meant}`, meant };

  const movedTogether = byDestination.size === 1 && moved.length * 2 > files.length;
  // Pointing at a folder that was already there would bring its other files along.
  const isNewPath = base.tree.kind(meant) === undefined;
  return { text: `this change renames ${path} to ${meant}`, meant, isProven: movedTogether && isNewPath };
}

/** For an entry that broke because its folder lost its kustomization, or because its own file moved. */
function entryCause({ at }: Finding, model: Model, { base, renames }: Causes): Cause | undefined {
  const listed = missingEntryAt(at, model);
  if (!listed) return undefined;
  const { entry, path } = listed;
  const lacksKustomization = entry.target.kind === 'missing' && entry.target.why === 'no-kustomization';
  const [lost] =
    lacksKustomization && base.tree.kind(path) === 'directory' ? kustomizationFilesIn(base.tree, path) : [];
  if (lost) {
    const renamed = renames.get(lost);
    return {
      text: renamed ? `this change renames ${lost} to ${renamed}` : `this change deletes ${lost}`,
      isLoss: true,
    };
  }
  const former = formerPaths(renames).get(at.file.path);
  const meant = former && joinPath(dirName(former), entry.path);
  if (!meant || meant === path || model.checkout.kind(meant) === undefined) return undefined;
  return { text: `this change moves ${former} to ${at.file.path}`, meant };
}

export function causeOf(finding: Finding, model: Model, causes: Causes): Cause | undefined {
  const { at, rule, missingPath } = finding;
  const { base, upgrade } = causes;
  if (finding.cause) return { text: finding.cause };
  if (missingPath?.tree.origin.kind === 'checkout' && base.tree.kind(missingPath.path) !== undefined)
    return { ...renameOf(missingPath.path, model, causes), isLoss: true };
  const ofEntry = entryCause(finding, model, causes);
  if (ofEntry) return ofEntry;
  const deleted = finding.wouldBeFixedBy && [...base.deleted].find(finding.wouldBeFixedBy);
  if (deleted) return { text: `this change deletes ${deleted}`, isLoss: true };

  // A finding in a file that the change edits needs no explaining.
  if (isInChangedFile(at, base)) return undefined;
  if (upgrade && rule.dependsOnArgoVersion)
    return { text: `this change moves Argo CD from ${upgrade.from} to ${upgrade.to}` };
  return editCause(finding, causes);
}

const isInChangedFile = ({ file }: Span, { modified, added }: Base): boolean =>
  file.origin.kind === 'checkout' && (modified.has(file.path) || added.has(file.path));

const settingsOf = ({ app, node }: Source): string => JSON.stringify([app.label, toData(node)]);

const sourceSettingsIn = memoize(({ sources }: Model): ReadonlySet<string> => new Set(sources.map(settingsOf)));

/** A changed file that holds one of the finding's related lines, or one of its sources that the change edits or adds. */
function editCause({ related = [], sources }: Finding, { base, baseModel }: Causes): Cause | undefined {
  const edited = sources.filter(
    (source) => isInChangedFile(source.node, base) && !sourceSettingsIn(baseModel).has(settingsOf(source)),
  );
  const spans = [...related.filter(isPresent).map(({ at }) => at), ...edited.map(({ node }) => node)];
  const path = spans.find((span) => isInChangedFile(span, base))?.file.path;
  if (path === undefined) return undefined;
  return { text: `this change ${base.added.has(path) ? 'adds' : 'edits'} ${path}` };
}
