import { defineRule } from '../rule.ts';

export const configUnusedSuppression = defineRule({
  id: 'config/unused-suppression',
  severity: 'notice',
  summary: 'A suppression that hides nothing should be removed.',
  details: 'It would hide the next real fault on its line. One on a line that could not be checked is left alone.',
  // It is about the other rules' findings, so the report raises it once they are known.
  check: () => [],
});
