import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { UsageError } from '../../src/common/usage-error.ts';
import { isIgnored, parseConfig } from '../../src/config/config.ts';
import { loadConfig } from '../../src/config/load.ts';
import { RULE_IDS, RULES } from '../../src/rules/index.ts';
import { get, getString } from '../../src/yaml/node.ts';
import { positionOf } from '../../src/yaml/position.ts';
import { createWorld, link } from '../support/world.ts';

const parse = (text) => parseConfig({ path: 'c.yaml', origin: { kind: 'checkout' }, text }, RULE_IDS);

describe('parseConfig', () => {
  it.each(['', '# nothing\n', '---\n', '{}', 'rules:\nplugins:\n'])('takes the defaults for %j', (text) => {
    const { file: _, ...config } = parse(text);
    expect(config).toEqual({ repoUrls: [], ignore: [], rules: new Map() });
  });

  it('reads every key, and scalars as they are written', () => {
    const config = parse(`\
argocd-version: 3.10
repo-urls: [https://git.example.com/a/b, "git@example.com:a/b.git"]
ignore: [./hack/, "**/*.tpl.yaml"]
unloaded: off
plugins: [tanka, 1.0]
kustomize-build-options: --enable-helm
clusters:
  - { name: 1, server: https://a.example, labels: { gpu: true, v: 1.10, none: }, annotations: }
`);
    expect(config).toMatchObject({
      argocdVersion: '3.10',
      repoUrls: ['https://git.example.com/a/b', 'git@example.com:a/b.git'],
      ignore: ['hack', '**/*.tpl.yaml'],
      unloaded: 'off',
      plugins: ['tanka', '1.0'],
      kustomizeBuildOptions: { value: '--enable-helm' },
    });
    expect(positionOf(config.kustomizeBuildOptions)).toMatchObject({ line: 6, column: 26 });
    const [cluster] = config.clusters;
    expect(getString(cluster, 'name')).toBe('1');
    expect(['gpu', 'v', 'none'].map((key) => get(cluster, 'labels', key).value)).toEqual(['true', '1.10', '']);
  });

  it('tells an empty list, which is a fact, from an absent one', () => {
    expect(parse('plugins: []\nclusters: []')).toMatchObject({ plugins: [], clusters: [] });
  });

  it('expands a family, and lets an exact id win in either order', () => {
    const family = RULES.map(({ id }) => id).filter((id) => id.startsWith('source/'));
    const expected = new Map(family.map((id) => [id, id === 'source/path-missing' ? 'off' : 'notice']));
    expect(parse('rules: { source/path-missing: off, source/*: notice }').rules).toEqual(expected);
    expect(parse('rules: { source/*: notice, source/path-missing: off }').rules).toEqual(expected);
  });

  it.each([
    ['\nignroe: []', '2:1: "ignroe" is not a key of the config. Did you mean "ignore"?'],
    ['argocdVersion: 3.1', 'Did you mean "argocd-version"?'],
    [
      'rules:\n  source/path-mising: off',
      '2:3: rules: "source/path-mising" is not a rule. Did you mean "source/path-missing"?',
    ],
    ['rules: { source: off }', 'Did you mean "source/*"?'],
    ['rules: { revision-missing: off }', 'Did you mean "source/revision-missing"?'],
    ['rules: { source/*: warn }', '1:20: source/*: "warn" is not valid. Did you mean "warning"?'],
    ['rules: [a]', '1:1: rules must be a mapping'],
    ['unloaded: notice', '1:11: unloaded: "notice" is not valid. Use one of: error, warning, off.'],
    ['argocd-version: latest', '1:17: argocd-version: "latest" is not a version.'],
    ['argocd-version: [3.1]', 'expected one value, not a list'],
    ['ignore: hack', '1:9: ignore: expected a list, such as ["hack"].'],
    ['ignore: ["!a"]', 'is a negation'],
    ['ignore: [../a]', 'names nothing below the repository root'],
    ['ignore: ["a[b"]', '"a[b" is not a valid glob'],
    ['repo-urls: [gitops]', '1:13: repo-urls: "gitops" is not a repository URL.'],
    ['clusters:\n  - name: a', '2:5: a cluster needs a "server".'],
    ['clusters: [{ name: a, server: b, label: {} }]', 'Did you mean "labels"?'],
    ['clusters: [{ name: a, server: b, labels: { k: [] } }]', '"k": expected one value'],
    ['clusters: [{ name: a, server: b }, { name: a, server: c }]', '"a" is listed twice'],
    ['- a', '1:1: the config must be a mapping'],
    ['ignore: []\n---\nplugins: []', '3:1: the config must be one YAML document'],
    ['ignore: []\nignore: []', 'c.yaml:2:1: '],
    ['ignore:\n  - *.yaml', 'c.yaml:2:'],
    ['"a\\nb": 1', '"a\\nb" is not a key'],
  ])('refuses %j', (text, message) => {
    expect(() => parse(text)).toThrow(UsageError);
    expect(() => parse(text)).toThrow(/^c\.yaml:\d+:\d+: /);
    expect(() => parse(text)).toThrow(message);
  });

  it('accepts the example in the manual', () => {
    const manual = readFileSync(new URL('../../docs/configuration.md', import.meta.url), 'utf8');
    const config = parse(/```yaml\n([^`]*)```/.exec(manual)[1]);
    expect(config.rules.get('remote/unpinned')).toBe('error');
  });
});

it.each([
  ['hack', 'hack/a/b.yaml', true],
  ['hack/', 'hack/b.yaml', true],
  ['/hack/**', 'hack/a/b.yaml', true],
  ['hack', 'hacks/b.yaml', false],
  ['hack', 'a/hack/b.yaml', false],
  ['**/hack', 'a/hack/b.yaml', true],
  ['*.yaml', 'a/b.yaml', false],
  ['**/*.{yaml,yml}', '.a/b.yml', true],
  ['teams/*/tmp', 'teams/a/tmp/b/c.yaml', true],
])('ignore %s matches %s: %s', (pattern, path, expected) => {
  expect(isIgnored(parse(`ignore: ["${pattern}"]`), path)).toBe(expected);
});

describe('loadConfig', () => {
  async function load(files, { scope = '', file = undefined } = {}) {
    const parent = (await createWorld()).folder({ 'root/team/app.yaml': '', ...files });
    return loadConfig({ directory: join(parent, 'root'), scope }, file && join(parent, file), RULE_IDS);
  }

  it.each([
    [[], 'team', undefined],
    [['.gitops-lint.yml'], '', '.gitops-lint.yml'],
    [['.gitops-lint.yml', '.gitops-lint.yaml'], 'team', '.gitops-lint.yaml'],
    [['.gitops-lint.yaml', 'team/.gitops-lint.yml'], 'team', 'team/.gitops-lint.yml'],
    [['team/.gitops-lint.yaml'], '', undefined],
  ])('of %j, takes for the scope %j the file %s', async (names, scope, path) => {
    const config = await load(Object.fromEntries(names.map((name) => [`root/${name}`, ''])), { scope });
    expect(config.file?.path).toBe(path);
  });

  it('reads a named file, in the tree or not, in any encoding', async () => {
    const files = { 'root/ci/c.yaml': '', 'c.yaml': Buffer.from('\ufeffunloaded: off', 'utf16le') };
    expect((await load(files, { file: 'root/ci/c.yaml' })).file.path).toBe('ci/c.yaml');
    expect((await load(files, { file: 'c.yaml' })).unloaded).toBe('off');
  });

  it('follows a link within the tree', async () => {
    const files = { 'root/ci/c.yaml': 'unloaded: off', 'root/.gitops-lint.yaml': link('ci/c.yaml') };
    expect((await load(files)).unloaded).toBe('off');
  });

  it.each([
    [{}, 'root/c.yaml', 'c.yaml: the config file does not exist.'],
    [{}, 'root/team', 'team: the config file is a folder.'],
    [{ 'root/.gitops-lint.yaml': link('gone') }, undefined, 'does not exist'],
    [{ 'root/.gitops-lint.yaml': '#'.repeat(3_000_000) }, undefined, 'larger than 2 MB'],
    [{ out: 'a: b', 'root/.gitops-lint.yaml': link('../out') }, undefined, 'a link out of the tree'],
    [{ 'root/.git/c': 'a: b', 'root/.gitops-lint.yaml': link('.git/c') }, undefined, 'a link out of the tree'],
    [{ 'out/c.yaml': 'a: b', 'root/ci': link('../out') }, 'root/ci/c.yaml', 'a link out of the tree'],
  ])('refuses case %#', async (files, file, message) => {
    const error = await load(files, { file }).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(UsageError);
    expect(error.message).toContain(message);
  });
});
