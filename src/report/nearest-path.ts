// What a missing path probably meant, at a cost that does not grow with the size of the tree.

import { groupBy } from '../common/collections.ts';
import { cached, memoize } from '../common/memo.ts';
import { nearest } from '../common/suggest.ts';
import type { MissingPath } from '../rules/rule.ts';
import { baseName, joinPath } from '../tree/paths.ts';
import type { Tree } from '../tree/tree.ts';

const WINDOW = 40;
const reverse = (text: string): string => [...text].reverse().join('');

/** A folder's names, sorted by their start and by their end: a typo leaves one of the two intact. */
const orders = new WeakMap<Tree, Map<string, string[][][]>>();

function neighbours(tree: Tree, folder: string, wanted: string): readonly string[] {
  const names = tree.children(folder);
  if (names.length <= WINDOW * 4) return names;
  const keys = [(name: string) => name.toLowerCase(), (name: string) => reverse(name.toLowerCase())];
  const sorted = cached(
    cached(orders, tree, () => new Map()),
    folder,
    () => keys.map((key) => names.map((name) => [key(name), name]).sort(([a = ''], [b = '']) => (a < b ? -1 : 1))),
  );
  return sorted.flatMap((pairs, index) => {
    const key = keys[index]?.(wanted) ?? '';
    let [low, high] = [0, pairs.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((pairs[middle]?.[0] ?? '') < key) low = middle + 1;
      else high = middle;
    }
    return pairs.slice(Math.max(0, low - WINDOW), low + WINDOW).map(([, name = '']) => name);
  });
}

const byBaseName = memoize((tree: Tree) => groupBy([...tree.directories, ...tree.files], baseName));

const stemOf = (name: string): string => name.replace(/\.\w+$/, '');

export function nearestPath({ tree, path, wants }: Omit<MissingPath, 'spell'>): string | undefined {
  const fits = (candidate: string, kind: string): boolean => {
    const found = tree.lookup(candidate).kind;
    return kind === 'either' ? found === 'file' || found === 'directory' : found === kind;
  };
  const segments = path.split('/');
  const corrected = segments.reduce<string | undefined>((folder, segment, index) => {
    const found = folder === undefined ? undefined : tree.lookup(folder);
    if (found?.kind !== 'directory' || folder === undefined) return undefined;
    const kind = index === segments.length - 1 ? wants : 'directory';
    if (fits(joinPath(folder, segment), kind)) return joinPath(folder, segment);
    const names = neighbours(tree, found.path, segment).filter(
      (name) => !/^kustomization\./.test(name) && fits(joinPath(folder, name), kind),
    );
    // A shared extension says nothing about how alike two names are.
    const stem = names.map(stemOf).includes(stemOf(segment))
      ? stemOf(segment)
      : nearest(stemOf(segment), names.map(stemOf));
    const name = names.find((candidate) => stemOf(candidate) === stem);
    return name && joinPath(folder, name);
  }, '');
  if (corrected !== undefined && corrected !== path) return corrected;

  // It may have moved: take the one path that ends as this one does.
  let candidates = (byBaseName(tree).get(baseName(path)) ?? [])
    .slice(0, 200)
    .filter((candidate) => candidate !== path && fits(candidate, wants));
  if (/^(base|overlays?|prod\w*|dev\w*|stag\w*|values\.ya?ml)$/.test(baseName(path)) || wants !== 'directory') {
    candidates = candidates.filter((candidate) => `/${candidate}`.endsWith(`/${segments.slice(-2).join('/')}`));
  }
  for (let count = 2; candidates.length > 1 && count <= segments.length; count++) {
    candidates = candidates.filter((candidate) => `/${candidate}`.endsWith(`/${segments.slice(-count).join('/')}`));
  }
  return candidates.length === 1 ? candidates[0] : undefined;
}
