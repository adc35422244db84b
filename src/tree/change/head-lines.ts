import type { Change } from '../../common/options.ts';
import { isUnverified } from '../../common/unverified.ts';
import { listCommit } from '../git/commit-listing.ts';
import type { Head } from './base.ts';
import { isTestMerge } from './merge-base.ts';

/** Lines `start` up to `end` of the merge stand where the head has `headStart` up to `headEnd`. */
interface Hunk {
  readonly start: number;
  readonly end: number;
  readonly headStart: number;
  readonly headEnd: number;
}

const DIFF = [
  'diff',
  '--no-ext-diff',
  '--no-textconv',
  '--no-color',
  '--text',
  '--unified=0',
  '--inter-hunk-context=0',
];

/** An empty range is written as the line before it. */
function range(first: string | undefined, count = '1'): [number, number] {
  const start = Number(first) + (count === '0' ? 1 : 0);
  return [start, start + Number(count)];
}

function parseHunks(diff: string): Hunk[] {
  return [...diff.matchAll(/(?<=\n)@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/g)].map((match) => {
    const [start, end] = range(match[1], match[2]);
    const [headStart, headEnd] = range(match[3], match[4]);
    return { start, end, headStart, headEnd };
  });
}

function mapLine(hunks: readonly Hunk[], line: number): number {
  const hunk = hunks.findLast(({ start }) => start <= line);
  if (!hunk) return line;
  if (line >= hunk.end) return line - hunk.end + hunk.headEnd;
  // A line that only the base has goes to the nearest one before it.
  return Math.max(1, Math.min(hunk.headStart + line - hunk.start, hunk.headEnd - 1));
}

/** GitHub draws annotations on the pull request's own text, where lines differ if the base changed the same file. */
export async function mapToHead(
  { self, checkout, commit }: Head,
  change: Change,
  paths: readonly string[],
): Promise<((path: string, line: number) => number) | undefined> {
  const merge = await self.objects.commit(commit);
  if (!merge || !change.headCommit || !isTestMerge(merge, change)) return undefined;
  const entries = paths.length === 0 ? new Map() : await listCommit(self, change.headCommit);
  if (isUnverified(entries)) return undefined;

  const hunks = new Map<string, Hunk[]>();
  const comparing = [...new Set(paths)].map(async (path) => {
    const merged = checkout.entry(path);
    const own = entries.get(path);
    if (merged?.kind !== 'file' || own?.kind !== 'file' || !merged.id || merged.id === own.id) return;
    const blobs = await Promise.all([self.objects.blob(merged.id), self.objects.blob(own.id)]);
    if (blobs.some(isUnverified)) return;
    const { stdout } = await self.objects.run([...DIFF, merged.id, own.id]);
    hunks.set(path, parseHunks(stdout.toString('latin1')));
  });
  await Promise.all(comparing);
  return (path, line) => mapLine(hunks.get(path) ?? [], line);
}
