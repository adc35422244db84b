import { expect, test } from 'vitest';
import { meets, parseSelector } from '../../src/kube/labels.ts';

test('reads every form of requirement', () => {
  expect(parseSelector('a=b, c == d,e!=,example.com/f in (g, h),i notin (j),k, !l')).toEqual([
    { key: 'a', operator: 'In', values: ['b'] },
    { key: 'c', operator: 'In', values: ['d'] },
    { key: 'e', operator: 'NotIn', values: [''] },
    { key: 'example.com/f', operator: 'In', values: ['g', 'h'] },
    { key: 'i', operator: 'NotIn', values: ['j'] },
    { key: 'k', operator: 'Exists', values: [] },
    { key: 'l', operator: 'DoesNotExist', values: [] },
  ]);
  expect(parseSelector(' ')).toEqual([]);
});

test.each([
  'a=b,',
  'a=b c',
  'a in b',
  'a in (b',
  '!a=b',
  '!',
  'a>1',
  'a: b',
  'a=*',
  'A.com/b',
  'a/b/c',
  `a=${'b'.repeat(64)}`,
])('refuses %j', (text) => {
  expect(parseSelector(text)).toBeUndefined();
});

test.each([
  ['In', [true, false, false]],
  ['NotIn', [false, true, true]],
  ['Exists', [true, true, false]],
  ['DoesNotExist', [false, false, true]],
])('%s on a listed, another and an absent value', (operator, expected) => {
  expect(['a', '', undefined].map((value) => meets({ key: 'k', operator, values: ['a'] }, value))).toEqual(expected);
});
