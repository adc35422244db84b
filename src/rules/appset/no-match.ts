import { defineRule } from '../rule.ts';
import { setFaults } from '../shared/sets.ts';

export const appsetNoMatch = defineRule({
  id: 'appset/no-match',
  severity: 'warning',
  summary: 'A git generator should match something, and so should each of its entries that names one path.',
  details:
    'No rows is a success to Argo CD, which then deletes the apps that the generator made before. Patterns start at the root, with no slash at either end.',
  check: (model) => setFaults(model, 'unmatched'),
});
