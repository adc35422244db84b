// The apps that loading could not see, or not place on a line of this repository.

import type { App } from '../argocd/application.ts';
import type { Unverified, UnverifiedReason } from '../common/unverified.ts';
import type { Entry } from '../kustomize/kustomization.ts';
import { isAppGap } from '../render/output.ts';
import { textOfFile } from '../yaml/read.ts';
import type { Producer } from './producer.ts';
import type { KustomizationUse } from './uses.ts';

export const unverifiedInSets = ({ sets, referencedFrom }: Producer): Unverified[] =>
  sets.flatMap(({ unverified }) => unverified).map(({ at, why }) => ({ at, why, referencedFrom }));

export function unrenderedAppsOf({ input, output, referencedFrom }: Producer): Unverified[] {
  // Only a chart tells apps apart among its gaps, and the others compute theirs on first use.
  if (input.kind === 'file' || input.kind === 'build') return [];
  return output.gaps.filter(isAppGap).map(({ at, why }) => ({ at, why, referencedFrom }));
}

/** The remote bases that hold apps whose findings would have no line here to sit on. */
export function appsInRemoteBases(apps: readonly App[], uses: readonly KustomizationUse[]): Unverified[] {
  const unplaced = apps.filter(({ at, referencedFrom }) => !referencedFrom && at.file.origin.kind !== 'checkout');
  if (unplaced.length === 0) return [];
  const files = new Set(unplaced.map(({ at }) => at.file));
  const holdsSuchApps = ({ target }: Entry): boolean => target.kind === 'file' && files.has(textOfFile(target.file));
  const why: UnverifiedReason = {
    reason: 'remote-file',
    message: 'the Applications in this base are checked only where this repository patches them',
  };
  return uses.flatMap(({ referencedFrom, kustomization }) =>
    referencedFrom && kustomization.entries.some(holdsSuchApps) ? [{ at: referencedFrom, why }] : [],
  );
}

/** It concerns every app, so it is said once, on the first that is written here. */
export function unsettledIn(producers: readonly Producer[], why: UnverifiedReason | undefined): Unverified[] {
  const declarations = why ? producers.flatMap((producer) => producer.declarations) : [];
  const first = declarations.find(({ at, kind }) => kind !== 'AppProject' && at.file.origin.kind === 'checkout');
  return why && first ? [{ at: first.at, why }] : [];
}
