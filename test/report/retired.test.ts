// An app that a change takes out of its parent is removed, though its file stays.
import { expect, test } from 'vitest';
import { app, brief, configMap, lintChange, resources } from './samples.ts';

const common = { 'root.yaml': app('root', 'apps'), 'web/cm.yaml': configMap('web'), 'db/cm.yaml': configMap('db') };
const [web, db] = [app('web', 'web'), app('db', 'db')];
const PARENT = 'apps/kustomization.yaml';
const notNotices = ({ findings }) => brief(findings.filter(({ severity }) => severity !== 'notice'));

test.each([
  ['a file in a folder of its own', 'db/db.yaml', { 'apps/db/db.yaml': db }, 'apps/db/db.yaml', ['db']],
  [
    'a base elsewhere',
    '../lib/db/base',
    { 'lib/db/base/kustomization.yaml': resources('app.yaml'), 'lib/db/base/app.yaml': db },
    'lib/db/base/app.yaml',
    ['db'],
  ],
  [
    'a folder that has a base',
    'db',
    {
      'apps/db/kustomization.yaml': resources('../../lib', 'app.yaml'),
      'apps/db/app.yaml': db,
      'lib/kustomization.yaml': resources('cm.yaml'),
      'lib/cm.yaml': configMap('lib'),
    },
    'apps/db/app.yaml',
    ['db'],
  ],
  ['the last app beside other objects', 'db.yaml', { 'apps/db.yaml': db }, 'apps/db.yaml', ['db']],
  [
    'an app of apps',
    'team.yaml',
    { 'apps/team.yaml': app('team', 'team'), 'team/db.yaml': db },
    'team/db.yaml',
    ['db', 'team'],
  ],
])('%s', async (_, entry, files, file, removedApps) => {
  const before = { ...common, ...files, 'apps/cm.yaml': configMap('a'), [PARENT]: resources('cm.yaml', entry) };
  const report = await lintChange(before, { [PARENT]: resources('cm.yaml'), 'db/cm.yaml': null });
  expect(notNotices(report)).toEqual([`warning source/path-missing ${file}:14`]);
  expect(report.summary.change).toMatchObject({ addedApps: [], removedApps });
});

test('the apps below one whose file is deleted from a directory', async () => {
  const before = { ...common, 'apps/web.yaml': web, 'apps/team.yaml': app('team', 'team'), 'team/db.yaml': db };
  const report = await lintChange(before, { 'apps/team.yaml': null, 'db/cm.yaml': null });
  expect(notNotices(report)).toEqual(['warning source/path-missing team/db.yaml:14']);
  expect(report.summary.change.removedApps).toEqual(['db', 'team']);
});

test('not a root app that stops managing itself', async () => {
  const { 'root.yaml': root, ...rest } = common;
  const before = { ...rest, 'apps/root.yaml': root, 'apps/db.yaml': db, [PARENT]: resources('root.yaml', 'db.yaml') };
  const report = await lintChange(before, { [PARENT]: resources('db.yaml'), 'db/cm.yaml': null });
  expect(notNotices(report)).toEqual(['error source/path-missing apps/db.yaml:14']);
  expect(report.summary.change.removedApps).toEqual([]);
});

test('not an app that the change hands to a parent which cannot be followed', async () => {
  const before = {
    ...common,
    'apps/web.yaml': web,
    'apps/db/db.yaml': db,
    [PARENT]: resources('web.yaml', 'db/db.yaml'),
  };
  const report = await lintChange(before, {
    [PARENT]: resources('web.yaml'),
    'mirror.yaml': app('mirror', 'apps/db', { url: 'https://git.example.com/mirror/gitops' }),
    'db/cm.yaml': null,
  });
  expect(notNotices(report)).toEqual(['error source/path-missing apps/db/db.yaml:14']);
  expect(report.summary.change.removedApps).toEqual([]);
});
