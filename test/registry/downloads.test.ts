// What a run downloads, and how often.
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { app, object } from '../load/model.ts';
import { writeFiles } from '../support/world.ts';
import { chartApp, chartFiles, lintIn, STABLE, worldOf } from './samples.ts';

const RAW = 'https://raw.githubusercontent.com/acme/tool/v1';
const wrapper = (version) =>
  `apiVersion: v2\nname: shop\nversion: 1.0.0\ndependencies: [{ name: db, version: ${version}, repository: "${STABLE}" }]\n`;

const FILES = {
  '.gitops-lint.yaml': 'kustomize-build-options: --enable-helm\n',
  'web.yaml': chartApp('web', '1.0.0'),
  'cache.yaml': `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: { name: cache }
spec:
  project: default
  destination: { name: in-cluster }
  sources:
  - { repoURL: ${STABLE}, chart: cache, targetRevision: 1.0.0, helm: { valueFiles: [$values/values/cache.yaml] } }
  - { repoURL: https://github.com/acme/gitops, ref: values }
`,
  'values/cache.yaml': 'size: 1\n',
  'shop.yaml': app('shop', 'path: shop'),
  'shop/Chart.yaml': wrapper('1.0.0'),
  'tool.yaml': app('tool', 'path: tool/prod'),
  'tool/prod/kustomization.yaml': 'resources: [../base]\n',
  'tool/base/kustomization.yaml': `resources: [${RAW}/install.yaml]\nhelmCharts: [{ name: proxy, repo: "${STABLE}", version: 1.0.0 }]\n`,
};

async function served(files = FILES) {
  const world = await worldOf(files);
  for (const name of ['web', 'cache', 'db', 'proxy'])
    for (const version of ['1.0.0', '2.0.0']) world.web.chart(STABLE, name, version, chartFiles(name, version));
  world.web.serve(`${RAW}/install.yaml`, { body: object('Service', 'tool') });
  return world;
}

const downloaded = ({ web }) =>
  web
    .asked()
    .map((url) => url.split('/').at(-1))
    .sort();
const lintChange = (world, changes, compare = true) =>
  lintIn(world, { directory: world.pullRequest(changes).directory, change: { base: 'main', compare } });

const EVERYTHING = [
  'cache-1.0.0.tgz',
  'db-1.0.0.tgz',
  'index.yaml',
  'install.yaml',
  'proxy-1.0.0.tgz',
  'web-1.0.0.tgz',
];

test('a run with no base downloads everything, once', async () => {
  const world = await served();
  const { findings, open, report } = await lintIn(world);
  expect([findings, open, downloaded(world)]).toEqual([[], [], EVERYTHING]);
  expect(report.summary).toMatchObject({ checked: 5, sources: 5 });
});

describe('a pull request', () => {
  test.each([
    ['nothing that an app loads', { 'README.md': 'text' }, []],
    ['a comment in an app', { 'web.yaml': `# note\n${FILES['web.yaml']}` }, []],
    ['a version', { 'web.yaml': chartApp('web', '2.0.0') }, ['index.yaml', 'web-1.0.0.tgz', 'web-2.0.0.tgz']],
    ['a file of values', { 'values/cache.yaml': 'size: 2\n' }, ['cache-1.0.0.tgz', 'index.yaml']],
    ["a wrapper's values", { 'shop/values.yaml': 'db: {}\n' }, ['db-1.0.0.tgz', 'index.yaml']],
    ['a dependency', { 'shop/Chart.yaml': wrapper('2.0.0') }, ['db-1.0.0.tgz', 'db-2.0.0.tgz', 'index.yaml']],
    [
      'an overlay',
      { 'tool/prod/kustomization.yaml': 'resources: [../base]\nnamespace: tool\n' },
      ['index.yaml', 'install.yaml', 'proxy-1.0.0.tgz'],
    ],
  ])('that edits %s downloads only what that reaches, and lists none of the rest', async (_, changes, expected) => {
    const world = await served();
    const { findings, open } = await lintChange(world, changes);
    expect([findings, open, downloaded(world)]).toEqual([[], [], expected]);
  });

  test('says that the rest is unchanged', async () => {
    const { report } = await lintChange(await served(), { 'README.md': 'text' });
    const unchanged = report.sources.filter(({ rendered }) => rendered === 'unchanged');
    expect(unchanged.map(({ app }) => app)).toEqual(['cache', 'shop', 'tool', 'web']);
  });

  test('with `report: all` downloads everything', async () => {
    const world = await served();
    await lintChange(world, { 'README.md': 'text' }, false);
    expect(downloaded(world)).toEqual(EVERYTHING);
  });

  test('is not failed by a version that the base lacks too, but by a new one', async () => {
    const world = await served({ 'web.yaml': chartApp('web', '0.9.0'), 'db.yaml': chartApp('db', '1.0.0') });
    const { findings, report } = await lintChange(world, {
      'web.yaml': chartApp('web', '0.9.0', STABLE, ', helm: { releaseName: site }'),
      'db.yaml': chartApp('db', '2.0.1'),
    });
    expect([findings, report.existing.map(({ file }) => file)]).toEqual([
      ['error chart/version-missing db.yaml'],
      ['web.yaml'],
    ]);
  });
});

test('--render downloads only for that app', async () => {
  const world = await served();
  await lintIn(world, { onlyApp: 'web' });
  expect(downloaded(world)).toEqual(['index.yaml', 'web-1.0.0.tgz']);
});

test('several archives are downloaded at once', async () => {
  const world = await served({ 'web.yaml': chartApp('web', '1.0.0'), 'db.yaml': chartApp('db', '1.0.0') });
  const waiting = [];
  const answerTogether = (_request, response) => {
    if (waiting.push(response) === 2) for (const one of waiting) one.writeHead(403).end();
  };
  for (const name of ['web', 'db']) world.web.serve(`${STABLE}/${name}-*`, answerTogether);
  expect((await lintIn(world)).open).toEqual([expect.stringContaining('403'), expect.stringContaining('403')]);
});

test("an index's entry may point into a registry, and a relative one starts at the URL as it is written", async () => {
  const world = await served({ 'web.yaml': chartApp('web', '1.x'), 'cache.yaml': chartApp('cache', '1.0.0') });
  world.web.chart('oci://registry-1.docker.io/acme', 'web', '1.5.0', chartFiles('web', '1.5.0'));
  const entries = {
    web: [{ version: '1.5.0', urls: ['oci://registry-1.docker.io/acme/web:1.5.0'] }],
    cache: [{ version: '1.0.0', digest: 'wrong', urls: ['cache-1.0.0.tgz'] }],
  };
  world.web.serve(`${STABLE}/index.yaml`, { status: 301, headers: { location: 'https://new.example.net/index.yaml' } });
  world.web.serve('https://new.example.net/index.yaml', { body: JSON.stringify({ entries }) });
  const { findings, open, report } = await lintIn(world);
  expect([findings, open, report.summary.checked]).toEqual([[], [], 2]);
});

test('an artifact is found by its digest', async () => {
  const world = await worldOf({});
  const files = { 'prod/a.yaml': object('Service', 'a') };
  const { manifestDigest } = world.web.chart('oci://ghcr.io/acme', 'shop', 'stable', files);
  const source = (path) => app(path, `path: ${path}, targetRevision: "${manifestDigest}"`, 'oci://ghcr.io/acme/shop');
  const directory = world.folder({ 'prod.yaml': source('prod'), 'dev.yaml': source('dev') });
  const { findings, report } = await lintIn(world, { directory });
  expect([findings, report.summary.rendered]).toEqual([['error source/path-missing dev.yaml'], 1]);
});

describe('--cache-dir', () => {
  const APPS = { 'web.yaml': chartApp('web', '1.0.0'), 'db.yaml': chartApp('db', '1.0.0', 'quay.io/acme') };
  async function cachedOnce(prepare = (_world) => {}) {
    const world = await served(APPS);
    world.web.chart('oci://quay.io/acme', 'db', '1.0.0', chartFiles('db', '1.0.0'));
    prepare(world);
    const cacheDirectory = join(world.folder(), 'cache');
    await lintIn(world, { cacheDirectory });
    world.web.requests.length = 0;
    return { world, cacheDirectory };
  }

  test('spares the archives of a later run, which still asks what is published', async () => {
    const { world, cacheDirectory } = await cachedOnce();
    expect((await lintIn(world, { cacheDirectory })).open).toEqual([]);
    expect([world.web.asked(/tgz|blobs/), world.web.asked(/index/).length]).toEqual([[], 1]);
  });

  test('is repaired where it was tampered with', async () => {
    const { world, cacheDirectory } = await cachedOnce();
    for (const name of readdirSync(cacheDirectory)) writeFileSync(join(cacheDirectory, name), 'other');
    expect((await lintIn(world, { cacheDirectory })).open).toEqual([]);
    await lintIn(world, { cacheDirectory });
    expect(world.web.asked(/tgz|blobs.example/)).toHaveLength(2);
  });

  test('keeps nothing that needed a login', async () => {
    const { world, cacheDirectory } = await cachedOnce(({ web, env }) => {
      web.logins.set('quay.io', 'a:b');
      writeFiles(env.HOME, { '.docker/config.json': '{"auths":{"quay.io":{"auth":"YTpi"}}}' });
    });
    expect([readdirSync(cacheDirectory).length, (await lintIn(world)).open]).toEqual([1, []]);
  });

  test('that cannot be written costs only a note', async () => {
    const world = await served({ 'web.yaml': APPS['web.yaml'] });
    const { open, report } = await lintIn(world, { cacheDirectory: join(world.folder({ file: '' }), 'file') });
    expect([open, report.summary.notes]).toEqual([[], [expect.stringContaining('could not be written (EEXIST)')]]);
  });
});
