// Every finding must sit on a line of this repository, even if the fault is in another tree.
import type { Span } from '../common/file.ts';
import type { Model } from '../load/model.ts';
import { describeDownloaded, positionOf } from '../yaml/position.ts';
import type { Blame } from './finding.ts';

export function isHere({ file: { origin } }: Span, { defaultBranch }: Model): boolean {
  return origin.kind === 'checkout' || origin === defaultBranch?.tree.origin;
}

export const branchOf = ({ file }: Span, { defaultBranch }: Model): { branch?: string } =>
  defaultBranch && file.origin === defaultBranch.tree.origin ? { branch: defaultBranch.name } : {};

/** Where to show something: in place, or else once on each line of this repository that leads to it. */
export function placementsOf(blame: Blame, model: Model): Blame[] {
  const { at, referencedFrom, sources = [], apps = [] } = blame;
  if (isHere(at, model)) return [blame];
  if (referencedFrom && isHere(referencedFrom, model)) return [{ ...blame, at: referencedFrom }];

  const firstHere = (...spans: (Span | undefined)[]): Span | undefined =>
    spans.find((span) => span && isHere(span, model));
  const placements: Blame[] = [];
  for (const source of sources) {
    const line = firstHere(source.chart, source.path, source.repoURL, source.app.referencedFrom, source.app.at);
    if (line) placements.push({ ...blame, at: line, sources: [source], apps: [] });
  }
  for (const app of apps) {
    const line = firstHere(app.referencedFrom, app.at);
    if (line) placements.push({ ...blame, at: line, sources: [], apps: [app] });
  }
  return placements;
}

/** Names a span in another tree, without quoting it. */
export function describeElsewhere(at: Span): string {
  const { file, line } = positionOf(at);
  const { kind, commit = '', download } = at.file.origin;
  if (download) return describeDownloaded(at);
  return `${file}:${line} at ${commit.slice(0, 7)}${kind === 'foreign' ? ' of the other repository' : ''}`;
}
