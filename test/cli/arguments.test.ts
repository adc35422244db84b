import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect, it } from 'vitest';
import { parseArguments } from '../../src/cli/arguments.ts';
import { FLAGS } from '../../src/cli/flags.ts';
import { useColor } from '../../src/cli/terminal.ts';
import { REASONS } from '../../src/common/unverified.ts';
import { UsageError } from '../../src/common/usage-error.ts';

const parse = (line) => parseArguments(line.split(/\s+/).filter(Boolean));

it('has defaults', () => {
  expect(parse('')).toEqual({
    format: 'text',
    gate: { failOn: 'error', failOnUnverified: [] },
    fix: false,
    listsApps: false,
    showsDiff: false,
    options: { directory: '.', repoUrls: [], mapRepos: [], offline: false, allowedHosts: [] },
  });
});

it('reads every flag', () => {
  expect(
    parse(`--format text --format=sarif --base origin/main --fail-on never --fail-on-unverified limit,offline
      --fail-on-unverified revision --argocd-version 3.1 --default-branch trunk --repo-url https://a.example/b
      --repo-url git@a.example:c --map-repo=https://a.example/d=test --offline --allow-host a.example
      --allow-host b.example --config c.yaml --fix --render-dir out -- src`),
  ).toEqual({
    format: 'sarif',
    gate: { failOn: 'never', failOnUnverified: ['offline', 'revision', 'limit'] },
    fix: true,
    listsApps: false,
    showsDiff: false,
    renderDirectory: 'out',
    options: {
      directory: 'src',
      change: { base: 'main', compare: true },
      argocdVersion: '3.1',
      defaultBranch: 'trunk',
      repoUrls: ['https://a.example/b', 'git@a.example:c'],
      mapRepos: [{ url: 'https://a.example/d', directory: resolve('test') }],
      offline: true,
      allowedHosts: ['a.example', 'b.example'],
      configFile: 'c.yaml',
    },
  });
});

it.each([
  ['--format nonsense --nonsense -h', 'help'],
  ['--version', 'version'],
  ['-V', 'version'],
])('takes %s as a wish for the %s', (line, wish) => {
  expect(parse(line)).toBe(wish);
});

it.each([
  ['--formt json', '"--formt" is not a flag. Did you mean "--format"?'],
  ['-format=json', '"-format" is not a flag. Did you mean "--format"?'],
  ['--allowed-hosts a', 'Did you mean "--allow-host"?'],
  ['--argocd 3.1', 'Did you mean "--argocd-version"?'],
  ['--constructor', '"--constructor" is not a flag. --help'],
  ['-x', '"-x" is not a flag.'],
  ['--format jsn', '--format: "jsn" is not valid. Did you mean "json"?'],
  ['--base', '--base needs a value: --base BRANCH'],
  ['--base=', '--base needs a value'],
  ['--base --offline', '--base needs a value'],
  ['--offline=false', '--offline takes no value.'],
  ['src test', '"test" is one argument too many.'],
  ['no-such-folder', 'DIR: "no-such-folder" does not exist.'],
  ['package.json', 'DIR: "package.json" is not a folder.'],
])('refuses %s', (line, message) => {
  expect(() => parse(line)).toThrow(UsageError);
  expect(() => parse(line)).toThrow(message);
});

it.each([
  [true, {}, true],
  [false, {}, false],
  [true, { NO_COLOR: '1' }, false],
  [true, { NO_COLOR: '' }, true],
  [true, { TERM: 'dumb' }, false],
  [true, { FORCE_COLOR: '0' }, false],
  [false, { FORCE_COLOR: '1', NO_COLOR: '1' }, true],
])('on a terminal: %s, with %j, colour: %s', (isTerminal, env, expected) => {
  expect(useColor(isTerminal, env)).toBe(expected);
});

it.each([
  ['cli.md', Object.keys(FLAGS).map((flag) => `\`--${flag}`)],
  ['configuration.md', Object.keys(REASONS).map((reason) => `| \`${reason}\` |`)],
])('docs/%s leaves nothing out', (page, names) => {
  const text = readFileSync(new URL(`../../docs/${page}`, import.meta.url), 'utf8');
  expect(names.filter((name) => !text.includes(name))).toEqual([]);
});
