import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { EXAMPLES } from '../../scripts/rule-examples/index.mjs';
import { rulesPage } from '../../scripts/rules-page.mjs';
import { RULES } from '../../src/rules/index.ts';

const IDS = RULES.map(({ id }) => id);

const linksIn = (page: string) =>
  [...page.matchAll(/\[([^\]]+)\]\((?:rules\.md)?#([^)]+)\)/g)].map(([, id, anchor]) => ({ id, anchor }));

/** GitHub drops the punctuation of a heading, but for hyphens. */
const headingsIn = (page: string) =>
  [...page.matchAll(/^### (.+)$/gm)].map(([, id]) => ({ id, anchor: id.replace(/[^\w -]/g, '') }));

test('the examples are those of the rules', () => {
  expect(Object.keys(EXAMPLES).sort()).toEqual(IDS.toSorted());
});

test('the table of rules links to a section for each', () => {
  const page = rulesPage(RULES);
  expect(headingsIn(page).map(({ id }) => id)).toEqual(IDS);
  expect(linksIn(page)).toEqual(headingsIn(page));
});

test('each message in docs/errors.md leads to rules that exist', () => {
  const page = readFileSync(new URL('../../docs/errors.md', import.meta.url), 'utf8');
  const headings = headingsIn(rulesPage(RULES));
  const rows = page.split('\n').filter((line) => line.startsWith('| `'));
  expect(rows.length).toBeGreaterThan(0);
  for (const row of rows) {
    expect(row).toMatch(/\| (\[[^\]]+\]\([^)]+\)(, )?)+ \|$/);
    for (const link of linksIn(row)) expect(headings).toContainEqual(link);
  }
});
