import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { compileGlob } from '../../src/golang/glob.ts';
import { seeded } from './random.ts';

test.each([
  ['gobwas', '*.yaml', ['a.yaml', 'a/b.yaml'], ['a.yml']],
  ['gobwas', '**/*.yaml', ['a/b.yaml'], ['b.yaml']],
  ['gobwas', 'a/**/b.yaml', ['a/b.yaml', 'a/x/y/b.yaml'], ['b.yaml']],
  ['gobwas', '{a/**/b.yaml,c}', ['a/b.yaml', 'c'], []],
  ['gobwas', 'a/**/*.yaml', ['a/b/x.yaml'], ['a/x.yaml']],
  ['gobwas', '{a.yaml, b.yaml}', ['a.yaml', ' b.yaml'], ['b.yaml']],
  ['gobwas', '{one}{1..3}', ['one1..3'], ['one2']],
  ['gobwas', '{a,{b,c}d', ['a', 'cd'], ['c']],
  ['gobwas', '[^a]?', ['^/', 'a😀'], ['b/']],
  ['gobwas', '[!a-c]', ['d'], ['b']],
  ['gobwas', '[a-z0-9]', [], ['a', '0']],
  ['gobwas', '', [''], ['a']],
  ['gobwas-slash', 'https://host/*', ['https://host/a'], ['https://host/a/b']],
  ['gobwas-slash', 'https://host/**', ['https://host/a/b'], ['https://hosts/a']],
  ['match', 'a/**', ['a/b', 'a/.b'], ['a/b/c', 'a']],
  ['match', './a/*', [], ['a/b']],
  ['match', '{a,b}', ['{a,b}'], ['a']],
  ['match', '[^a-c0]\\*', ['d*'], ['b*', '0*', 'dd']],
  ['match', '[a-]', [], ['a', '-']],
  ['zglob', './**/Chart.yaml', ['Chart.yaml', 'a/b/Chart.yaml'], ['aChart.yaml']],
  ['zglob', '*.{yml,yaml}', ['a.yml'], ['a/b.yml']],
  ['zglob', '{*.a,b}', ['*.a', 'b'], ['x.a']],
  ['zglob', 'a?*', ['a?b'], ['ab']],
  ['zglob', '[ab]', ['[ab]'], ['a']],
  ['doublestar', 'a/**/c.json', ['a/c.json', 'a/x/y/c.json'], ['a/xc.json']],
  ['doublestar', 'a/**', ['a', 'a/b/c'], ['ab']],
  ['doublestar', 'a**/b', ['ax/b'], ['a/x/b']],
  ['doublestar', '{**/a,[!b]}', ['a', 'x/y/a', 'c'], ['b']],
  ['doublestar', '{a', [], ['a', '{a']],
  ['pathspec', 'a/*/c.json', ['a/x/c.json', 'a/x/y/c.json'], ['a/c.json']],
  ['pathspec', ':(glob)a/*/c.json', ['a/x/c.json'], ['a/x/y/c.json']],
  ['pathspec', './a', ['a', 'a/b/c'], ['ab']],
  ['pathspec', '', [], ['a']],
])('%s %j', (dialect, pattern, hits, misses) => {
  expect([...hits, ...misses].filter(compileGlob(pattern, dialect))).toEqual(hits);
});

test('pathspecs select what git ls-files does', () => {
  const root = mkdtempSync(join(tmpdir(), 'pathspec-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const files = ['.h/c.json', '[a]/1', 'a/b/c.json', 'a/b/d/c.json', 'a/c.json', 'ab/1', 'b', 'c.json'];
  for (const file of files) {
    mkdirSync(dirname(join(root, file)), { recursive: true });
    writeFileSync(join(root, file), '');
  }
  const git = (...args) => execFileSync('git', args, { cwd: root, encoding: 'utf8' });
  git('init', '-q');
  git('add', '-f', '.');
  const random = seeded(1);
  const segment = () =>
    random.pick(['a', 'a', 'b', '.', '*', '**', '?', 'a*', '*.json', 'c.json', '[a]', '[!a]', '[[:digit:]]', '{a,b}']);
  for (let round = 0; round < 200; round++) {
    const pattern = [segment(), ...random.some(2, segment)].join('/') + random.pick(['', '', '', '/']);
    const listed = git('ls-files', '-z', '--', pattern).split('\0').slice(0, -1);
    expect(files.filter(compileGlob(pattern, 'pathspec')), pattern).toEqual(listed);
  }
});

test.each(['gobwas', 'gobwas-slash', 'match', 'zglob', 'doublestar', 'pathspec'])('%s never backtracks', (dialect) => {
  const patterns = [
    `${'*a'.repeat(200)}b`,
    `${'**/'.repeat(200)}b`,
    `${'{a,*,}'.repeat(200)}b`,
    `${'{a,'.repeat(20_000)}${'}'.repeat(20_000)}b`,
  ];
  const texts = ['a'.repeat(1000), 'a/'.repeat(500)];
  expect(patterns.flatMap((pattern) => texts.filter(compileGlob(pattern, dialect)))).toEqual([]);
});

test('a pattern with more states than are remembered still matches exactly', () => {
  const random = seeded(2);
  const matches = compileGlob(`*a${'?'.repeat(20)}`, 'gobwas');
  const texts = Array.from({ length: 2000 }, () => random.text(['a', 'b'], 60));
  expect(texts.filter(matches)).toEqual(texts.filter((text) => text.at(-21) === 'a'));
});
