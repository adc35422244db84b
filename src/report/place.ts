// Every finding must sit on a line of this repository.
import type { Spot } from '../common/file.ts';
import type { Model } from '../load/model.ts';
import type { Draft } from '../rules/rule.ts';
import { positionOf } from '../yaml/position.ts';

export function isHere({ file: { place } }: Spot, { defaultBranch }: Model): boolean {
  return place.kind === 'checkout' || place === defaultBranch?.tree.place;
}

export const branchOf = ({ file }: Spot, { defaultBranch }: Model): { branch?: string } =>
  defaultBranch && file.place === defaultBranch.tree.place ? { branch: defaultBranch.name } : {};

type Located = Pick<Draft, 'at' | 'via' | 'sources' | 'apps'>;

/** Where to show something: in place, or once on each line here that leads to it. */
export function placesOf<T extends Located>(item: T, model: Model): T[] {
  if (isHere(item.at, model)) return [item];
  if (item.via && isHere(item.via, model)) return [{ ...item, at: item.via }];
  const doorIn = (spots: readonly (Spot | undefined)[]): Spot | undefined =>
    spots.find((spot) => spot && isHere(spot, model));
  const doors = [
    ...(item.sources ?? []).map((source) => ({
      at: doorIn([source.path, source.repoURL, source.app.via, source.app.at]),
      sources: [source],
      apps: [],
    })),
    ...(item.apps ?? []).map((app) => ({ at: doorIn([app.via, app.at]), sources: [], apps: [app] })),
  ];
  return doors.flatMap(({ at, ...blame }) => (at ? [{ ...item, ...blame, at }] : []));
}

/** Names a spot in another tree, without quoting it. */
export function describeElsewhere(at: Spot): string {
  const { file, line } = positionOf(at);
  const { kind, commit = '' } = at.file.place;
  return `${file}:${line} at ${commit.slice(0, 7)}${kind === 'foreign' ? ' of the other repository' : ''}`;
}
