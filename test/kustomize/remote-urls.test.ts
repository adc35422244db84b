// remote-urls.json holds what five kustomize versions did with each URL; remote-verdicts.json what we say of it.
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { isHttpUrl, parseGitBase } from '../../src/kustomize/remote-url.ts';
import { seeded } from '../golang/random.ts';
import { verdictOf } from './verdict.ts';

const table = (name) => JSON.parse(readFileSync(new URL(`../data/${name}.json`, import.meta.url), 'utf8'));
const [ROWS, VERDICTS] = [table('remote-urls'), table('remote-verdicts')];
const splitOf = (base) => base && { cloneUrl: base.cloneUrl, ref: base.ref, path: base.path };

describe.each([
  ['5.8.1', 5],
  ['5.4.3', 5],
  ['5.0.4', 5],
  ['4.5.7', 4],
])('kustomize %s', (version, major) => {
  const rows = ROWS.map(({ url, all, byVersion }) => ({ url, seen: all ?? byVersion[version] }));

  test('every URL is split as it was observed to be', () => {
    for (const { url, seen } of rows) {
      const base = parseGitBase(url, major);
      expect.soft(splitOf(base), url).toEqual(splitOf(seen.kind === 'git' ? seen : seen.gitFallback));
      if (seen.kind === 'git') expect.soft(base?.submodules, url).toBe(seen.submodules ?? true);
      if (seen.kind !== 'rejected') expect.soft(isHttpUrl(url), url).toBe(seen.kind === 'http' || !!seen.httpFirst);
    }
  });

  test('every URL has its verdict', () => {
    const expected = (url) => (typeof VERDICTS[url] === 'string' ? VERDICTS[url] : VERDICTS[url][major]);
    for (const { url } of rows) expect.soft(verdictOf(url, major), url).toBe(expected(url));
  });

  test('a URL that clones the right folder at the right ref is never misread', () => {
    // GitHub over SSH takes no user but git and org-N, and a URL with no scheme and no colon is a path to git.
    const isUsable = /^(https?:\/\/|ssh:\/\/[^/:]*(:\d+)?\/|(git|gitea|org-\d+)@[^/]+:\/?[a-z])/;
    const working = rows.filter(
      ({ url, seen }) =>
        seen.kind === 'git' &&
        isUsable.test(seen.cloneUrl) &&
        /(acme|team|ops|infra|_git|repos)\/platform(\.git)?$/.test(seen.cloneUrl) &&
        ['', 'deploy/base'].includes(seen.path) &&
        ['', 'v1.2.0', 'release/1.2'].includes(seen.ref) &&
        // Kustomize 4 takes this company's host for github.com.
        !(major === 4 && url.includes('github.company')),
    );
    expect(working.length).toBeGreaterThan(80);
    expect(working.map(({ url }) => [url, verdictOf(url, major)]).filter(([, is]) => /^misread/.test(is))).toEqual([]);
  });

  test('a spelling that is offered is read as meant', () => {
    for (const { url } of rows) {
      const [verdict, spelling] = verdictOf(url, major).split(' -> ');
      if (!spelling) continue;
      expect.soft(verdictOf(spelling, major), url).toMatch(/^(fine|unpinned|file|local)/);
      const read = parseGitBase(spelling, major);
      if (verdict.endsWith('legacy')) expect.soft(read, url).toEqual(parseGitBase(url, major));
      else if (read && !verdict.includes('legacy') && url.includes('deploy/base')) {
        expect.soft(read.path, url).toBe('deploy/base');
        expect.soft(read.cloneUrl, url).toMatch(/[/:](platform|acme\.github\.io)(\.git)?$/);
        expect.soft(read.ref, url).toMatch(/^(v1|v1\.2\.0(\+k3s1)?|main)$/);
      }
    }
  });
});

test.each([
  ['https://github.com/acme/platform/files/1234/install.yaml', 'file'],
  ['https://github.com/user-attachments/files/1234/install.yaml', 'file'],
  ['https://github.com/acme/acme.github.io/releases/download/v1/install.yaml', 'file'],
  ['https://github.com/acme/platform/blob/main/install.yaml?raw=1', 'file'],
  ['https://acme.github.io/platform/v1/install', 'file'],
  ['https://gitlab.com/acme/infra/platform/-/raw/main/install', 'file'],
  ['https://gitlab.com/api/v4/projects/7/repository/files/install.yaml/raw?ref=main', 'file'],
  ['ssh://git@[fd00::1]/acme/platform.git//deploy?ref=v1', 'fine'],
  ['https://github.com/acme/platform//tree/main?ref=v1', 'fine'],
  ['https://github.com/acme/platform//raw/base?ref=v1', 'fine'],
  ['https://github.com/acme/platform//mirror/github.com/a/b?ref=v1', 'fine'],
  ['https://gitlab.com/acme/platform.git//github.com/a/b?ref=v1', 'fine'],
  ['example.com/widgets/base', 'local'],
])('%s is %s', (url, verdict) => expect(verdictOf(url, 5)).toBe(verdict));

test('no text crashes the URL code or makes it slow', () => {
  const { pick, below, text } = seeded(4);
  const pieces =
    'https:// ssh:// git:: git@ github.com gitlab.com / // : @ ? & # % %2F + .git _git/ .. ref= tree/ -/blob/ a 22 .yaml . [ \n \ud800 é'.split(
      ' ',
    );
  const mutated = () => {
    const { url } = pick(ROWS);
    const at = below(url.length);
    return url.slice(0, at) + text(pieces, 3).repeat(pick([1, 1, 1, 1, 1, 1, 1, 200])) + url.slice(at + below(4));
  };
  const urls = [
    ...Array.from({ length: 5000 }, mutated),
    ...Array.from({ length: 5000 }, () => text(pieces, 12)),
    ...pieces.flatMap((piece) =>
      ['', 'https://', 'github.com/a/', 'https://github.com/a/b?ref='].map((start) => start + piece.repeat(50_000)),
    ),
  ];
  for (const url of urls) {
    // Processor time, which a busy machine does not stretch.
    const before = process.cpuUsage();
    for (const major of [4, 5]) expect(verdictOf(url, major)).toMatch(/^(file|misread|suspect|local|fine|unpinned)/);
    expect(process.cpuUsage(before).user / 1000, url.slice(0, 100)).toBeLessThan(1000);
  }
});
