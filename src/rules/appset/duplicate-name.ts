import { defineRule } from '../rule.ts';
import { setFaults } from '../shared/sets.ts';

export const appsetDuplicateName = defineRule({
  id: 'appset/duplicate-name',
  severity: 'error',
  summary: 'An ApplicationSet must not generate one name twice.',
  details: 'Argo CD creates only one of the apps, and marks the set as failing.',
  check: (model) => setFaults(model, 'duplicate'),
});
