import { defineRule } from '../rule.ts';
import { setFaults } from '../shared/sets.ts';

export const appsetDuplicateName = defineRule({
  id: 'appset/duplicate-name',
  severity: 'error',
  summary: 'An ApplicationSet must not generate one name twice.',
  details:
    'Argo CD creates only one of the apps, and marks the set as failing. It is a warning where one of the rows may not exist, and where the name is the same for every cluster, pull request or repository that a generator may find.',
  check: (model) => setFaults(model, 'duplicate'),
});
