import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { cliPath } from '../support/dist.ts';
import { execute } from '../support/execute.ts';
import { ROOT } from '../support/root.ts';
import { git } from '../support/world.ts';
import { app, HEALTHY, NEW_FAULT, pullRequestJob, pushJob, runAction, WITH_OLD_FAULT, worldWith } from './runner.ts';

const page = readFileSync(join(ROOT, 'docs/recipes.md'), 'utf8');
const blocks = [...page.matchAll(/^```yaml\n(.*?)^```/gms)].map(([, block]) => block);
const recipe = (start) => blocks.find((block) => block.startsWith(start));

test('a suppressed release tag passes, and asks for its removal once the tag is cut', async () => {
  const world = await worldWith(HEALTHY);
  const open = (revision, files = {}) => {
    const changes = { 'apps/web.yaml': app('web', 'services/web', { revision }), ...files };
    return runAction(world, pullRequestJob(world.pullRequest(changes, { merge: true })));
  };
  const suppressed = recipe('targetRevision: ').replace('targetRevision: ', '').trim();
  expect((await open('v1.5.0')).found).toEqual(['error source/revision-missing apps/web.yaml:13']);
  expect((await open(suppressed)).found).toEqual([]);
  const lowered = await open('v1.5.0', { '.gitops-lint.yaml': recipe('rules:') });
  expect([lowered.code, lowered.found]).toEqual([0, ['warning source/revision-missing apps/web.yaml:13']]);

  world.repository().commit('main', { 'apps/web.yaml': app('web', 'services/web', { revision: suppressed }) });
  git(world.repository().directory, ['tag', 'v1.5.0', 'main']);
  const tagged = await runAction(world, pushJob(world.checkout()));
  expect([tagged.code, tagged.found]).toEqual([0, ['notice config/unused-suppression apps/web.yaml:13']]);
});

test("GitLab's command reports what is new from a shallow, detached checkout", async () => {
  const world = await worldWith(WITH_OLD_FAULT);
  const cwd = world.pullRequest(NEW_FAULT).directory;
  git(cwd, ['checkout', '--quiet', '--detach']);
  const command = parse(recipe('gitops-lint:'))['gitops-lint'].script.at(-1).replace('gitops-lint', 'node "$CLI"');
  const variables = { CI_MERGE_REQUEST_TARGET_BRANCH_NAME: 'main', CI_DEFAULT_BRANCH: 'main' };
  const env = { ...world.env, ...variables, CLI: cliPath() };
  const { code, stdout } = await execute('sh', ['-c', command], { cwd, env });
  expect([code, stdout.match(/--> \S+/g)]).toEqual([1, ['--> apps/shop.yaml:14:11']]);
});
