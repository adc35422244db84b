// What a missing path probably meant, at a cost that does not grow with the size of the tree.

import { groupBy, partitionPoint } from '../common/collections.ts';
import { cached, memoize } from '../common/memo.ts';
import { nearest } from '../common/suggest.ts';
import type { MissingPath } from '../rules/diagnostic.ts';
import { baseName, dirName, isWithin, joinPath } from '../tree/paths.ts';
import type { Tree } from '../tree/tree.ts';

type Wanted = Omit<MissingPath, 'spell'>;

export function nearestPath(wanted: Wanted): string | undefined {
  const corrected = withTyposCorrected(wanted);
  return corrected !== undefined && corrected !== wanted.path ? corrected : whereItMoved(wanted);
}

function fits(tree: Tree, path: string, wants: Wanted['wants']): boolean {
  const { kind } = tree.lookup(path);
  return wants === 'either' ? kind === 'file' || kind === 'directory' : kind === wants;
}

/** Walks down the path, and takes the nearest name for each segment that is not there. */
function withTyposCorrected({ tree, path, wants }: Wanted): string | undefined {
  const segments = path.split('/');
  let corrected = '';
  for (const [index, segment] of segments.entries()) {
    const name = nearestChild(tree, corrected, segment, index === segments.length - 1 ? wants : 'directory');
    if (name === undefined) return undefined;
    corrected = joinPath(corrected, name);
  }
  return corrected;
}

const stemOf = (name: string): string => name.replace(/\.\w+$/, '');

/** `cluster-2` is no typo of `cluster-3`, but its neighbour. */
const isAnotherNumber = (name: string, wanted: string): boolean =>
  name !== wanted && name.replace(/\d+/g, '0') === wanted.replace(/\d+/g, '0');

function nearestChild(tree: Tree, folder: string, wanted: string, wants: Wanted['wants']): string | undefined {
  const found = tree.lookup(folder);
  if (found.kind !== 'directory') return undefined;
  const isFitting = (name: string): boolean => fits(tree, joinPath(folder, name), wants);
  if (isFitting(wanted)) return wanted;
  const names = neighbours(tree, found.path, wanted).filter(
    (name) => !name.startsWith('kustomization.') && !isAnotherNumber(name, wanted) && isFitting(name),
  );
  // A shared extension says nothing about how alike two names are.
  const stems = names.map(stemOf);
  const stem = stems.includes(stemOf(wanted)) ? stemOf(wanted) : nearest(stemOf(wanted), stems);
  return names.find((name) => stemOf(name) === stem);
}

/** How many names are tried on each side of where the wanted one would sort. */
const WINDOW = 40;

/** A typo leaves the start or the end of a name intact, so a large folder is sorted both ways. */
const SORT_KEYS = [
  (name: string): string => name.toLowerCase(),
  (name: string): string => [...name.toLowerCase()].reverse().join(''),
];

type SortedNames = readonly { readonly key: string; readonly name: string }[];

const sortedFolders = memoize((_: Tree) => new Map<string, SortedNames[]>());

/** The names in a folder that are worth comparing with the wanted one. */
function neighbours(tree: Tree, folder: string, wanted: string): readonly string[] {
  const names = tree.children(folder);
  if (names.length <= WINDOW * 4) return names;
  const orders = cached(sortedFolders(tree), folder, () =>
    SORT_KEYS.map((keyOf) =>
      names.map((name) => ({ key: keyOf(name), name })).sort((a, b) => (a.key < b.key ? -1 : 1)),
    ),
  );
  return SORT_KEYS.flatMap((keyOf, index) => namesAround(orders[index] ?? [], keyOf(wanted)));
}

function namesAround(sorted: SortedNames, key: string): string[] {
  const position = partitionPoint(sorted, (entry) => entry.key < key);
  return sorted.slice(Math.max(0, position - WINDOW), position + WINDOW).map(({ name }) => name);
}

const byBaseName = memoize((tree: Tree) => groupBy([...tree.directories, ...tree.files], baseName));

const MOST_NAMESAKES = 200;
/** Names that every app has, so that one found elsewhere says nothing. */
const COMMON_NAME = /^(base|overlays?|prod\w*|dev\w*|stag\w*|patches|components|values\.ya?ml)$/;

/** The one other path that ends as this one does. */
function whereItMoved({ tree, path, wants }: Wanted): string | undefined {
  const segments = path.split('/');
  const sharesLast =
    (count: number) =>
    (candidate: string): boolean =>
      `/${candidate}`.endsWith(`/${segments.slice(-count).join('/')}`);
  const namesakes = (byBaseName(tree).get(baseName(path)) ?? []).slice(0, MOST_NAMESAKES);
  let candidates = namesakes.filter((candidate) => candidate !== path && fits(tree, candidate, wants));
  const needsParentToo = wants !== 'directory' || COMMON_NAME.test(baseName(path));
  if (needsParentToo) candidates = candidates.filter(sharesLast(2));
  for (let count = 2; candidates.length > 1 && count <= segments.length; count++)
    candidates = candidates.filter(sharesLast(count));
  const [only] = candidates;
  return only !== undefined && candidates.length === 1 && !isCounterpart(tree, path, only) ? only : undefined;
}

/**
 * Whether it is the same place in another app: apps/api/overlays/prod/patch.yaml for apps/web/overlays/prod/patch.yaml.
 * The two then differ in a folder that is there for both, or end alike only in names that every app has.
 */
function isCounterpart(tree: Tree, wanted: string, candidate: string): boolean {
  let [own, other] = [wanted, candidate];
  const shared: string[] = [];
  for (; own !== '' && baseName(own) === baseName(other); [own, other] = [dirName(own), dirName(other)])
    shared.push(baseName(own));
  // A folder too many, or one too few.
  if (isWithin(own, other) || isWithin(other, own)) return false;
  const hasOwnParent = shared.length > 1 && tree.kind(dirName(wanted)) === 'directory';
  return hasOwnParent || shared.every((name) => COMMON_NAME.test(name) || /\.\w+$/.test(name));
}
