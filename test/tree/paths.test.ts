import { expect, test } from 'vitest';
import { baseName, dirName, isWithin, joinPath, sortBytewise } from '../../src/tree/paths.ts';

test.each([
  ['', '', ''],
  ['', '.', ''],
  ['a', '', 'a'],
  ['a', 'b/c', 'a/b/c'],
  ['a', './b//c/', 'a/b/c'],
  ['a/b', '../c', 'a/c'],
  ['a', '..', ''],
  ['a', '../../../b', '../../b'],
  ['a', '/b', 'a/b'],
  ['a', '.../..b/.c', 'a/.../..b/.c'],
])('"%s" joined with "%s" is "%s"', (directory, relative, joined) => {
  expect(joinPath(directory, relative)).toBe(joined);
});

test('splits a path', () => {
  expect(['a/b/c', 'a', ''].map(dirName)).toEqual(['a/b', '', '']);
  expect(['a/b/c', 'a', ''].map(baseName)).toEqual(['c', 'a', '']);
});

test('tells what lies within a directory', () => {
  expect(['a', 'a/b', 'ab', ''].map((path) => isWithin(path, 'a'))).toEqual([true, true, false, false]);
  expect(['', '..a', '..', '../a'].map((path) => isWithin(path, ''))).toEqual([true, true, false, false]);
});

test('sorts by UTF-8 bytes', () => {
  expect(sortBytewise(['😀', 'ａ', 'a', 'B'])).toEqual(['B', 'a', 'ａ', '😀']);
});
