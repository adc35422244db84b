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
])('the dependency redis, with %s holding the chart %s', async (file, name, expected) => {
  const world = await worldOf({
    'apps/shop.yaml': app('shop', 'path: shop'),
    'shop/Chart.yaml': 'apiVersion: v2\nname: shop\nversion: 1.0.0\ndependencies: [{ name: redis, version: 1.0.0 }]\n',
    [`shop/charts/${file}`]: archiveOf(name),
  });
  expect((await lintIn(world)).findings).toEqual(expected);
});
