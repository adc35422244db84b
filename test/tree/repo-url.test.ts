import { expect, test } from 'vitest';
import { maskCredentials, maskInPlace } from '../../src/common/mask.ts';
import { parseAddress, parseRepoUrl, repoKey } from '../../src/tree/repo-url.ts';

test.each([
  'https://github.com/acme/gitops',
  ' HTTPS://GitHub.com/Acme/GitOps.git/ ',
  'http://github.com:8080//acme/gitops/',
  'https://user:p@ss@www.github.com/acme/gitops.git',
  'git@github.com:acme/gitops.git',
  'org-1@github.com:/acme/gitops',
  'github.com:acme/gitops',
  'ssh://git@ssh.github.com:443/acme/gitops.git',
  'git://github.com/acme/gitops',
])('%s is acme/gitops', (url) => {
  expect(repoKey(url)).toBe('github.com/acme/gitops');
});

test("matches Azure's ssh and https names", () => {
  expect(repoKey('git@ssh.dev.azure.com:v3/acme/My%20Shop/gitops')).toBe('dev.azure.com/acme/my shop/_git/gitops');
  expect(repoKey('https://acme@dev.azure.com/acme/My Shop/_git/gitops')).toBe('dev.azure.com/acme/my shop/_git/gitops');
});

test('gives the parts of a URL', () => {
  expect(parseRepoUrl('git@Example.com:A/b.git')).toEqual({ transport: 'ssh', host: 'example.com', path: 'A/b' });
  expect(parseRepoUrl('http://[::1]:80')).toEqual({ transport: 'http', host: '[::1]', path: '' });
});

test.each([
  '',
  'ext::sh -c id',
  'fd::0',
  'file:///srv/repo',
  'file:/srv/repo',
  '/srv/repo',
  'C:\\repo',
  'git://github.com/a/b',
  'oci://ghcr.io/a/b',
  'registry.example.com:5000/charts',
  'github.com/a/b',
  'git@github.com/a/b',
  'ssh://git@github.com:a/b',
  '-oProxyCommand=id:a',
  'ssh://-oProxyCommand=id/a',
  'ssh://-u@github.com/a',
  'git@github.com:-a',
  'ssh://other.example%2f@github.com/a/b',
  'git@github.com:a@[other.example]/b',
  'ssh://github.com/a@%5Bother.example%5D/b',
  'https://other.example#@github.com/a/b',
  'https://other.example\\@github.com/a/b',
  'https://github.com/a/../../b',
  'https://github.com/a/%2e%2E/b',
  'https://github.com/a/b\nhost=other.example',
  'https://github.com/a/b%0a',
])('%j is no repository URL', (url) => {
  expect(parseRepoUrl(url)).toBeUndefined();
});

test.each([
  [
    'see https://user:secret@host.example/a and http://token@b.example',
    'see https://***@host.example/a and http://***@b.example',
  ],
  ['"https://user:p@ss@host.example/a@v1"', '"https://***@host.example/a@v1"'],
  ['https://user:ab/cd+e=@host.example/a', 'https://***@host.example/a'],
  ['git::https://token@host.example/a?ref=v1', 'git::https://***@host.example/a?ref=v1'],
  ['ssh://deploy:secret@host.example/a', 'ssh://deploy:***@host.example/a'],
  ['- user:secret@github.com/a/b', '- user:***@github.com/a/b'],
  ['https://host.example/a.yaml?private_token=abc&ref=v1', 'https://host.example/a.yaml?private_token=***&ref=v1'],
  ['https:/user:secret@host.example/a', 'https:/***@host.example/a'],
  ['https//token@host.example/a', 'https//***@host.example/a'],
  ['https:token@host.example/a', 'https:***@host.example/a'],
  ['https://user:1234/5@host.example/a', 'https://***@host.example/a'],
  ['Write "https://user/se/cret@host.example/a".', 'Write "https://***@host.example/a".'],
  ['https://user:se cret@host.example/a', 'https://***@host.example/a'],
  ['--repo-url=user:se/cret@gitea/a', '--repo-url=user:***@gitea/a'],
  ['ghp_0123456789abcdefghij@host.example/a', '***@host.example/a'],
])('masks %s', (text, masked) => {
  expect(maskCredentials(text)).toBe(masked);
  expect(maskCredentials(masked)).toBe(masked);
  expect(maskInPlace(text)).toHaveLength(text.length);
  expect(maskInPlace(text).replace(/\*+/g, '***')).toBe(masked);
});

test.each([
  'git@github.com:a/b.git',
  'https://git@host.example/a',
  'ssh://deploy@host.example:22/a',
  'https://host.example:8443/a@v1',
  'https://host.example/a, from someone@example.com',
  'image: nginx:1.27@sha256:abc',
  'registry.example:5000/a/b:1.27@sha256:abc',
  'https://cdn.example/gh/a/b@main/c.yaml',
  'https://host.example/a/b@v1.2.3/c.yaml',
  'git@host.example:a/b@v1',
  'git::git@host.example:a/b.git//c',
])('leaves %s alone', (text) => {
  expect(maskCredentials(text)).toBe(text);
});

test.each(['://', 'a:', 'https://a:', '@', '?token', ' a:b', 'a'])('stays quick on a megabyte of %j', (piece) => {
  const text = `https://${piece.repeat(1_000_000 / piece.length)} @`;
  expect(maskInPlace(text)).toHaveLength(text.length);
  expect(parseRepoUrl(text)).toBeUndefined();
});

test('whatever is accepted means the same host to another parser, and holds no secret', () => {
  let seed = 20_240_229;
  const pick = <T>(items: T[]): T => {
    seed = (seed * 48_271) % 2_147_483_647;
    return items[seed % items.length];
  };
  const starts = ['https://', 'http://', 'ssh://', 'git@', '', 'https://u:SECRET@', 'ssh://u:SECRET@', 'ext::'];
  const pieces = [
    'a.example',
    'b.example',
    '/',
    '/',
    'repo',
    '.git',
    ':22',
    ...':@.-#?[]\\ \n%é',
    '..',
    '%2f',
    '[::1]',
  ];
  let accepted = 0;
  for (let round = 0; round < 50_000; round++) {
    const text = pick(starts) + Array.from({ length: pick([1, 2, 3, 4, 5, 6, 8]) }, () => pick(pieces)).join('');
    expect(maskInPlace(text).length).toBe(text.length);
    const address = parseAddress(text);
    if (!address) continue;
    accepted++;
    const { url, host } = address;
    const again = parseAddress(url);
    const asUrl = url.startsWith(`${address.transport}://`) ? url : `ssh://${url.replace(/:(?![:\d]*\])/, '/')}`;
    const faults = [
      (url + maskCredentials(text)).includes('SECRET') && 'secret',
      /^-|\n/.test(url) && 'option',
      again?.url !== url && 'unstable',
      repoKey(url) !== repoKey(text) && 'key',
      URL.canParse(asUrl) && new URL(asUrl).hostname !== host && 'host',
    ];
    expect(faults.filter(Boolean), JSON.stringify(text)).toEqual([]);
  }
  expect(accepted).toBeGreaterThan(1000);
});
