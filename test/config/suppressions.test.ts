import { expect, it } from 'vitest';
import { covers, findSuppressions } from '../../src/config/suppressions.ts';

const find = (text) =>
  findSuppressions({ path: 'a.yaml', origin: { kind: 'checkout' }, text: text.replaceAll('@', 'gitops-lint-disable') });
const brief = (text) => find(text).map(({ line, rules }) => [line, rules.join('+')]);

it.each([
  ['a: 1\nb: 2 # @-line x/y -- it is made later', [[2, 'x/y']]],
  ['a: 1 #@-line', [[1, '']]],
  ['a: 1 # @-line -- every rule', [[1, '']]],
  ['a: 1 # @-line: x/y,x/z  w/* , v/u', [[1, 'x/y+x/z+w/*+v/u']]],
  ['a: 1 # an earlier note # @-line x/y # a later one', [[1, 'x/y']]],
  [`a: "it's #1" # @-line x/y`, [[1, 'x/y']]],
  ["a: it's # 'tis # @-line x/y", [[1, 'x/y']]],
  ['a: 1\n# @-file x/y -- generated', [['file', 'x/y']]],
  ['# @-next-line x/y\n  # more\n\na: 1\nb: 2', [[4, 'x/y']]],
  ['# @-next-line x/y -- r\r\n# more\ra: 1\r\n', [[3, 'x/y']]],
  ['a: 1 # @-next-line x/y', [[2, 'x/y']]],
  ['// @-next-line x/y\n// more\n{}', [[3, 'x/y']]],
  ['{{- /* @-next-line x/* -- r */ -}}\n{{/* more */}}\na: {{ .b }}', [[3, 'x/*']]],
  ['a: {{ .b }} {{/* @-line x/y */}}', [[1, 'x/y']]],
  [
    '# @-next-line x/y\n# @-next-line x/z\na: 1 # @-line x/w',
    [
      [3, 'x/y'],
      [3, 'x/z'],
      [3, 'x/w'],
    ],
  ],
])('reads %j', (text, expected) => {
  expect(brief(text)).toEqual(expected);
});

it.each([
  'a: 1',
  'a: "b # @-file"',
  "a: 'it''s # @-file'",
  'a: "b \\" # @-file"',
  'a: b#@-file',
  'a: https://@-file',
  '# Write @-file to silence it',
  '# @-lines x/y',
  '# @-file-name',
])('finds none in %j', (text) => {
  expect(find(text)).toEqual([]);
});

it('sits on the directive', () => {
  const [{ at }] = find('a: 1\nb: 2 #  @-line x/y -- r  \n');
  expect(at.file.text.slice(at.start, at.end)).toBe('gitops-lint-disable-line x/y -- r');
});

it.each([
  ['# @-line x/y', 'x/y', 1, true],
  ['# @-line x/y', 'x/y', 2, false],
  ['# @-line x/y', 'x/yz', 1, false],
  ['# @-line x/*', 'x/y', 1, true],
  ['# @-line x/*', 'xx/y', 1, false],
  ['# @-line because', 'x/y', 1, false],
  ['# @-file', 'x/y', 99, true],
])('%s covers %s on line %i: %s', (text, rule, line, expected) => {
  expect(covers(find(text)[0], rule, line)).toBe(expected);
});
