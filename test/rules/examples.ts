import { describe, expect, test } from 'vitest';
import { caseOf, EXAMPLES } from '../../scripts/rule-examples/index.mjs';
import { RULES } from '../../src/rules/index.ts';
import { parseCase } from '../support/case-file.ts';
import { lintCase } from '../support/cases.ts';

/** Runs both sides of each example in docs/rules.md that needs this program, or none. */
export function describeExamples(needs?: 'helm' | 'jsonnet'): void {
  for (const { id, severity } of RULES.filter(({ id }) => EXAMPLES[id]?.needs === needs)) {
    const findingsOn = async (side: string) => (await lintCase(parseCase(caseOf(EXAMPLES[id], side)))).findings;
    describe(id, () => {
      test('the failing example gives this rule alone', async () => {
        expect(await findingsOn('failing')).toMatchObject([{ rule: id, severity }]);
      });
      test('the passing example gives no finding', async () => {
        expect(await findingsOn('passing')).toEqual([]);
      });
    });
  }
}
