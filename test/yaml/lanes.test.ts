import { expect, test } from 'vitest';
import { NodeBuilder } from '../../src/yaml/builder.ts';
import type { YamlDocument } from '../../src/yaml/document.ts';
import { ParsedDocument } from '../../src/yaml/parsed-document.ts';
import { readErrorOf } from '../../src/yaml/read-error.ts';
import { scan } from '../../src/yaml/scanner.ts';
import { SmallMap } from '../../src/yaml/small-map.ts';
import { splitDocuments } from '../../src/yaml/split.ts';
import { mutations } from './mutations.ts';
import { sourceText, where } from './support.ts';

const asJson = (facts: unknown): string =>
  JSON.stringify(facts, (key, value) => {
    if (key === 'file') return undefined;
    return value instanceof Map || value instanceof SmallMap ? [...value] : value;
  });

function everything(document: YamlDocument): string {
  const { shape, id, hasItems, strictProblem } = document;
  return asJson([shape, id, hasItems, strictProblem, document.node(), document.resourceNode()]);
}

test('on mutated documents nothing crashes, and the fast lane agrees with the general reader', () => {
  let read = 0;
  let rejected = 0;
  for (const text of mutations(3, 5000)) {
    const source = sourceText(text);
    for (const part of splitDocuments(text, -1)) {
      const fast = new ParsedDocument(source, part, 'fast');
      const general = new ParsedDocument(source, part, 'general');
      if (fast.problem) {
        rejected++;
        expect(where(fast.problem.at), text).toMatch(/^\d+:\d+-\d+$/);
        expect(fast.problem.message, text).not.toBe('');
      } else if (general.problem) expect(general.problem.kind, text).toBe('limit');
      else {
        read++;
        expect(everything(fast), text).toBe(everything(general));
      }
    }
  }
  expect(Math.min(read, rejected)).toBeGreaterThan(1500);
});

test('a document that is read only once is one that kustomize reads in the same way', () => {
  const special = ['a: yes', 'on: 1', '1: a', 'a: {2001-01-01: b}', 'a: 1\na: 2', 'a: &a {b: 1}\nc: {b: 2, <<: *a}'];
  let shared = 0;
  for (const text of [...special, ...mutations(4, 3000)]) {
    const source = sourceText(text);
    for (const part of splitDocuments(text, -1)) {
      const document = new ParsedDocument(source, part, 'fast');
      const asResource = new NodeBuilder(source, 'resource');
      if (document.shape === 'empty' || part.strictFault || readErrorOf(() => scan(part, asResource, false))) continue;
      if (document.node() === document.resourceNode()) shared++;
      expect(asJson(document.resourceNode()), text).toBe(asJson(asResource.root));
      expect(document.strictProblem?.message, text).toBe(asResource.strictFault?.message);
    }
  }
  expect(shared).toBeGreaterThan(300);
});
