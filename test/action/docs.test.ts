import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../support/root.ts';
import { MANIFEST } from './runner.ts';

const page = readFileSync(join(ROOT, 'docs/action.md'), 'utf8');

test.each([
  ['Inputs', MANIFEST.inputs],
  ['Outputs', MANIFEST.outputs],
])('the table of %s is that of action.yml', (heading, declared) => {
  const section = page.split(/^## /m).find((text) => text.startsWith(`${heading}\n`));
  expect([...section.matchAll(/^\| `([\w-]+)` +\|/gm)].map(([, name]) => name)).toEqual(Object.keys(declared));
});

test('the first workflow is examples/workflow.yaml', () => {
  expect(/```yaml\n(.*?)```/s.exec(page)[1]).toBe(readFileSync(join(ROOT, 'examples/workflow.yaml'), 'utf8'));
});
