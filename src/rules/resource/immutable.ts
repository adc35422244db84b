import { changedAppsOf } from '../../impact/app-change.ts';
import { handoversOf } from '../../impact/handovers.ts';
import { refusedEdits } from '../../impact/refused-edits.ts';
import { clusterOf } from '../../load/destinations.ts';
import { defineRule } from '../rule.ts';
import { nameOfObject, placesOf } from '../shared/places.ts';

export const resourceImmutable = defineRule({
  id: 'resource/immutable',
  severity: 'warning',
  summary: 'A change should not edit a field that Kubernetes refuses to update.',
  details:
    "Such fields are a workload's selector, a StatefulSet's claim templates, a Job's template, a claim's class and access modes, and more; nor can a claim shrink. It is a warning because the base may never have been synced. It is silent for a hook, a Job with a TTL, and an object with the option `Force=true`.",
  needsChange: true,
  *check(model) {
    const { base } = model;
    if (!base) return;
    const onSameCluster = changedAppsOf(model).filter(
      ({ before, after }) => before && after && clusterOf(before, base) === clusterOf(after, model),
    );
    for (const { before, after } of [...onSameCluster.flatMap(({ objects }) => objects), ...handoversOf(model)]) {
      if (!before || !after) continue;
      for (const { field, at } of refusedEdits(before, after)) {
        const problem = field.endsWith('.storage') ? 'cannot be made smaller' : 'cannot be updated';
        for (const place of placesOf(at, [after.source])) {
          yield {
            ...place,
            message: `${field} of ${nameOfObject(after.object)} ${problem}, and this change edits it`,
            help: 'Give the object a new name, or delete it before the sync. With Force=true,Replace=true in its sync-options annotation, Argo CD deletes it itself. Kubernetes would report: field is immutable',
            fingerprint: `${after.object.id.kind} ${after.stem} ${field}`,
          };
        }
      }
    }
  },
});
