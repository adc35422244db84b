import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cliPath } from '../support/dist.ts';
import { execute } from '../support/execute.ts';
import { ROOT } from '../support/root.ts';
import { createWorld, git } from '../support/world.ts';
import { commitProject } from './project.ts';
import { pushJob, runAction } from './runner.ts';

const FINDINGS = [
  'error source/path-missing examples/shop/apps/checkout.yaml:14',
  'error plugin/not-found examples/shop/apps/search.yaml:16',
  'error resource/invalid examples/shop/services/orders/deployment.yaml:20',
  'error kustomize/invalid examples/shop/services/payments/kustomization.yaml:10',
  'error kustomize/file-missing examples/shop/services/storefront/production/kustomization.yaml:7',
  'warning remote/legacy-url examples/shop/platform/ingress/kustomization.yaml:4',
];
const ORIGIN = ['remote', 'add', 'origin', 'https://github.com/acme/gitops'];

test.each([
  ['with no remote', []],
  ['with an origin', [ORIGIN]],
  ['on another branch', [ORIGIN, ['checkout', '--quiet', '-b', 'topic']]],
  ['on an oddly named only branch', [['branch', '--move', 'work/next']]],
  ['on a detached head', [ORIGIN, ['checkout', '--quiet', '--detach'], ['branch', '--delete', 'main']]],
])('the example shows its findings %s', async (_, commands) => {
  const world = await createWorld();
  const cwd = commitProject(world);
  for (const command of commands) git(cwd, command);
  const args = [cliPath(), 'examples/shop', '--offline', '--format', 'json'];
  const { code, stdout, stderr } = await execute(process.execPath, args, { cwd, env: world.env });

  expect([code, stderr]).toEqual([1, '']);
  const { findings, unverified, summary } = JSON.parse(stdout);
  expect(findings.map(({ severity, rule, file, line }) => `${severity} ${rule} ${file}:${line}`)).toEqual(FINDINGS);
  expect(findings[0].help).toContain('"examples/shop/services/checkout"');
  expect(findings[1].help).toContain('"envsubst"');
  expect(unverified.map(({ reason }) => reason)).toEqual(['remote-file', 'offline']);
  expect(summary).toMatchObject({ checked: 9, sources: 9, notes: [] });
  expect(world.server.requests).toEqual([]);
});

test('the Action shows the same on any branch', async () => {
  const world = await createWorld();
  const job = { ...pushJob(commitProject(world)), ref: 'refs/heads/topic' };
  git(job.workspace, ['branch', '--move', 'topic']);
  const run = await runAction(world, { ...job, inputs: { path: 'examples/shop', offline: 'true' } });
  expect([run.code, run.found]).toEqual([1, FINDINGS]);
});

test("the example's README lists each finding", () => {
  const readme = readFileSync(join(ROOT, 'examples/shop/README.md'), 'utf8');
  const rows = [...readme.matchAll(/^\| `(.+?)` +\|.*\| `(.+?)` +\|$/gm)];
  expect(rows.map(([, file, rule]) => `${rule} examples/shop/${file}`)).toEqual(
    FINDINGS.map((finding) => finding.replace(/^\w+ |:\d+$/g, '')),
  );
});
