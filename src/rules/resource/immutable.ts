import type { App } from '../../argocd/application.ts';
import { roleOf } from '../../argocd/sync/hooks.ts';
import { syncOptionsOfApp, syncOptionsOfObject } from '../../argocd/sync/options.ts';
import { changedAppsOf } from '../../impact/app-change.ts';
import { immutableEdits } from '../../kube/immutable.ts';
import { clusterOf } from '../../load/destinations.ts';
import { get, type Node } from '../../yaml/node.ts';
import { defineRule } from '../rule.ts';
import { nameOfObject, placesOf } from '../shared/places.ts';

/** Whether the old object is gone by the time that the new one is applied. */
function isMadeAnew(before: Node, after: Node, app: App): boolean {
  const options = [syncOptionsOfObject(after), syncOptionsOfApp(app)];
  const isForced = options.some(({ values, unknown }) => unknown || values.includes('Force=true'));
  return isForced || roleOf(after) !== 'resource' || get(before, 'spec', 'ttlSecondsAfterFinished') !== undefined;
}

export const resourceImmutable = defineRule({
  id: 'resource/immutable',
  severity: 'warning',
  summary: 'A change should not edit a field that Kubernetes refuses to update.',
  details:
    "Such fields are a workload's selector, a StatefulSet's claim templates, a Job's template, a claim's class and access modes, and more; nor can a claim shrink. It is a warning because the base may never have been synced. It is silent for a hook, a Job with a TTL, and `Force=true`.",
  needsChange: true,
  *check(model) {
    const { base } = model;
    for (const { before: oldApp, after: app, objects } of base ? changedAppsOf(model) : []) {
      if (!base || !oldApp || !app || clusterOf(oldApp, base) !== clusterOf(app, model)) continue;
      for (const { before, after } of objects) {
        const [old, next] = [before?.object.body(), after?.object.body()];
        // A name with a new hash is a new object.
        if (!after || !old || !next || before?.object.id.name !== after.object.id.name) continue;
        if (after.object.isPartial || isMadeAnew(old, next, app)) continue;
        for (const { field, at } of immutableEdits(after.object.id, old, next)) {
          const problem = field.endsWith('.storage') ? 'cannot be made smaller' : 'cannot be updated';
          for (const place of placesOf(at, [after.source])) {
            yield {
              ...place,
              message: `${field} of ${nameOfObject(after.object)} ${problem}, and this change edits it`,
              help: 'Give the object a new name, or delete it before the sync. With the sync options Force=true and Replace=true, Argo CD deletes it itself. Kubernetes would report: field is immutable',
              fingerprint: `${after.object.id.kind} ${after.stem} ${field}`,
            };
          }
        }
      }
    }
  },
});
