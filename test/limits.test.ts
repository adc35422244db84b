// Each hostile input runs through the bundled CLI under a cap on memory and time, beside an ordinary fault
// that must still be found.
import { execFile } from 'node:child_process';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { app, brief, configMap, resources } from './report/samples.ts';
import { cliPath } from './support/dist.ts';
import { createWorld, link, SELF_URL } from './support/world.ts';

const CLI = cliPath();
const CANARY = 'error source/path-missing canary.yaml:14';

async function run(files, prepare = (_world) => {}) {
  const world = await createWorld({
    'acme/gitops': { branches: { main: { ...files, 'canary.yaml': app('canary', 'gone') } } },
    'acme/other': { branches: { main: { 'web/cm.yaml': configMap('web') } } },
  });
  prepare(world);
  const options = { cwd: world.checkout(), env: world.env, timeout: 25_000, maxBuffer: 2 ** 26 };
  const args = ['--max-old-space-size=300', CLI, '--format', 'json', '--default-branch', 'main'];
  const { error, stdout, stderr } = await new Promise((done) =>
    execFile(process.execPath, args, options, (error, stdout, stderr) => done({ error, stdout, stderr })),
  );
  expect(error?.code, stderr).toBe(1);
  expect(readdirSync(world.env.TMPDIR)).toEqual([]);
  const report = JSON.parse(stdout);
  return {
    report,
    stdout,
    findings: brief(report.findings),
    open: report.unverified.map(({ reason, message }) => `${reason}: ${message}`),
  };
}

const listed = (text) => ({ 'web/kustomization.yaml': resources('big.yaml'), 'web/big.yaml': text });

const aliasBomb = Array.from(
  { length: 12 },
  (_, level) => `  a${level}: &a${level} [${Array(9).fill(level ? `*a${level - 1}` : 'x')}]`,
).join('\n');

const set = (generators, name) => `apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: { name: set }
spec:
  goTemplate: true
  generators: ${JSON.stringify(generators)}
  template:
    metadata: { name: web }
    spec:
      project: default
      destination: { name: in-cluster, namespace: web }
      source: { repoURL: "${SELF_URL}", path: ${JSON.stringify(name)} }
`;

const list = (key, length) => ({ list: { elements: Array.from({ length }, (_, index) => ({ [key]: `${index}` })) } });

test.each([
  [
    'a 50 MB document',
    () => listed(`${configMap('big')}data:\n${'  key: [a, b, c, d]\n'.repeat(2_500_000)}`),
    /^limit: .*MB/,
  ],
  [
    'a 5 MB Application',
    () => ({ 'big.yaml': app('big', 'web', { more: `  info:\n${'    - {name: a, value: b}\n'.repeat(200_000)}` }) }),
    /^limit: .*2 MB/,
  ],
  ['an alias bomb', () => listed(`${configMap('big')}data:\n${aliasBomb}\n`), /^limit: .*alias/],
  [
    '10,000 levels of flow nesting',
    () => listed(`${configMap('big')}data: ${'['.repeat(10_000)}${']'.repeat(10_000)}\n`),
    /^limit: .*200/,
  ],
  [
    '10,000 levels of block nesting',
    () => ({ 'big.yaml': app('big', 'web', { more: `  info:\n    ${'- '.repeat(10_000)}x\n` }) }),
    /^limit: .*200/,
  ],
  [
    'a matrix of millions',
    () => ({ 'set.yaml': set([{ matrix: { generators: [list('a', 3000), list('b', 3000)] } }], '{{.a}}') }),
    /^limit: .*20,?000/,
  ],
  [
    'a runaway template',
    () => ({ 'set.yaml': set([list('a', 1)], '{{range 100000}}{{range 100000}}{{end}}{{end}}') }),
    /^limit: /,
  ],
])('%s is unverified, with the limit named', async (_, files, expected) => {
  const { findings, open } = await run(files());
  expect(findings).toEqual([CANARY]);
  expect(open).toEqual([expect.stringMatching(expected)]);
});

test('a glob that would backtrack is matched at once', async () => {
  const more = `    directory:\n      include: "${'*a'.repeat(40)}b.yaml"\n`;
  const { findings } = await run({
    'app.yaml': app('web', 'web', { more }),
    [`web/${'a'.repeat(200)}.yaml`]: configMap('web'),
  });
  expect(findings).toEqual([CANARY, 'warning source/empty app.yaml:14']);
});

test('a loop of symlinks is a path that does not exist', async () => {
  const { findings } = await run({
    a: link('b'),
    b: link('a'),
    'app.yaml': app('web', 'a'),
    'web/kustomization.yaml': resources('../b'),
  });
  expect(findings).toEqual([
    'error source/path-missing app.yaml:14',
    CANARY,
    'warning kustomize/file-missing web/kustomization.yaml:2',
  ]);
});

test('a path or link that leaves the tree reads nothing outside', async () => {
  const world = await createWorld();
  const outside = world.folder();
  writeFileSync(join(outside, 'secret.yaml'), 'classified: [\n');
  const climb = `${'../'.repeat(20)}${outside.slice(1)}`;
  const { findings, stdout } = await run({
    'app.yaml': app('web', climb),
    'web/kustomization.yaml': resources('link.yaml', `${climb}/secret.yaml`, `${outside}/secret.yaml`),
    'web/link.yaml': link(`${outside}/secret.yaml`),
  });
  expect(findings).toEqual([
    'error source/path-missing app.yaml:14',
    CANARY,
    'error source/symlink-escape web/link.yaml:1',
    ...[2, 3, 4].map((line) => `warning kustomize/file-missing web/kustomization.yaml:${line}`),
  ]);
  expect(stdout).not.toContain('classified');
});

test.each(['reset', 401, 404, 500])('a remote that answers with %s is unverified, not an error', async (fault) => {
  const files = {
    'app.yaml': app('web', 'nowhere', { url: 'https://github.com/acme/other' }),
    'web/kustomization.yaml': resources('https://github.com/acme/other//nowhere?ref=main'),
  };
  const { findings, report } = await run(files, (world) => world.server.fault('acme/other', fault));
  expect(findings).toEqual([CANARY]);
  expect(report.unverified.map(({ file, line }) => `${file}:${line}`)).toEqual([
    'app.yaml:12',
    'web/kustomization.yaml:2',
  ]);
});
