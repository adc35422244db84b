import { expect, it } from 'vitest';
import { getItems, getText } from '../../src/yaml/node.ts';
import { parseYaml } from '../../src/yaml/read.ts';
import { traceRendered } from '../../src/yaml/trace.ts';

const fileOf = (text) => ({ path: 'template.yaml', origin: { kind: 'checkout' }, text });

/** The line of the template that each printed item's `type` is traced to. */
function linesOfTypes(template, printed) {
  const root = parseYaml(fileOf(printed)).documents[0].node();
  const span = { file: fileOf(template), start: 0, end: template.length };
  const traced = traceRendered(root, { template: span, data: [], assumption: () => undefined });
  const lineEnds = new Map([...template.matchAll(/\n/g)].map(({ index }, line) => [index, line + 1]));
  return getItems(traced, 'fields').map((item) => lineEnds.get(getText(item, 'type').end));
}

it('prefers a line that states the value to one whose action could print it, and goes on from there', () => {
  const template = 'fields:\n- type: {{ .a }}\n- type: string\n- type: x-{{ .b }}\n- type: string\n';
  const printed = 'fields:\n- type: object\n- type: string\n- type: x-list\n- type: string\n';
  expect(linesOfTypes(template, printed)).toEqual([2, 3, 4, 5]);
});

it('traces a template with very many lines of one key, as CRDs have, in linear time', () => {
  const count = 60_000;
  const template = `fields:\n${Array.from({ length: count }, (_, index) => `- type: t${index}\n`).join('')}`;
  const started = performance.now();
  const lines = linesOfTypes(template, template);
  expect(performance.now() - started).toBeLessThan(10_000);
  expect(lines).toEqual(Array.from({ length: count }, (_, index) => index + 2));
});
