import { describe, expect, test } from 'vitest';
import { app, configMap, deployment, lintChange, listSet, resources } from './samples.ts';

/** Each finding's hint, and what --fix would write. */
const offers = ({ findings }) =>
  findings.map(({ help, fix }) => [/^Did you mean "(.*?)"/.exec(help)?.[1], fix?.replacement]);
const FIX = [['shop', 'shop']];
const HINT = [['shop', undefined]];

describe('what proves a rename', () => {
  const files = { 'app.yaml': app('web', 'web'), 'web/d.yaml': deployment('web') };

  test('the same objects, though edited', async () => {
    expect(offers(await lintChange(files, { 'web/d.yaml': null, 'shop/d.yaml': deployment('web', 2) }))).toEqual(FIX);
  });

  test('not other objects that look alike', async () => {
    expect(offers(await lintChange(files, { 'web/d.yaml': null, 'shop/d.yaml': deployment('shop') }))).toEqual(HINT);
  });

  test('not boilerplate that two services share', async () => {
    const boilerplate = (folder) => ({
      [`${folder}/kustomization.yaml`]: resources('d.yaml', 'cm.yaml'),
      [`${folder}/cm.yaml`]: configMap('settings'),
    });
    const gone = { 'web/d.yaml': null, 'web/cm.yaml': null, 'web/kustomization.yaml': null };
    const changes = { ...gone, ...boilerplate('shop'), 'shop/d.yaml': deployment('shop') };
    expect(offers(await lintChange({ ...files, ...boilerplate('web') }, changes))).toEqual(HINT);
  });

  test('a file that the kustomization already lists is not listed twice', async () => {
    const report = await lintChange(
      { 's/kustomization.yaml': resources('a.yaml'), 's/a.yaml': configMap('a') },
      { 's/kustomization.yaml': resources('a.yaml', 'b.yaml'), 's/a.yaml': null, 's/b.yaml': configMap('a') },
    );
    expect(offers(report)).toEqual([['b.yaml', undefined]]);
  });
});

describe('a value that is used more than once', () => {
  const folder = { 'web/cm.yaml': configMap('web') };
  const afterRename = async (manifest) =>
    offers(
      await lintChange(
        { ...folder, 'app.yaml': manifest },
        { 'web/cm.yaml': null, 'shop/cm.yaml': configMap('web') },
        {},
        { v1: folder },
      ),
    );
  const row = { id: 'a', dir: 'web' };

  test.each([
    ['a row that only gives the path', listSet([row], { name: '{{id}}', path: '{{dir}}' })],
    ['a path that all rows miss', listSet([{ id: 'a' }, { id: 'b' }], { name: 'web-{{id}}', path: 'web' })],
  ])('%s is fixed', async (_, manifest) => {
    expect(await afterRename(manifest)).toEqual(FIX);
  });

  const revisions = [{ rev: 'main' }, { rev: 'v1' }];
  test.each([
    ['a path that a pinned row needs', listSet(revisions, { name: '{{rev}}', path: 'web', revision: '{{rev}}' })],
    ['a row that is also the name', listSet([row], { name: '{{dir}}', path: '{{dir}}' })],
    ['a row that is part of the name', listSet([row], { name: '{{dir}}-prod', path: '{{dir}}' })],
    ['an alias', app('&name web', '*name')],
    ['an anchor', app('a', '&path web', { more: '  info: [{ name: path, value: *path }]\n' })],
  ])('%s is only a hint', async (_, manifest) => {
    expect(await afterRename(manifest)).toEqual(HINT);
  });
});

describe('a new name that YAML would read as something else', () => {
  const afterRenameTo = async (name, kustomization = resources('web')) => {
    const base = (folder, content = (text) => text) => ({
      [`${folder}/kustomization.yaml`]: content(resources('cm.yaml')),
      [`${folder}/cm.yaml`]: content(configMap('web')),
    });
    const changes = { ...base('web', () => null), ...base(name) };
    return offers(await lintChange({ 'kustomization.yaml': kustomization, ...base('web') }, changes));
  };

  const TYPED = ['on', 'N', 'null', 'True', '1.10', '1e3', '0x1F', '1_000', '.inf', '2024-01-31'];
  const SYNTAX = ['a: b', 'a #b', 'a:', 'a,b', '*a', '[a]', "it's", '~'];
  test.each([...TYPED, ...SYNTAX])('is only a hint: %s', async (name) => {
    expect(await afterRenameTo(name)).toEqual([[name, undefined]]);
  });

  test.each(['online', '1.2.3', 'a:b', 'a?b'])('is not %s', async (name) => {
    expect(await afterRenameTo(name)).toEqual([[name, name]]);
  });

  test.each([
    ['resources: [web]\n', undefined],
    ['resources: [\n  web # the shop\n]\n', undefined],
    ['resources: ["web"]\n', 'a?b'],
    ['resources:\n  - web # shop, [sic]\n', 'a?b'],
  ])('depends on the place for a question mark: %j', async (kustomization, replacement) => {
    expect(await afterRenameTo('a?b', kustomization)).toEqual([['a?b', replacement]]);
  });
});

test("a file that moves out of its kustomization's folder gets no fix, since kustomize would refuse it", async () => {
  const files = { 'web/kustomization.yaml': resources('cm.yaml'), 'web/cm.yaml': configMap('web') };
  const { findings } = await lintChange(files, { 'web/cm.yaml': null, 'api/cm.yaml': configMap('web') });
  expect(findings).toMatchObject([{ cause: 'this change renames web/cm.yaml to api/cm.yaml', fix: null }]);
});
