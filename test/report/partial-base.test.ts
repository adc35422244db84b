// A file that is too large to read on the base hides only what is in it.
import { expect, test } from 'vitest';
import { app, brief, configMap, lintChange, resources } from './samples.ts';

const web = { 'apps/web.yaml': app('web', 'web'), 'web/cm.yaml': configMap('web') };
const largeManifest = `${configMap('big')}data:\n  a: ${'x'.repeat(2_500_000)}\n`;
const broken = `${configMap('web')}a: b: c\n`;

test('deleting a huge file leaves new faults new', async () => {
  const changes = { 'docs/data.json': null, 'apps/new.yaml': app('new', 'gone'), 'web/cm.yaml': broken };
  const report = await lintChange({ ...web, 'docs/data.json': ' '.repeat(34_000_000) }, changes);
  expect(brief(report.findings)).toEqual([
    'error source/path-missing apps/new.yaml:14',
    'error yaml/syntax web/cm.yaml:5',
  ]);
  expect(report.summary.change.addedApps).toEqual(['new']);
});

test.each([
  ['a directory', {}, {}],
  [
    'a kustomization',
    { 'web/kustomization.yaml': resources('cm.yaml', 'big.yaml') },
    { 'web/kustomization.yaml': resources('cm.yaml') },
  ],
])('a file that parsed beside a large one, in %s', async (_, files, changes) => {
  const before = { ...web, ...files, 'web/big.yaml': largeManifest };
  const report = await lintChange(before, { ...changes, 'web/big.yaml': null, 'web/cm.yaml': broken });
  expect(brief(report.findings)).toEqual(['error yaml/syntax web/cm.yaml:5']);
});

test('a fault in the large file itself may be old', async () => {
  const report = await lintChange({ ...web, 'web/big.yaml': largeManifest }, { 'web/big.yaml': broken });
  expect(report.findings).toEqual([]);
  expect(report.unverified).toMatchObject([
    { file: 'web/big.yaml', message: expect.stringContaining('may be an old') },
  ]);
});
