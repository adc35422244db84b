// What the report says was rendered, and --render, --render-dir and --list-apps.

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { app, CHART, object } from '../load/model.ts';
import { withoutHelm } from '../support/cases.ts';
import { cliPath } from '../support/dist.ts';
import { execute } from '../support/execute.ts';
import { createWorld } from '../support/world.ts';

const FILES = {
  'apps/built.yaml': app('built', 'path: built'),
  'apps/chart.yaml': app('chart', 'path: chart'),
  'apps/gone.yaml': app('gone', 'path: gone'),
  'apps/plain.yaml': app('plain', 'path: plain'),
  'apps/plugin.yaml': app('plugin', 'path: plain, plugin: { name: tanka }'),
  'apps/registry.yaml': app('registry', 'chart: redis, targetRevision: 1.0.0', 'https://charts.example.com'),
  'apps/remote.yaml': app('remote', 'path: remote'),
  '.gitops-lint.yaml': 'plugins: [tanka]\n',
  'built/kustomization.yaml': 'namePrefix: prod-\nresources: [config.yaml]\n',
  'built/config.yaml': `${object('ConfigMap', 'web')}data: { debug: "on", port: "080" }\n`,
  'chart/Chart.yaml': CHART,
  'plain/service.yaml': `${object('Service', 'web')}spec: { clusterIP: None }\nstatus: { big: 9007199254740993 }\n`,
  'remote/kustomization.yaml': 'resources: [config.yaml, "https://example.com/install.yaml"]\n',
  'remote/config.yaml': object('ConfigMap', 'local'),
};

async function run(args, files = FILES) {
  const world = await createWorld({ 'acme/gitops': { branches: { main: files } } });
  const options = { cwd: world.checkout(), env: withoutHelm(world) };
  const out = join(world.folder({}), 'out');
  const words = args.split(' ').map((word) => (word === 'OUT' ? out : word));
  return { ...(await execute(process.execPath, [cliPath(), '--offline', ...words], options)), out };
}

const objectsIn = (text) => parseAllDocuments(text, { version: '1.1' }).map((document) => document.toJS());

test('each source says how far it was rendered, and a finding or an unverified item says why not', async () => {
  const { sources, summary, findings, unverified } = JSON.parse((await run('--format json')).stdout);
  expect(sources.map(({ app, rendered, reason }) => [app, rendered, reason])).toEqual([
    ['built', 'full', undefined],
    ['chart', 'none', 'helm-missing'],
    ['gone', 'none', 'source/path-missing'],
    ['plain', 'full', undefined],
    ['plugin', 'none', 'plugin'],
    ['registry', 'none', 'chart-registry'],
    ['remote', 'partial', 'remote-file'],
  ]);
  expect(summary).toMatchObject({ checked: 6, rendered: 2, unchanged: 0, sources: 7 });
  expect(findings.map(({ rule }) => rule)).toEqual(['source/path-missing']);
  expect(unverified.map(({ reason }) => reason)).toEqual(['helm-missing', 'plugin', 'chart-registry', 'remote-file']);
});

test("an installed plugin's output does not fail --fail-on-unverified, since nothing could decide it", async () => {
  const { code, stdout } = await run('--fail-on never --fail-on-unverified plugin');
  expect([code, stdout]).toEqual([0, expect.stringContaining('the plugin "tanka" is not run')]);
});

test('--render prints the objects, with every value of the type that it had', async () => {
  const built = await run('--render built');
  expect([built.code, built.stderr]).toEqual([0, '']);
  expect(objectsIn(built.stdout)).toEqual([
    { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'prod-web' }, data: { debug: 'on', port: '080' } },
  ]);
  expect((await run('--render plain')).stdout).toContain('big: 9007199254740993\n');
});

test('--render fails and says why, if objects are missing', async () => {
  const { code, stdout, stderr } = await run('--render remote');
  expect([code, objectsIn(stdout).map(({ metadata }) => metadata.name)]).toEqual([1, ['local']]);
  for (const text of [stdout, stderr]) expect(text).toContain('"remote" is not rendered in full [remote-file]');
});

test('--render suggests the app that was meant', async () => {
  const { code, stdout, stderr } = await run('--render biult');
  expect([code, stdout, stderr]).toEqual([2, '', expect.stringContaining('Did you mean "built"?')]);
});

test('--render-dir writes a file for each rendered app beside the report, and keeps apps of one name apart', async () => {
  const other = app('plain', 'path: built').replace('name: plain', 'name: plain\n  namespace: team');
  const { code, stdout, out } = await run('--render-dir OUT', { ...FILES, 'team/plain.yaml': other });
  expect([code, stdout]).toEqual([1, expect.stringContaining('checked 7 and rendered 3 of 8 sources')]);
  expect(readdirSync(out)).toEqual(['built.yaml', 'plain.yaml', 'plain_2.yaml', 'remote.yaml']);
  expect(readFileSync(join(out, 'plain.yaml'), 'utf8')).toContain('kind: Service');
  expect(readFileSync(join(out, 'plain_2.yaml'), 'utf8')).toContain('name: prod-web');
});

test('--render-dir writes an app whose files change, though its chart is skipped', async () => {
  const source = (path) => `{ repoURL: https://github.com/acme/gitops, path: ${path} }`;
  const both = app('both', 'path: chart').replace(/source:.*/s, `sources: [${source('chart')}, ${source('plain')}]\n`);
  const files = { 'both.yaml': both, 'chart/Chart.yaml': CHART, 'plain/a.yaml': object('ConfigMap', 'a') };
  const world = await createWorld({ 'acme/gitops': { branches: { main: files } } });
  const { directory: cwd } = world.pullRequest({ 'plain/b.yaml': object('ConfigMap', 'b') });
  const out = world.folder({});
  const args = [cliPath(), '--base', 'main', '--render-dir', out];
  const { code } = await execute(process.execPath, args, { cwd, env: withoutHelm(world) });
  const text = readFileSync(join(out, 'both.yaml'), 'utf8');
  expect([code, objectsIn(text).map(({ metadata }) => metadata.name)]).toEqual([0, ['a', 'b']]);
  expect(text).toMatch(/^# "chart" is not rendered in full \[unchanged\]/);
});

test.each([
  ['plain', FILES, 'No Application is among the reported files'],
  ['.', { 'chart/Chart.yaml': CHART }, 'No Application was found, so only the charts were checked.'],
  ['.', { 'README.md': '' }, 'Nothing was checked.'],
])('with no app to report in %s, a note says what was checked', async (folder, files, note) => {
  const { summary } = JSON.parse((await run(`--format json ${folder}`, files)).stdout);
  expect(summary.notes).toEqual([expect.stringContaining(note)]);
});

test('--list-apps says where each app comes from, and why it is not rendered', async () => {
  const table = await run('--list-apps');
  expect(table.code).toBe(0);
  expect(table.stdout).toMatch(
    /^built +file apps\/built.yaml +in-cluster web +github.com\/acme\/gitops built @HEAD +rendered$/m,
  );
  expect(table.stdout).toMatch(/^gone .* broken, not rendered \[source\/path-missing\]: "gone" does not exist/m);

  const { apps } = JSON.parse((await run('--list-apps --format json')).stdout);
  expect(apps.find(({ name }) => name === 'chart')).toMatchObject({
    file: 'apps/chart.yaml',
    sources: [{ path: 'chart', status: 'ok', rendered: 'none', reason: 'helm-missing', why: 'helm is not on PATH' }],
  });
});
