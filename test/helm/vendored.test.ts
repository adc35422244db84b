import { expect, test } from 'vitest';
import { app } from '../load/model.ts';
import { chartFiles, lintIn, worldOf } from '../registry/samples.ts';
import { tarOf } from '../support/chart-hosts.ts';

const archiveOf = (name) => tarOf([{ path: `${name}/Chart.yaml`, text: chartFiles(name, '1.0.0')['Chart.yaml'] }]);
const MISSING = ['error helm/dependency-missing shop/Chart.yaml'];

test.each([
  ['redis-1.0.0.tgz', 'redis', []],
  ['redis-patched.tgz', 'redis', []],
  ['cache.tgz', 'redis', []],
  ['redis-ha-1.0.0.tgz', 'redis-ha', MISSING],
  ['redis-v2-1.0.0.tgz', 'redis-v2', MISSING],
])('the dependency redis, with %s holding the chart %s', async (file, name, expected) => {
  const world = await worldOf({
    'apps/shop.yaml': app('shop', 'path: shop'),
    'shop/Chart.yaml': 'apiVersion: v2\nname: shop\nversion: 1.0.0\ndependencies: [{ name: redis, version: 1.0.0 }]\n',
    [`shop/charts/${file}`]: archiveOf(name),
  });
  expect((await lintIn(world)).findings).toEqual(expected);
});

test.each(['api-v2', 'api-2fa', 'api-1.20', 'api-1.2.3'])(
  'the dependencies api and %s, both vendored',
  async (name) => {
    const dependencies = `[{ name: api, version: 1.0.0 }, { name: ${name}, version: 1.0.0 }]`;
    const world = await worldOf({
      'apps/shop.yaml': app('shop', 'path: shop'),
      'shop/Chart.yaml': `apiVersion: v2\nname: shop\nversion: 1.0.0\ndependencies: ${dependencies}\n`,
      'shop/charts/api-1.0.0.tgz': archiveOf('api'),
      [`shop/charts/${name}-1.0.0.tgz`]: archiveOf(name),
    });
    expect((await lintIn(world)).findings).toEqual([]);
  },
);
