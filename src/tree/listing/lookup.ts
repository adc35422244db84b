import { LIMITS } from '../../common/limits.ts';
import { dirName, isWithin, joinPath, relativePath } from '../paths.ts';
import type { Lookup } from '../tree.ts';
import type { GitTree } from './entry.ts';

type Listed = Pick<GitTree, 'kind' | 'links' | 'entry'>;

/** A name that its folder does not list is missing only if that folder, and each above it, could be listed. */
function notListed(tree: Listed, path: string): Lookup {
  let folder = path;
  do {
    folder = dirName(folder);
    if (tree.entry(folder)?.why) return { kind: 'submodule', path: folder, rest: relativePath(folder, path) };
  } while (folder !== '');
  return { kind: 'missing' };
}

/** Cleans a path and follows its links within the listing alone, so that none can lead to anything outside it. */
export function lookUp(tree: Listed, path: string): Lookup {
  if (path.startsWith('/')) return { kind: 'outside' };
  // A path that is listed is clean already, as most are.
  const direct = tree.kind(path);
  if (direct === 'file' || direct === 'directory') return { kind: direct, path };

  const ahead = joinPath('', path).split('/').reverse();
  let reached = '';
  let hops = 0;
  for (let name = ahead.pop(); name !== undefined; name = ahead.pop()) {
    if (name === '' || name === '.') continue;
    if (name === '..') {
      if (reached === '') return { kind: 'outside' };
      reached = dirName(reached);
      continue;
    }
    const next = joinPath(reached, name);
    const kind = tree.kind(next);
    if (kind === undefined) return notListed(tree, next);
    if (kind === 'file') return ahead.length === 0 ? { kind, path: next } : { kind: 'missing' };
    if (kind === 'symlink') {
      const target = tree.links.get(next) ?? '';
      if (target.startsWith('/')) return { kind: 'outside' };
      if (++hops > LIMITS.symlinkHops) return { kind: 'loop' };
      ahead.push(...target.split('/').reverse());
      continue;
    }
    if (kind === 'submodule') {
      const rest = joinPath('', ahead.toReversed().join('/'));
      if (isWithin(rest, '')) return { kind, path: next, rest };
      ahead.splice(0, ahead.length, ...rest.split('/').reverse());
    }
    reached = next;
  }
  return { kind: 'directory', path: reached };
}
