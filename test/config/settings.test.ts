import { homedir } from 'node:os';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { REASONS } from '../../src/common/unverified.ts';
import { UsageError } from '../../src/common/usage-error.ts';
import * as exported from '../../src/config/settings.ts';
import { createWorld } from '../support/world.ts';

const settings = { ...exported };

it.each([
  ['parseFailOn', 'never', 'never'],
  ['parseFailOnUnverified', '', []],
  ['parseFailOnUnverified', ['limit, offline', 'offline\nrevision'], ['offline', 'revision', 'limit']],
  ['parseFailOnUnverified', 'all', Object.keys(REASONS)],
  ['parseArgocdVersion', 'v2.2.5', 'v2.2.5'],
  ['parseHosts', 'Git.Example.com,example.org:8443\n', ['git.example.com', 'example.org:8443']],
  [
    'checkRepoUrls',
    'ssh://git@example.com:22/a\ngit@example.com:a',
    ['ssh://git@example.com:22/a', 'git@example.com:a'],
  ],
  ['parseBranch', 'origin/env/prod', 'env/prod'],
  ['parseBranch', 'refs/heads/origin/a', 'origin/a'],
  ['parseBranch', 'refs/remotes/upstream/main', 'main'],
])('%s(%j)', (name, value, expected) => {
  expect(settings[name](value, 'name')).toEqual(expected);
});

it.each([
  [
    'parseFailOn',
    'warnings',
    'name: "warnings" is not valid. Did you mean "warning"? Use one of: error, warning, never.',
  ],
  ['parseFailOnUnverified', 'offline,private', 'Did you mean "private-repository"?'],
  ['parseArgocdVersion', '3', 'is not a version'],
  ['parseArgocdVersion', '2.1', 'is too old'],
  ['parseHosts', 'https://git.example.com/a', 'Did you mean "git.example.com"?'],
  ['parseHosts', '*.example.com', 'is not a host name'],
  ['checkRepoUrls', 'example.com/a/b', 'Did you mean "https://example.com/a/b"?'],
  ['checkRepoUrls', 'https://example.com/', 'is not a repository URL'],
  ['checkRepoUrls', 'file:///a/b', 'is not a repository URL'],
  ['parseMapRepos', 'https://example.com/a', 'is not of the form URL=DIR'],
  ['parseMapRepos', 'https://example.com/a=no-such-folder', 'does not exist'],
  ['parseMapRepos', 'a=.', '"a" is not a repository URL'],
  ['parseBranch', 'HEAD~1', 'is not a branch name'],
  ['parseBranch', 'origin/-a', 'is not a branch name'],
])('%s refuses %j', (name, value, message) => {
  const parse = () => settings[name](value, 'name');
  expect(parse).toThrow(UsageError);
  expect(parse).toThrow(/^name: /);
  expect(parse).toThrow(message);
});

it('splits URL=DIR after the credentials, and resolves the folder', async () => {
  const cwd = (await createWorld()).folder({ 'a=b, c/file': '' });
  expect(settings.parseMapRepos('https://u:p==@example.com/a=a=b, c\n\n git@example.com:b = ~\n', 'name', cwd)).toEqual(
    [
      { url: 'https://u:p==@example.com/a', directory: join(cwd, 'a=b, c') },
      { url: 'git@example.com:b', directory: homedir() },
    ],
  );
});

it.each(['parseHosts', 'checkRepoUrls', 'parseMapRepos'])('%s masks credentials when it refuses', (name) => {
  expect(() => settings[name]('https://user:hunter2@example.com', 'name')).toThrow(/^(?!.*hunter2)/);
});
