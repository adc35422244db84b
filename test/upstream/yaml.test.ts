import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { mutations } from '../yaml/mutations.ts';
import { data, first } from '../yaml/support.ts';

const scratch = mkdtempSync(join(tmpdir(), 'yaml-upstream-'));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

const TEMPLATE = `results: {{ range .Files.Get "texts.json" | fromJsonArray }}
- {{ fromYaml . | toJson | b64enc | quote }}
{{- end }}
`;

/** What sigs.k8s.io/yaml makes of each text. Helm puts a failure under the key `Error`. */
function helmReads(texts: string[]): Record<string, unknown>[] {
  const chart = join(scratch, 'chart');
  mkdirSync(join(chart, 'templates'), { recursive: true });
  writeFileSync(join(chart, 'Chart.yaml'), 'apiVersion: v2\nname: chart\nversion: 1.0.0\n');
  writeFileSync(join(chart, 'templates/results.yaml'), TEMPLATE);
  writeFileSync(join(chart, 'texts.json'), JSON.stringify(texts));
  const output = execFileSync('helm', ['template', chart], { encoding: 'utf8', maxBuffer: 2 ** 28 });
  return [...output.matchAll(/^- "(.*)"$/gm)].map((found) =>
    JSON.parse(Buffer.from(`${found[1]}`, 'base64').toString()),
  );
}

function kustomizeAccepts(content: string | Buffer): boolean {
  writeFileSync(join(scratch, 'kustomization.yaml'), 'resources: [object.yaml]\n');
  writeFileSync(join(scratch, 'object.yaml'), content);
  const { status, error } = spawnSync('kustomize', ['build', scratch]);
  if (error) throw error;
  return status === 0;
}

test('we never reject what Helm reads, and read the same values', () => {
  const texts = [...mutations(1, 10_000)];
  const results = helmReads(texts);
  expect(results).toHaveLength(texts.length);
  const tally = { read: 0, rejected: 0, caught: 0, missed: 0, undecided: 0 };
  texts.forEach((text, index) => {
    const document = first(text);
    if (document.problem?.kind === 'limit') tally.undecided++;
    if (results[index]?.Error) {
      tally.rejected++;
      if (document.problem?.kind === 'syntax') tally.caught++;
      if (!document.problem) tally.missed++;
      return;
    }
    expect(document.problem?.kind, text).not.toBe('syntax');
    if (document.problem) return;
    tally.read++;
    expect(data(document.node()), text).toEqual(results[index]);
  });
  // Pinned, so that one more miss fails. `missed`: Helm rejects it and we read it. `undecided`: we say that we cannot tell.
  expect(tally).toEqual({ read: 3623, rejected: 6356, caught: 5952, missed: 27, undecided: 398 });
});

test('we never reject a resource file that kustomize builds', () => {
  let rejected = 0;
  let caught = 0;
  for (const text of mutations(2, 600)) {
    const { problem, strictProblem } = first(text);
    const weReject = (problem ?? strictProblem)?.kind === 'syntax';
    if (kustomizeAccepts(text)) expect(weReject, text).toBe(false);
    else {
      rejected++;
      if (weReject) caught++;
    }
  }
  expect({ caught, rejected }).toEqual({ caught: 403, rejected: 424 });
});

const OBJECT = 'apiVersion: v1\nkind: Sample\nmetadata:\n  name: web\n';

test.each([
  'spec: {a: 1, "a": 2}',
  'spec: {80: a}',
  'spec: {true: a}',
  'spec: {1.5: a}',
  'spec: {2024-01-31: a}',
  'spec: {2024-13-01: a}',
  'spec: {yes: a, "80": b}',
  '80: a',
  'spec: [null, ~]',
  '  annotations: {a: b, a: c}',
  '  annotations: {80: a}',
  '  labels: {a: b, a: c}',
  'a: &a {b: 1}\nc: {b: 2, <<: *a}',
  'a: &a {b: 1}\nc: {<<: *a, <<: *a}',
  'a: caf\xe9',
])('strictProblem is set exactly when kustomize rejects %j', (body) => {
  const bytes = Buffer.from(`${OBJECT}${body}\n`, 'latin1');
  const { problem, strictProblem } = first(bytes);
  expect(problem).toBeUndefined();
  expect(strictProblem === undefined).toBe(kustomizeAccepts(bytes));
});

test('scalars and keys are typed as Helm types them', () => {
  const words =
    `y No oN ~ Null nULL 0 -0x1F 0X1f 0o17 0b11 017 08 1_000 _1 +1 1. .5 .5_5 ._5 1.10 1e3 1E+3 1234e56 e123456 1e999
    . - + 0x 1:30 2024-01-31 1.2.3 123456789.5 100000.0 1000000.0 0.00001 0xFFFFFFFFFFFFFFFFF =`.split(/\s+/);
  const texts = words.flatMap((word) => [`a: [${word}]\n`, `a: {${word} : b}\n`]);
  const results = helmReads(texts);
  texts.forEach((text, index) => {
    expect(data(first(text).node()), text).toEqual(results[index]?.Error ? undefined : results[index]);
  });
});
