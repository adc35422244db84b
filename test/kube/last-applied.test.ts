import { expect, it } from 'vitest';
import { annotationBytesWhenApplied, MOST_ANNOTATION_BYTES, mayBeTooLarge } from '../../src/kube/last-applied.ts';
import { parseYaml } from '../../src/yaml/read.ts';

const bodyOf = (data) =>
  parseYaml({ path: 'object.yaml', origin: { kind: 'checkout' }, text: JSON.stringify(data) }).documents[0].node();

it.each([
  ['an annotation that Go escapes', { metadata: { annotations: { page: '<'.repeat(38_000) } } }],
  ['text of three bytes a character', { data: { page: '漢'.repeat(88_000) } }],
  ['many long numbers', { spec: Array(14_000).fill(-0.1234567890123456) }],
  ['many empty values', { spec: Array(88_000).fill('') }],
])('never rules out an object that is too large: %s', (_, data) => {
  const body = bodyOf(data);
  expect(annotationBytesWhenApplied(body)).toBeGreaterThan(MOST_ANNOTATION_BYTES);
  expect(mayBeTooLarge(body)).toBe(true);
});

it('rules out an ordinary object', () => {
  expect(mayBeTooLarge(bodyOf({ data: { page: 'x'.repeat(5000) } }))).toBe(false);
});
