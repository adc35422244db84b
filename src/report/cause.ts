// What a change did to cause a finding, where that is in another file.
import type { MissingPath } from '../rules/rule.ts';
import { isWithin } from '../tree/paths.ts';
import type { Base } from '../tree/workspace-types.ts';
import type { Judged } from './judge.ts';

export interface Causes {
  readonly base: Base;
  readonly renames: ReadonlyMap<string, string>;
  /** Set when the change moves Argo CD to another version. */
  readonly upgrade?: { readonly from: string; readonly to: string };
}

export interface Cause {
  readonly text: string;
  /** Where the missing path went. */
  readonly renamedTo?: string;
  /** All of it went there, so the change itself proves the fix. */
  readonly isProven?: boolean;
}

function renameOf({ tree, path }: MissingPath, { base, renames }: Causes): Cause {
  const files =
    base.tree.kind(path) === 'directory' ? [...base.deleted].filter((file) => isWithin(file, path)) : [path];
  const places = files.flatMap((file) => {
    const [renamed, rest] = [renames.get(file), file.slice(path.length)];
    return renamed?.endsWith(rest) ? [renamed.slice(0, renamed.length - rest.length)] : [];
  });
  const count = (place: string): number => places.filter((other) => other === place).length;
  const [renamedTo] = [...new Set(places)].sort((a, b) => count(b) - count(a));
  if (!renamedTo || tree.kind(renamedTo) === undefined) return { text: `this change deletes ${path}` };
  // Files that moved into a folder which was already there would bring that folder's other files along.
  const isProven =
    count(renamedTo) === places.length && places.length * 2 > files.length && base.tree.kind(renamedTo) === undefined;
  return { text: `this change renames ${path} to ${renamedTo}`, renamedTo, isProven };
}

export function causeOf({ at, missing, related = [], sources }: Judged, causes: Causes): Cause | undefined {
  const { base, upgrade } = causes;
  if (missing?.tree.place.kind === 'checkout' && base.tree.kind(missing.path) !== undefined)
    return renameOf(missing, causes);
  const isTouched = (path: string): boolean => base.modified.has(path) || base.added.has(path);
  if (at.file.place.kind === 'checkout' && isTouched(at.file.path)) return undefined;
  if (upgrade) return { text: `this change moves Argo CD from ${upgrade.from} to ${upgrade.to}` };
  const folders = sources.flatMap(({ folder }) => (folder?.kind === 'found' ? [folder.path] : []));
  const edited = [...related.map((link) => link?.at), ...sources.map(({ node }) => node)].find(
    (spot) => spot?.file.place.kind === 'checkout' && isTouched(spot.file.path),
  );
  if (edited) return { text: `this change ${base.added.has(edited.file.path) ? 'adds' : 'edits'} ${edited.file.path}` };
  const deleted = [...base.deleted].find((path) => folders.some((folder) => isWithin(path, folder)));
  return deleted ? { text: `this change deletes ${deleted}` } : undefined;
}
