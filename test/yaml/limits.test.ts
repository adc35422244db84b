import { expect, test } from 'vitest';
import { LIMITS } from '../../src/common/limits.ts';
import { documents } from './support.ts';

const chain = (length: number, link: (previous: string) => string) =>
  `a0: &a0 {k: v}\n${Array.from({ length }, (_, index) => `a${index + 1}: &a${index + 1} ${link(`*a${index}`)}\n`).join('')}`;
const nine = (alias: string) => `[${Array(9).fill(alias).join(',')}]`;

test.each([
  ['50 MB', () => 'a: b\n'.repeat(10_000_000), '2 MB'],
  ['few characters of many bytes', () => `a: ${'語'.repeat(800_000)}\n`, '2 MB'],
  ['nested brackets', () => `${'['.repeat(10_000)}\n`, '200 levels'],
  ['nested lists', () => `${'- '.repeat(10_000)}a\n`, '200 levels'],
  ['nested brackets behind a tag', () => `a: !t ${'['.repeat(1_000_000)}\n`, '200 levels'],
  ['nested lists behind a tag', () => `- !t a\n${'- '.repeat(10_000)}a\n`, '200 levels'],
  ['nesting by aliases', () => chain(300, (alias) => `[${alias}]`), '200 levels'],
  ['an alias bomb', () => chain(30, nine), '1,000,000 values'],
  ['an alias bomb behind a tag', () => `t: !t a\n${chain(30, nine)}`, '1,000,000 values'],
  ['a merge bomb', () => chain(30, (alias) => `{<<: ${nine(alias)}}`), '1,000,000 values'],
])('%s names its limit, and the next document is read', (_, text, limit) => {
  const [bomb, next] = documents(`${text()}---\nkind: Pod\n`);
  expect(bomb?.problem).toMatchObject({ kind: 'limit', message: expect.stringContaining(limit) });
  expect(bomb?.node()).toBeUndefined();
  expect(next?.id.kind).toBe('Pod');
});

test.each(['', '!t '])('nesting up to the limit is read (%j)', (tag) => {
  const nested = (levels: number) => documents(`${tag}${'['.repeat(levels)}a${']'.repeat(levels)}`)[0];
  expect(nested(LIMITS.nesting)?.node()?.kind).toBe('list');
  expect(nested(LIMITS.nesting + 1)?.problem?.kind).toBe('limit');
});

test('an oversized document keeps its id', () => {
  const [document] = documents(
    `apiVersion: v1\ndata:\n  name: ${'x'.repeat(3e6)}\nkind: ConfigMap\nmetadata:\n  name: big\n`,
  );
  expect(document?.problem?.kind).toBe('limit');
  expect(document?.id).toEqual({ apiVersion: 'v1', kind: 'ConfigMap', name: 'big', namespace: '' });
});

test('a file of endless documents is cut short, and says so', () => {
  const all = documents('---\n'.repeat(1_000_000));
  expect(all).toHaveLength(LIMITS.buildObjects + 1);
  expect(all.at(-1)?.problem).toMatchObject({ kind: 'limit', message: expect.stringContaining('100,000 documents') });
});

test('a repeated key is found in a very large mapping', () => {
  const keys = Array.from({ length: 100_000 }, (_, index) => `k${index}: 1\n`).join('');
  expect(documents(`${keys}k7: 2\n`)[0]?.strictProblem?.message).toContain('"k7" is repeated');
});
