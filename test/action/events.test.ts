import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createWorld, git, SELF_URL } from '../support/world.ts';
import {
  app,
  CONFIG_MAP,
  HEALTHY,
  NEW_FAULT,
  pullRequestJob,
  pushJob,
  runAction,
  WITH_OLD_FAULT,
  worldWith,
} from './runner.ts';

const OLD = 'error source/path-missing apps/old.yaml:14';
const NEW = 'error source/path-missing apps/shop.yaml:14';

describe('pull_request', () => {
  test('the head of a branch that is behind is compared with its merge base', async () => {
    const world = await worldWith(WITH_OLD_FAULT);
    const pr = world.pullRequest(NEW_FAULT, { baseChanges: { 'apps/old.yaml': null } });
    const run = await runAction(world, { ...pullRequestJob(pr), sha: 'f'.repeat(40) });
    expect([run.code, run.found]).toEqual([1, [NEW]]);
    expect(run.report.summary.change).toMatchObject({ behind: true, commit: world.repository().sha('main~1') });
    expect(run.summary).toContain(`/blob/${pr.headCommit}/apps/shop.yaml#L14`);
  });

  test("the merge is compared with its first parent, though the event's base is older", async () => {
    const world = await worldWith(HEALTHY);
    const base = { ref: 'main', sha: world.repository().sha('main') };
    const pr = world.pullRequest(NEW_FAULT, { merge: true, baseChanges: WITH_OLD_FAULT });
    const run = await runAction(world, pullRequestJob(pr, { base }));
    expect([run.found, run.report.summary.change.commit]).toEqual([[NEW], pr.baseCommit]);
  });

  test.each([
    ['this repository', { full_name: 'acme/gitops' }, ['warning source/tracks-pr-branch apps/web.yaml:13']],
    ['a fork', { full_name: 'visitor/gitops' }, []],
    ['a deleted fork', null, []],
  ])('an app that tracks the name of a head branch in %s', async (_, repo, expected) => {
    const world = await worldWith(HEALTHY);
    const changes = { 'apps/web.yaml': app('web', 'services/web', { revision: 'change' }) };
    const pr = world.pullRequest(changes, { merge: true });
    const run = await runAction(world, pullRequestJob(pr, { head: { ref: 'change', sha: pr.headCommit, repo } }));
    expect([run.code, run.found]).toEqual([0, expected]);
  });

  test("a finding in the default branch's app is not drawn on an environment branch's pull request", async () => {
    const main = { 'apps/web.yaml': app('web', 'web', { revision: 'env/prod' }) };
    const prod = { 'web/settings.yaml': CONFIG_MAP };
    const world = await createWorld({ 'acme/gitops': { branches: { main, 'env/prod': prod } } });
    const changes = { 'web/settings.yaml': null, 'site/settings.yaml': CONFIG_MAP };
    const run = await runAction(world, pullRequestJob(world.pullRequest(changes, { base: 'env/prod', merge: true })));
    expect([run.code, run.found]).toEqual([1, ['error source/path-missing']]);
    expect(run.summary).toContain(`(${SELF_URL}/blob/main/apps/web.yaml#L14)`);
  });

  test('the environment fills in for an empty payload, and without a base the run stops', async () => {
    const world = await worldWith(WITH_OLD_FAULT);
    const job = { ...pullRequestJob(world.pullRequest(NEW_FAULT, { merge: true })), payload: {} };
    expect((await runAction(world, { ...job, env: { GITHUB_BASE_REF: 'main' } })).found).toEqual([NEW]);
    const run = await runAction(world, job);
    expect([run.code, run.annotations[0].message]).toEqual([2, expect.stringContaining('base branch')]);
  });

  test('a merged one is a run on its base branch, which reports everything', async () => {
    const world = await worldWith(WITH_OLD_FAULT);
    const pr = world.pullRequest(NEW_FAULT);
    const sha = world.repository().commit('main', NEW_FAULT, [pr.baseCommit, pr.headCommit]);
    const job = pullRequestJob(pr, { state: 'closed', merged: true });
    const run = await runAction(world, { ...job, workspace: world.checkout(), sha, ref: 'refs/heads/main' });
    expect([run.found, run.report.summary.change]).toEqual([[OLD, NEW], null]);
  });

  test('one that was closed unmerged is judged as before', async () => {
    const world = await worldWith(WITH_OLD_FAULT);
    const job = pullRequestJob(world.pullRequest(NEW_FAULT, { merge: true }), { state: 'closed', merged: false });
    expect((await runAction(world, job)).found).toEqual([NEW]);
  });

  test('a test merge of an earlier head is compared with its own base, and is said to be stale', async () => {
    const world = await worldWith(WITH_OLD_FAULT);
    const pr = world.pullRequest(NEW_FAULT, { merge: true });
    const latest = world.repository().commit('change', { 'README.md': 'Shop\n' });
    const run = await runAction(world, pullRequestJob({ ...pr, headCommit: latest }));
    expect([run.found, run.report.summary.change.commit]).toEqual([[NEW], pr.baseCommit]);
    const note = `it merges ${pr.headCommit.slice(0, 7)}, but the pull request's head is ${latest.slice(0, 7)}`;
    expect(run.report.summary.notes).toEqual([expect.stringContaining(note)]);
    expect((await runAction(world, pullRequestJob(pr))).report.summary.notes).toEqual([]);
  });

  test('one 502 from the git server does not make an old fault new', async () => {
    const world = await worldWith(WITH_OLD_FAULT);
    world.server.fault('*', 502, 'advertise', 1);
    const run = await runAction(world, pullRequestJob(world.pullRequest({ 'README.md': 'Shop\n' }, { merge: true })));
    expect([run.code, run.found, run.report.summary.existing]).toEqual([0, [], 1]);
  });

  test.each([true, false])('a SHA-256 repository gets its base (merge: %s)', async (merge) => {
    const world = await createWorld({ 'acme/gitops': { branches: { main: WITH_OLD_FAULT }, hash: 'sha256' } });
    const pr = world.pullRequest({ ...NEW_FAULT, 'apps/old.yaml': `${app('old', 'retired')}# kept\n` }, { merge });
    const run = await runAction(world, pullRequestJob(pr));
    expect([run.found, run.report.summary.change.commit]).toEqual([[NEW], expect.stringMatching(/^\w{64}$/)]);
  });

  test('stops when the base branch is checked out', async () => {
    const world = await worldWith(HEALTHY);
    const job = pullRequestJob(world.pullRequest(NEW_FAULT, { merge: true }));
    const run = await runAction(world, { ...job, workspace: world.checkout() });
    expect([run.code, run.annotations[0].message]).toEqual([2, expect.stringContaining('Remove "ref"')]);
  });
});

describe('pull_request_target', () => {
  const targetJob = (pr) => ({
    ...pullRequestJob(pr),
    event: 'pull_request_target',
    sha: pr.baseCommit,
    ref: 'refs/heads/main',
  });

  test('stops on the default checkout, which holds none of the pull request', async () => {
    const world = await worldWith(HEALTHY);
    const run = await runAction(world, { ...targetJob(world.pullRequest(NEW_FAULT)), workspace: world.checkout() });
    expect([run.code, run.found, run.outputs]).toEqual([2, ['error gitops-lint'], {}]);
    expect(run.annotations[0].message).toMatch(/does not hold the pull request.*pull_request_target.*head\.sha/);
    expect(run.annotations[0].message).toContain('allow-unsafe-pr-checkout: true');
  });

  test.each([true, false])('runs when the pull request is checked out (merge: %s)', async (merge) => {
    const world = await worldWith(WITH_OLD_FAULT);
    const run = await runAction(world, targetJob(world.pullRequest(NEW_FAULT, { merge })));
    expect([run.code, run.found]).toEqual([1, [NEW]]);
  });
});

describe('other events', () => {
  const QUEUED = 'gh-readonly-queue/main/pr-7-abc123';

  /** The entry ahead adds a fault, and this one is harmless. */
  async function queue(checkout = {}) {
    const world = await worldWith(WITH_OLD_FAULT);
    const ahead = world.repository().commit('gh-readonly-queue/main/pr-6-abc123', NEW_FAULT, ['main']);
    world.repository().commit(QUEUED, { 'README.md': 'Shop\n' }, [ahead]);
    const workspace = world.checkout({ branch: QUEUED, ...checkout });
    const payload = { merge_group: { base_ref: 'refs/heads/main', base_sha: ahead } };
    return { world, ahead, job: { ...pushJob(workspace), event: 'merge_group', ref: `refs/heads/${QUEUED}`, payload } };
  }

  test('merge_group answers for the entries ahead in the queue, until they are merged', async () => {
    const { world, ahead, job } = await queue();
    for (const payload of [job.payload, { merge_group: { base_sha: ahead } }]) {
      const run = await runAction(world, { ...job, payload });
      expect([run.code, run.found]).toEqual([1, [NEW]]);
      expect(run.report.summary.change).toMatchObject({ base: 'main', commit: world.repository().sha('main') });
    }
    git(world.repository().directory, ['update-ref', 'refs/heads/main', ahead]);
    const run = await runAction(world, job);
    expect([run.code, run.found, run.report.summary.notes]).toEqual([0, [], []]);
  });

  test('merge_group says so when it can compare only with the entry ahead', async () => {
    const { world, job } = await queue({ full: true });
    git(job.workspace, ['update-ref', '-d', 'refs/remotes/origin/main']);
    const run = await runAction(world, { ...job, inputs: { offline: 'true', 'fail-on': 'warning' } });
    expect([run.code, run.found]).toEqual([0, []]);
    expect(run.report.summary.notes).toEqual([expect.stringContaining('entries ahead in the merge queue')]);
  });

  test('pull_request_review reports only what is new', async () => {
    const world = await worldWith(WITH_OLD_FAULT);
    const job = pullRequestJob(world.pullRequest(NEW_FAULT, { merge: true }));
    expect((await runAction(world, { ...job, event: 'pull_request_review' })).found).toEqual([NEW]);
  });

  test.each(['push', 'schedule', 'workflow_dispatch'])('%s reports everything', async (event) => {
    const world = await worldWith([WITH_OLD_FAULT, NEW_FAULT]);
    const job = { ...pushJob(world.checkout()), event, ...(event === 'schedule' && { payload: {} }) };
    const run = await runAction(world, job);
    expect([run.code, run.found, run.report.summary.change]).toEqual([1, [OLD, NEW], null]);
  });

  test('a tag push lints the tagged files', async () => {
    const world = await createWorld({ 'acme/gitops': { branches: { main: HEALTHY }, tags: { v1: WITH_OLD_FAULT } } });
    const run = await runAction(world, { ...pushJob(world.checkout({ branch: 'v1' })), ref: 'refs/tags/v1' });
    expect([run.code, run.found]).toEqual([1, [OLD]]);
  });

  test('a detached checkout stands for the pushed branch', async () => {
    const prod = { 'apps/old.yaml': app('old', 'retired', { revision: 'prod' }) };
    const world = await createWorld({ 'acme/gitops': { branches: { main: HEALTHY, prod } } });
    const directory = world.checkout({ branch: 'prod' });
    git(directory, ['checkout', '--quiet', '--detach']);
    git(directory, ['update-ref', '-d', 'refs/heads/prod']);
    git(directory, ['update-ref', '-d', 'refs/remotes/origin/prod']);
    const run = await runAction(world, { ...pushJob(directory), ref: 'refs/heads/prod', inputs: { offline: 'true' } });
    expect(run.found).toEqual([OLD]);
  });

  test.each([
    [{ GITHUB_EVENT_PATH: 'apps/web.yaml' }, 'The event file apps/web.yaml could not be read'],
    [{ GITHUB_EVENT_NAME: '' }, 'GITHUB_EVENT_NAME is not set'],
  ])('%o stops the run', async (env, reason) => {
    const world = await worldWith(HEALTHY);
    const run = await runAction(world, { ...pushJob(world.checkout()), env });
    expect([run.code, run.annotations[0]?.message]).toEqual([2, expect.stringContaining(reason)]);
  });
});

describe('checkouts', () => {
  test('a sparse checkout is judged by the whole tree', async () => {
    const world = await worldWith(WITH_OLD_FAULT);
    const run = await runAction(world, pullRequestJob(world.pullRequest(NEW_FAULT, { merge: true, sparse: ['apps'] })));
    expect([run.found, run.outputs.unverified]).toEqual([[NEW], '0']);
  });

  test("a checkout in a sub-folder, and a folder of it, give paths from the repository's root", async () => {
    const world = await worldWith(HEALTHY);
    const pr = world.pullRequest({ ...NEW_FAULT, 'other/app.yaml': app('other', 'gone') }, { merge: true });
    const workspace = world.folder();
    renameSync(pr.directory, join(workspace, 'my checkout'));
    const run = (path) => runAction(world, { ...pullRequestJob(pr), workspace, inputs: { path } });
    expect((await run('my checkout')).found).toEqual([NEW, 'error source/path-missing other/app.yaml:14']);
    expect((await run('./my checkout/apps/')).found).toEqual([NEW]);
  });

  test('a checkout that another user owns, as in a container job, is read through git', async () => {
    const world = await worldWith(WITH_OLD_FAULT);
    const pr = world.pullRequest(NEW_FAULT, { merge: true });
    const run = await runAction(world, { ...pullRequestJob(pr), env: { GIT_TEST_ASSUME_DIFFERENT_OWNER: '1' } });
    expect([run.found, run.report.summary.change.commit]).toEqual([[NEW], pr.baseCommit]);
  });

  test("a download with no .git is still the workflow's repository", async () => {
    const world = await worldWith(WITH_OLD_FAULT);
    const run = await runAction(world, pushJob(world.folder(WITH_OLD_FAULT), world.checkout()));
    expect(run.found).toEqual([OLD]);
  });

  test('GitHub Enterprise Server is fetched from and linked to', async () => {
    const server = 'https://git.example.com';
    const world = await worldWith({});
    const own = { repoURL: 'git@git.example.com:acme/gitops.git' };
    const main = { 'apps/old.yaml': app('old', 'retired', own) };
    world.add('git.example.com/acme/gitops', { branches: { main } });
    const job = pushJob(world.checkout({ repository: 'git.example.com/acme/gitops' }));
    const run = await runAction(world, { ...job, env: { GITHUB_SERVER_URL: server } });
    expect(run.found).toEqual([OLD]);
    expect(run.summary).toContain(`(${server}/acme/gitops/blob/${job.sha}/apps/old.yaml#L14)`);
    expect(run.summary).not.toContain('github.com');
  });

  test("a checkout of another repository is not taken for the workflow's", async () => {
    const world = await worldWith(HEALTHY);
    const own = app('own', 'gone', { repoURL: 'https://github.com/acme/platform' });
    // services/web exists only in the workflow's repository, which is where this app looks.
    const trunk = { 'apps/own.yaml': own, 'apps/web.yaml': HEALTHY['apps/web.yaml'] };
    const platform = world.add('acme/platform', { branches: { trunk } });
    const pr = world.pullRequest(NEW_FAULT, { merge: true });
    renameSync(world.checkout({ repository: 'acme/platform' }), join(pr.directory, 'platform'));

    const run = await runAction(world, { ...pullRequestJob(pr), inputs: { path: 'platform' } });
    expect([run.code, run.found, run.report.summary.change]).toEqual([1, ['error source/path-missing'], null]);
    expect(run.annotations[0].message).toMatch(/^apps\/own\.yaml:14 \(on branch trunk of acme\/platform\)/);
    expect(run.summary).toContain('checked 2 and rendered 1 of 2 sources');
    expect(run.summary).toContain(`(https://github.com/acme/platform/blob/${platform.sha('trunk')}/apps/own.yaml#L14)`);
  });
});

describe('a file that the runner does not let us write', () => {
  const runWith = async (files, variable) => {
    const world = await worldWith(files);
    const env = { [variable]: join(world.folder(), 'absent', 'file') };
    return runAction(world, { ...pushJob(world.checkout()), env });
  };

  test.each([
    ['GITHUB_STEP_SUMMARY', 'Could not write the job summary: ENOENT'],
    ['RUNNER_TEMP', 'the output "report-file" is not set: ENOENT'],
  ])('is a warning, and the verdict stands (%s)', async (variable, message) => {
    const passed = await runWith(HEALTHY, variable);
    expect([passed.code, passed.found, passed.outputs.errors]).toEqual([0, ['warning gitops-lint'], '0']);
    expect(passed.annotations[0].message).toContain(message);
    const failed = await runWith(WITH_OLD_FAULT, variable);
    expect([failed.code, failed.found]).toEqual([1, ['warning gitops-lint', OLD]]);
  });

  test('stops the run if it is the outputs', async () => {
    const run = await runWith(HEALTHY, 'GITHUB_OUTPUT');
    expect([run.code, run.found]).toEqual([2, ['error gitops-lint']]);
    expect(run.annotations[0].message).toMatch(/^The step's outputs could not be written/);
  });

  test('stops the run if the base needs it, and an unwritable summary does not hide why', async () => {
    const world = await worldWith(WITH_OLD_FAULT);
    const absent = join(world.folder(), 'absent');
    const env = { TMPDIR: absent, GITHUB_STEP_SUMMARY: join(absent, 'summary') };
    const run = await runAction(world, { ...pullRequestJob(world.pullRequest(NEW_FAULT, { merge: true })), env });
    expect([run.code, run.found]).toEqual([2, ['error gitops-lint']]);
    expect(run.annotations[0].message).toMatch(/^Cannot write to the temporary folder .* Set TMPDIR/);
  });
});
