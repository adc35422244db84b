import { defineRule } from '../rule.ts';
import { absentKeys } from './reference-missing/absent-keys.ts';
import { removedObjects } from './reference-missing/removed.ts';

export const resourceReferenceMissing = defineRule({
  id: 'resource/reference-missing',
  severity: 'warning',
  summary: 'What a pod needs should still be deployed.',
  details:
    'Operators and people make many of these objects, so only two cases are reported: a key that is not in the ConfigMap or Secret which the same app or build renders, and a ConfigMap, Secret, claim or ServiceAccount that a change removes from every app.',
  needsChange: true,
  checksObjects: true,
  *check(model) {
    // A plugin sidecar that lacks its plugin.yaml has a rule of its own.
    const sidecars = model.installs.flatMap((install) => install.sidecars ?? []);
    const ofSidecars = new Set(sidecars.flatMap(({ faults }) => faults.map(({ at }) => at)));
    for (const diagnostic of absentKeys(model)) if (!ofSidecars.has(diagnostic.at)) yield diagnostic;
    if (model.base) yield* removedObjects(model, model.base);
  },
});
