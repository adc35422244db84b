import { expect, test } from 'vitest';
import { isConstraint, isVersion, maxSatisfying, satisfies } from '../../src/golang/semver.ts';

test.each([
  ['1.2.3', true, true],
  ['v1', true, true],
  ['01.2', true, true],
  ['1.2.3-rc.1+build', true, true],
  ['1.x', false, true],
  ['*', false, true],
  ['>=1 <2', false, true],
  ['>= 1.0.0, < 2.0.0', false, true],
  ['1 - 2 || 4', false, true],
  ['1.2.3-01', false, false],
  ['1.2.3.4', false, false],
  ['18446744073709551616', false, false],
  ['>=1,', false, false],
  ['>=1<2', false, false],
  ['V1', false, false],
  ['main', false, false],
  ['', false, false],
])('%j: version %s, constraint %s', (text, version, constraint) => {
  expect([isVersion(text), isConstraint(text)]).toEqual([version, constraint]);
});

test.each([
  ['^1.2', ['1.2.0', 'v1.9'], ['1.1.9', '2.0.0', '1.3.0-rc.1']],
  ['^0.2.3', ['0.2.9'], ['0.3.0']],
  ['^0.0.3', ['0.0.3'], ['0.0.4']],
  ['^*', ['0.0.0'], ['1.0.0']],
  ['~1.2', ['1.2.7'], ['1.3.0']],
  ['~0.0.0', ['5.0.0'], []],
  ['1.*.3', ['1.9.0'], ['2.0.3']],
  ['>1.2', ['1.3.0'], ['1.2.9']],
  ['=<1.2', ['1.2.9'], ['1.3.0']],
  ['!=1.2', ['1.3.0'], ['1.2.9']],
  ['1.2 - 1.4', ['1.2.0', '1.4.9'], ['1.5.0']],
  ['>=1.0.0-0', ['2.0.0-rc.1'], ['0.9.0-rc.1']],
  ['<1 || >=3', ['0.1', '3'], ['2']],
])('%s', (constraint, inside, outside) => {
  expect([...inside, ...outside].filter((version) => satisfies(version, constraint))).toEqual(inside);
});

test('satisfies cannot tell when either side does not parse', () => {
  expect([satisfies('main', '*'), satisfies('1.0.0', 'main')]).toEqual([undefined, undefined]);
});

test('maxSatisfying orders by precedence and gives the tag as it is written', () => {
  const tags = ['latest', 'v1.9.0', 'v1.10.0', '1.10.0', 'v2.0.0-rc.2', 'v2.0.0-rc.10'];
  expect(['*', '1.9.x', '*-0', '3.x', 'main'].map((range) => maxSatisfying(tags, range))).toEqual([
    'v1.10.0',
    'v1.9.0',
    'v2.0.0-rc.10',
    undefined,
    undefined,
  ]);
});
