import { createHash } from 'node:crypto';
import { groupBy } from '../../common/collections.ts';
import type { TreeFile } from '../../common/file.ts';
import { cached, memoize } from '../../common/memo.ts';
import { isUnverified } from '../../common/unverified.ts';
import { readYaml } from '../../yaml/read.ts';
import { baseName } from '../paths.ts';
import type { Tree } from '../tree.ts';
import type { Renames } from '../workspace-types.ts';

export const formerPaths = memoize((renames: Renames) => new Map([...renames].map(([from, to]) => [to, from])));

interface Side {
  readonly tree: Tree;
  readonly paths: ReadonlySet<string>;
}

interface Candidate extends TreeFile {
  readonly segments: readonly string[];
  readonly digest: string;
}

/** Git's own threshold. */
const MIN_SIMILARITY = 0.5;
/** Similar content is looked for only while it is cheap. */
const MAX_PAIRS = 40_000;
const MAX_SIMILAR_BYTES = 256 * 1024;
const MAX_TAIL = 8;

async function candidates({ tree, paths }: Side): Promise<Set<Candidate>> {
  const files = await Promise.all([...paths].sort().map((path) => tree.read(path)));
  const found = new Set<Candidate>();
  for (const file of files) {
    if (isUnverified(file)) continue;
    const { path, origin, bytes } = file;
    found.add({
      path,
      origin,
      bytes,
      segments: path.split('/'),
      digest: createHash('sha256').update(bytes).digest('base64'),
    });
  }
  return found;
}

/** Each distinct line, with the number of bytes that it accounts for. */
function lineWeights({ bytes }: Candidate): Map<string, number> {
  const weights = new Map<string, number>();
  for (const line of bytes.toString('latin1').match(/[^\n]*\n|[^\n]+/g) ?? []) {
    const text = line.trimEnd();
    weights.set(text, (weights.get(text) ?? 0) + line.length);
  }
  return weights;
}

function sharedTail(a: Candidate, b: Candidate): number {
  let count = 0;
  while (count < a.segments.length && a.segments.at(-1 - count) === b.segments.at(-1 - count)) count++;
  return count;
}

/** Pairs that share enough of their lines, the best first. */
function similarPairs(gone: readonly Candidate[], come: readonly Candidate[]): [Candidate, Candidate][] {
  const weights = new Map<Candidate, Map<string, number>>();
  const weightsOf = (file: Candidate) => cached(weights, file, () => lineWeights(file));
  const scored: { pair: [Candidate, Candidate]; score: number }[] = [];
  for (const from of gone) {
    for (const to of come) {
      const larger = Math.max(from.bytes.length, to.bytes.length);
      if (larger > MAX_SIMILAR_BYTES || Math.min(from.bytes.length, to.bytes.length) <= larger * MIN_SIMILARITY)
        continue;
      const other = weightsOf(to);
      let shared = 0;
      for (const [line, weight] of weightsOf(from)) shared += Math.min(weight, other.get(line) ?? 0);
      // Manifests look much alike, so a name that stayed the same counts too.
      const score = shared / larger + sharedTail(from, to) / 10;
      if (shared >= larger * MIN_SIMILARITY) scored.push({ pair: [from, to], score });
    }
  }
  return scored.sort((a, b) => b.score - a.score).map(({ pair }) => pair);
}

/** The kinds and names of a file's objects. Empty if it has none. */
const objectsIn = (file: TreeFile): string =>
  readYaml(file)
    .documents.flatMap(({ id: { kind, name } }) => (kind && name ? [`${kind} ${name}`] : []))
    .sort()
    .join('\n');

const isSameThing = (from: Candidate, to: Candidate): boolean =>
  from.digest === to.digest || (objectsIn(from) !== '' && objectsIn(from) === objectsIn(to));

/** Compares contents rather than asking git, which cannot see a file that was never added. */
export async function findRenames(before: Side, after: Side): Promise<Renames> {
  const renames = new Map<string, string>();
  const proven = new Set<string>();
  if (before.paths.size === 0 || after.paths.size === 0) return Object.assign(renames, { proven });
  const [gone, come] = await Promise.all([candidates(before), candidates(after)]);
  const pair = (from: Candidate, to: Candidate | undefined) => {
    if (!to || !gone.has(from) || !come.delete(to)) return;
    gone.delete(from);
    renames.set(from.path, to.path);
    if (isSameThing(from, to)) proven.add(from.path);
  };

  // Among identical files, those whose paths end alike belong together.
  for (let tail = MAX_TAIL; tail >= 0; tail--) {
    const keyOf = ({ digest, segments }: Candidate) => [digest, ...(tail ? segments.slice(-tail) : [])].join('/');
    const groups = groupBy([...come].reverse(), keyOf);
    for (const from of gone) if (tail > 0 || from.bytes.length > 0) pair(from, groups.get(keyOf(from))?.pop());
  }

  const keyOf = gone.size * come.size <= MAX_PAIRS ? () => '' : ({ path }: Candidate) => baseName(path);
  const targets = groupBy(come, keyOf);
  let budget = MAX_PAIRS;
  for (const [key, sources] of groupBy(gone, keyOf)) {
    const group = targets.get(key) ?? [];
    if (sources.length * group.length > budget) continue;
    budget -= sources.length * group.length;
    for (const [from, to] of similarPairs(sources, group)) pair(from, to);
  }
  return Object.assign(renames, { proven });
}
