import { didYouMean, nearest } from '../../common/suggest.ts';
import { defineRule } from '../rule.ts';

export const configUnusedSuppression = defineRule({
  id: 'config/unused-suppression',
  severity: 'notice',
  summary: 'A suppression that hides nothing should be removed.',
  details: 'It would hide the next real fault on its line. One on a line that could not be checked is left alone.',
  check: () => [],
  *checkUnusedSuppressions(unused, ruleIds) {
    for (const { at, rules } of unused) {
      const unknown = rules.find((rule) => !rule.endsWith('/*') && !ruleIds.includes(rule));
      const guess = unknown && nearest(unknown, ruleIds);
      yield {
        at,
        message: unknown
          ? `"${unknown}" is not a rule, so this suppression hides nothing`
          : 'this suppression hides nothing',
        help: didYouMean(guess) || 'Remove it.',
        fingerprint: JSON.stringify(rules),
      };
    }
  },
});
