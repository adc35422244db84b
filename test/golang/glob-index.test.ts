import { expect, test } from 'vitest';
import { compileGlob } from '../../src/golang/glob.ts';
import { PatternIndex, TextIndex } from '../../src/golang/glob-index.ts';

/** Every text of up to so many of these parts. */
const words = (parts, most) =>
  most === 0 ? [''] : ['', ...parts.flatMap((part) => words(parts, most - 1).map((rest) => part + rest))];

const TEXTS = words(['a', 'b', '/', ','], 4);
const PATTERNS = [
  ...words(['a', '/b', '*', '**/', '/**', '?', '[ab]', '{a,b}', '{', ',', '}', '\\a'], 3),
  '{a*,*/b}',
  '{a,b/*,}',
];

test.each(['gobwas', 'gobwas-slash', 'doublestar'])('neither index loses a match in %s', (dialect) => {
  // Doublestar cleans a pattern first, and so does the caller that indexes those.
  const patterns = PATTERNS.filter((pattern) => dialect !== 'doublestar' || !/\/\/|\/$|^$/.test(pattern));
  const [byText, byPattern] = [new PatternIndex(patterns, (pattern) => pattern), new TextIndex(TEXTS)];
  const candidates = new Map(TEXTS.map((text) => [text, new Set(byText.mayMatch(text).flat())]));
  const lost = patterns.flatMap((pattern) => {
    const matching = TEXTS.filter(compileGlob(pattern, dialect));
    const offered = new Set(byPattern.mayMatch(pattern));
    return matching
      .filter((text) => !offered.has(text) || !candidates.get(text).has(pattern))
      .map((text) => [pattern, text]);
  });
  expect(lost).toEqual([]);
});

test('among a thousand, each index offers only the one that fits', () => {
  const numbers = Array.from({ length: 1000 }, (_, number) => number);
  const patterns = new PatternIndex(numbers, (number) => `teams/*/app${number}.yaml`);
  expect(patterns.mayMatch('teams/web/app17.yaml').flat()).toEqual([17]);
  const texts = new TextIndex(numbers.map((number) => `m${number}/cm.yaml`));
  expect(texts.mayMatch('m170/*.yaml')).toEqual(['m170/cm.yaml']);
});
