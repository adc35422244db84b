// The edits of an object that the API server refuses when an app applies it over the old one.

import { roleOf } from '../argocd/sync/hooks.ts';
import { syncOptionsOfObject } from '../argocd/sync/options.ts';
import { type ImmutableEdit, immutableEdits } from '../kube/immutable.ts';
import { get } from '../yaml/node.ts';
import type { DeployedObject } from './deployed.ts';

export function refusedEdits(before: DeployedObject, after: DeployedObject): ImmutableEdit[] {
  const [old, next] = [before.object.body(), after.object.body()];
  // A name with a new hash is a new object.
  if (!old || !next || before.object.id.name !== after.object.id.name || after.object.isPartial) return [];
  // Argo CD reads this option on the object and on its live copy, and never on the app.
  const options = [old, next].map(syncOptionsOfObject);
  const isForced = options.some(({ values, unknown }) => unknown || values.includes('Force=true'));
  const isRecreated = isForced || roleOf(next) !== 'resource' || get(old, 'spec', 'ttlSecondsAfterFinished');
  return isRecreated ? [] : immutableEdits(after.object.id, old, next);
}
