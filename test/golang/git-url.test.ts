import { expect, test } from 'vitest';
import { normalizeGitUrl, urlScheme } from '../../src/golang/git-url.ts';

test.each([
  [' https://Example.com/Org/Repo.git ', 'https://example.com/org/repo'],
  ['https://example.com/org/repo.git/', 'https://example.com/org/repo.git/'],
  ['https://user:pass@example.com:443/r.git.git', 'https://user:pass@example.com:443/r.git'],
  ['git@example.com:org/repo.git', 'git@example.com/org/repo'],
  ['ssh://git@example.com/org/repo', 'git@example.com/org/repo'],
  ['ssh://git@example.com:22/org/repo', 'git@example.com:22/org/repo'],
  ['ssh://git@example.com:org/repo', ''],
  ['https://example.com/my project/é', 'https://example.com/my%20project/%C3%A9'],
  ['https://example.com/a%2Fb', 'https://example.com/a%2fb'],
  ['https://example.com/100%', ''],
  ['*', '*'],
  ['https://*.example.com/**', 'https://*.example.com/**'],
  ['https://example.com/{a,b}/*', 'https://example.com/%7Ba,b%7D/%2A'],
  ['https://{a,b}.example.com/r', ''],
  ['!https://example.com/r', ''],
  ['registry.example.com/charts', 'registry.example.com/charts'],
])('normalizeGitUrl %j', (url, expected) => {
  expect(normalizeGitUrl(url)).toBe(expected);
});

test.each([
  ['HTTPS://example.com/values.yaml', 'https'],
  ['secrets+age-import:///key?values.yaml', 'secrets+age-import'],
  ['c:values.yaml', 'c'],
  ['values.yaml', ''],
  ['dir/a:b.yaml', ''],
  ['secrets://$values/a.yaml', 'secrets'],
  ['https://bad host/values.yaml', ''],
  ['git@example.com:org/repo', ''],
])('urlScheme %j', (text, expected) => {
  expect(urlScheme(text)).toBe(expected);
});
