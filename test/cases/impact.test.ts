import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parseCase } from '../support/case-file.ts';
import { describeCases, lintCase } from '../support/cases.ts';

describeCases(new URL('impact', import.meta.url));

test('an entry of argocd-apps keeps its finalizer without helm', async () => {
  const text = readFileSync(new URL('impact/argocd-apps-entries-removed.case', import.meta.url), 'utf8');
  const { impact } = await lintCase(parseCase(text));
  const removed = impact?.filter(({ change }) => change === 'removed');
  expect(removed?.map(({ app, hasFinalizer }) => [app, hasFinalizer])).toEqual([
    ['shop', true],
    ['wiki', false],
  ]);
});
