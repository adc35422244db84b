// Every finding must sit on a line of this repository.
import type { Span } from '../common/file.ts';
import type { Model } from '../load/model.ts';
import type { Diagnostic } from '../rules/rule.ts';
import { positionOf } from '../yaml/position.ts';

export function isHere({ file: { origin } }: Span, { defaultBranch }: Model): boolean {
  return origin.kind === 'checkout' || origin === defaultBranch?.tree.origin;
}

export const branchOf = ({ file }: Span, { defaultBranch }: Model): { branch?: string } =>
  defaultBranch && file.origin === defaultBranch.tree.origin ? { branch: defaultBranch.name } : {};

type Located = Pick<Diagnostic, 'at' | 'referencedFrom' | 'sources' | 'apps'>;

/** Where to show something: in place, or once on each line here that leads to it. */
export function placesOf<T extends Located>(item: T, model: Model): T[] {
  if (isHere(item.at, model)) return [item];
  if (item.referencedFrom && isHere(item.referencedFrom, model)) return [{ ...item, at: item.referencedFrom }];
  const doorIn = (spans: readonly (Span | undefined)[]): Span | undefined =>
    spans.find((span) => span && isHere(span, model));
  const doors = [
    ...(item.sources ?? []).map((source) => ({
      at: doorIn([source.path, source.repoURL, source.app.referencedFrom, source.app.at]),
      sources: [source],
      apps: [],
    })),
    ...(item.apps ?? []).map((app) => ({ at: doorIn([app.referencedFrom, app.at]), sources: [], apps: [app] })),
  ];
  return doors.flatMap(({ at, ...blame }) => (at ? [{ ...item, ...blame, at }] : []));
}

/** Names a span in another tree, without quoting it. */
export function describeElsewhere(at: Span): string {
  const { file, line } = positionOf(at);
  const { kind, commit = '' } = at.file.origin;
  return `${file}:${line} at ${commit.slice(0, 7)}${kind === 'foreign' ? ' of the other repository' : ''}`;
}
