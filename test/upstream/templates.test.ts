import { expect, test } from 'vitest';
import { renderTemplate } from '../../src/golang/template/render.ts';
import { DATA, randomTemplate, toValue } from '../golang/generate.ts';
import { seeded } from '../golang/random.ts';
import { helmTpl } from './helm-tpl.ts';

const random = seeded(1);
const cases = Array.from({ length: 3000 }, () => {
  const text = randomTemplate(random);
  return { text, result: renderTemplate(text, toValue(DATA), { missingKey: 'zero' }) };
});

test('all but 190 of the 3,000 generated templates are decided', () => {
  expect(cases.filter(({ result }) => result.status === 'unknown')).toHaveLength(190);
});

test('valid templates give the text that Helm gives', () => {
  const valid = cases.filter(({ result }) => result.status === 'ok');
  expect(valid.length).toBeGreaterThan(1500);
  const { outputs, failure } = helmTpl(
    valid.map(({ text }) => text),
    DATA,
  );
  expect(failure).toBeUndefined();
  for (const [index, { text, result }] of valid.entries()) {
    expect(result.text.replaceAll('<no value>', ''), text).toBe(outputs[index]);
  }
});

test.each([
  ['parse', 50],
  ['execute', 100],
])('templates that fail to %s fail there in Helm', (phase, count) => {
  const failing = cases.filter(({ result }) => result.phase === phase).slice(0, count);
  expect(failing).toHaveLength(count);
  for (const { text } of failing) {
    const { failure = '' } = helmTpl([text], DATA);
    expect(failure, text).toMatch(
      phase === 'parse' ? /cannot parse template/ : /error during tpl function execution|execution error/,
    );
  }
});
