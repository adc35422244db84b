import { RE2JS } from 're2js';
import { expect, test, vi } from 'vitest';
import { compileRegexp, matchesWhole } from '../../src/golang/regexp.ts';

test.each([
  ['b+', 'abbc', true],
  ['^b', 'abc', false],
  ['(?i)^[[:alpha:]]+\\z', 'aBc', true],
  ['(?P<name>a)', 'a', true],
  ['(a+)+$', `${'a'.repeat(5000)}b`, false],
  ['a(?=b)', 'ab', undefined],
  ['(a)\\1', 'aa', undefined],
  ['*', 'a', undefined],
])('compileRegexp %j', (source, text, expected) => {
  expect(compileRegexp(source)?.test(text)).toBe(expected);
});

test.each([
  ['web', 'web', true],
  ['web', 'web-1', false],
  ['argoproj.io', 'argoproj-io', true],
  ['web-.*', 'web-1', true],
  ['web-.*', 'my-web-1', false],
  ['a|b', 'ab', false],
  ['a|b', 'b', true],
  ['*', 'a', undefined],
])('matchesWhole %j against %j', (source, text, expected) => {
  expect(matchesWhole(source, text)).toBe(expected);
});

test('a plain name is matched without the engine', () => {
  const compile = vi.spyOn(RE2JS, 'compile');
  expect(['my-app', 'apps.example.com', 'system:node'].map((name) => matchesWhole(name, name))).toEqual([
    true,
    true,
    true,
  ]);
  expect(compile).not.toHaveBeenCalled();
  compile.mockRestore();
});
