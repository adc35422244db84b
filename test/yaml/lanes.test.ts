import { expect, test } from 'vitest';
import type { YamlDocument } from '../../src/yaml/document.ts';
import { ParsedDocument } from '../../src/yaml/parsed-document.ts';
import { splitDocuments } from '../../src/yaml/split.ts';
import { mutations } from './mutations.ts';
import { sourceText, where } from './support.ts';

function everything(document: YamlDocument): string {
  const { shape, id, hasItems, strictProblem } = document;
  const facts = [shape, id, hasItems, strictProblem, document.node(), document.resourceNode()];
  return JSON.stringify(facts, (key, value) =>
    key === 'file' ? undefined : value instanceof Map ? [...value] : value,
  );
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
