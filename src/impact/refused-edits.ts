// The edits of an object that the API server refuses when an app applies it over the old one.

import { roleOf } from '../argocd/sync/hooks.ts';
import { syncOptionsOfApp, syncOptionsOfObject } from '../argocd/sync/options.ts';
import { type ImmutableEdit, immutableEdits } from '../kube/immutable.ts';
import { get } from '../yaml/node.ts';
import type { DeployedObject } from './deployed.ts';

export function refusedEdits(before: DeployedObject, after: DeployedObject): ImmutableEdit[] {
  const [old, next] = [before.object.body(), after.object.body()];
  // A name with a new hash is a new object.
  if (!old || !next || before.object.id.name !== after.object.id.name || after.object.isPartial) return [];
  const options = [syncOptionsOfObject(next), syncOptionsOfApp(after.source.app)];
  const isForced = options.some(({ values, unknown }) => unknown || values.includes('Force=true'));
  const isRecreated = isForced || roleOf(next) !== 'resource' || get(old, 'spec', 'ttlSecondsAfterFinished');
  return isRecreated ? [] : immutableEdits(after.object.id, old, next);
}
