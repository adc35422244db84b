import { describe, expect, test } from 'vitest';
import { retryDelay } from '../../src/action/api.ts';
import { BOT, startApi } from './github-api.ts';
import { app, brokenApps, HEALTHY, NEW_FAULT, pullRequestJob, pushJob, runAction, worldWith } from './runner.ts';

const CHECK_RUN = { 'check-run': 'true' };
const COMMENT = { comment: 'true' };
const BOTH = { ...CHECK_RUN, ...COMMENT };
const NEW = 'error source/path-missing apps/shop.yaml:14';

/** Opens a pull request, and returns a function that runs the Action on it against one API. */
async function setUp(changes, apiOptions, fields) {
  const world = await worldWith(HEALTHY);
  const pr = world.pullRequest(changes, { merge: true });
  const api = await startApi(apiOptions);
  return { world, pr, api, run: (inputs) => runAction(world, { ...pullRequestJob(pr, fields), inputs, api }) };
}

const routes = (api) => api.requests.map(({ route }) => route);
const annotatedFiles = (api) => api.checkRuns.map(({ output }) => output.annotations.map(({ path }) => path));

describe('the check run', () => {
  test("carries 120 annotations in three requests, on the pull request's head", async () => {
    const { pr, api, run } = await setUp(brokenApps(120));
    const result = await run(CHECK_RUN);
    expect([result.code, result.found, api.refused]).toEqual([1, [], []]);
    expect(routes(api)).toEqual(['POST /check-runs', 'PATCH /check-runs/:id', 'PATCH /check-runs/:id']);
    expect(annotatedFiles(api)).toEqual([Object.keys(brokenApps(120))]);
    const [{ output, ...checkRun }] = api.checkRuns;
    expect(checkRun).toMatchObject({ name: 'gitops-lint report', head_sha: pr.headCommit, conclusion: 'failure' });
    expect(output.title).toBe('Failed: 120 new errors; checked 121 and rendered 1 of 121 sources');
    expect(output.annotations[0]).toEqual({
      path: 'apps/app-0000.yaml',
      start_line: 14,
      end_line: 14,
      start_column: 11,
      end_column: 23,
      annotation_level: 'failure',
      title: 'source/path-missing',
      message: expect.stringContaining('"missing/0000"'),
    });
  });

  test("uses the head's lines", async () => {
    const world = await worldWith(HEALTHY);
    const baseChanges = { 'apps/web.yaml': `# one\n# two\n${HEALTHY['apps/web.yaml']}` };
    const pr = world.pullRequest({ 'apps/web.yaml': app('web', 'gone') }, { merge: true, baseChanges });
    const api = await startApi();
    await runAction(world, { ...pullRequestJob(pr), inputs: CHECK_RUN, api });
    expect(api.checkRuns[0].output.annotations).toMatchObject([{ start_line: 14, end_line: 14 }]);
  });

  test('succeeds on a clean push, where there is nothing to comment on', async () => {
    const world = await worldWith(HEALTHY);
    const api = await startApi();
    const job = pushJob(world.checkout());
    const { code } = await runAction(world, { ...job, inputs: BOTH, api });
    expect([code, routes(api)]).toEqual([0, ['POST /check-runs']]);
    expect(api.checkRuns).toMatchObject([{ head_sha: job.sha, conclusion: 'success' }]);
  });

  test.each([
    ['a creation that failed', { on: /^POST/, status: 502 }],
    ['a creation whose answer was lost', { on: /^POST/, status: 502, applied: true }],
    ['an update that failed', { on: /^PATCH/, status: 500 }],
    ['a last update whose connection dropped', { on: /^PATCH/, status: 0, applied: true, skip: 1 }],
  ])('holds each annotation once after %s', async (_, fault) => {
    const { api, run } = await setUp(brokenApps(120), { faults: [fault] });
    const result = await run(CHECK_RUN);
    expect(result.log).toContain('Trying again in 1 s');
    expect([result.found, annotatedFiles(api)]).toEqual([[], [Object.keys(brokenApps(120))]]);
  });

  test('is not tried again when it is refused as invalid, and falls back', async () => {
    const { api, run } = await setUp(NEW_FAULT, { faults: [{ on: /^POST/, status: 422, message: 'No commit found' }] });
    const result = await run(CHECK_RUN);
    expect([result.code, result.found, routes(api)]).toEqual([1, ['warning gitops-lint', NEW], ['POST /check-runs']]);
    expect(result.annotations[0].message).toContain('No commit found');
  });
});

describe('the comment', () => {
  test('is made once, left alone by a re-run, and updated when the fault is fixed', async () => {
    const { world, api, run } = await setUp(NEW_FAULT);
    expect((await run(COMMENT)).found).toEqual([NEW]);
    await run(COMMENT);
    expect(api.comments).toMatchObject([{ body: expect.stringMatching(/^<!-- gitops-lint:\w+ -->\n.*1 new error/) }]);
    expect(routes(api).filter((route) => /^(POST|PATCH) \/issues/.test(route))).toHaveLength(1);

    const fixed = world.pullRequest({ 'apps/shop.yaml': app('shop', 'services/web') }, { merge: true });
    await runAction(world, { ...pullRequestJob(fixed), inputs: COMMENT, api });
    expect(api.comments).toMatchObject([{ body: expect.stringContaining('passed: no new errors') }]);
  });

  test("is found on the second page, past others' copies of its marker", async () => {
    const first = await setUp(NEW_FAULT);
    await first.run(COMMENT);
    const stale = `${first.api.comments[0].body.split('\n')[0]}\nStale`;
    const others = [
      ['visitor', stale],
      ['other[bot]', stale],
      [BOT, `> ${stale}`],
      ...Array(120).fill(['visitor', 'Hi']),
    ];
    const { api, run } = await setUp(NEW_FAULT, { comments: [...others, [BOT, stale]] });
    await run(COMMENT);
    const bodies = api.comments.map(({ body }) => body);
    expect(bodies).toEqual([...others.map(([, body]) => body), expect.stringContaining('1 new error')]);
  });

  test('of a step on another folder is its own', async () => {
    const { api, run } = await setUp({ ...NEW_FAULT, 'other/app.yaml': app('other', 'gone') });
    for (const path of ['apps', 'other', './apps/']) await run({ ...BOTH, path });
    expect(api.comments.map(({ body }) => /`(\S+):14`/.exec(body)[1])).toEqual(['apps/shop.yaml', 'other/app.yaml']);
    expect(api.checkRuns.map(({ name }) => /\((.*)\)/.exec(name)[1])).toEqual(['apps', 'other', 'apps']);
  });

  test('is not made twice when the answer was lost', async () => {
    const { api, run } = await setUp(NEW_FAULT, { faults: [{ on: /^POST \/issues/, status: 504, applied: true }] });
    expect([(await run(COMMENT)).found, api.comments.length]).toEqual([[NEW], 1]);
  });

  test.each([
    ['a clean pull request', { 'README.md': 'Shop\n' }, {}],
    ['a closed pull request', NEW_FAULT, { state: 'closed' }],
  ])('is not made on %s', async (_, changes, fields) => {
    const { api, run } = await setUp(changes, {}, fields);
    expect((await run(COMMENT)).outputs.warnings).toBe('0');
    expect([api.comments, api.refused]).toEqual([[], []]);
  });
});

describe('both', () => {
  test('cut a body that GitHub would refuse', async () => {
    const { api, run } = await setUp(brokenApps(400));
    const result = await run(BOTH);
    expect(result.summary.length).toBeGreaterThan(65536);
    expect(api.refused).toEqual([]);
    expect(api.comments[0].body).toContain('Cut to fit');
    expect(api.checkRuns[0].output.summary).toContain('Cut to fit');
    expect(api.checkRuns[0].output.annotations).toHaveLength(400);
  });

  test('with a read-only token fall back to annotations and name the permissions', async () => {
    const { api, run } = await setUp(NEW_FAULT, { permissions: [] });
    const result = await run(BOTH);
    expect([result.code, result.found]).toEqual([1, ['warning gitops-lint', 'warning gitops-lint', NEW]]);
    expect(result.annotations[0].message).toMatch(/"checks: write".*Add it/);
    expect(result.annotations[1].message).toMatch(/"pull-requests: write".*Add it/);
    expect(result.summary).toContain('checks: write');
    expect(api.refused).toEqual(['POST /check-runs 403', 'POST /issues/:id/comments 403']);
  });

  test("quote GitHub's reason for a 403 that is about no permission", async () => {
    const message = 'Repository was archived so is read-only.';
    const { run } = await setUp(NEW_FAULT, { faults: [{ on: /^POST/, status: 403, message, times: 2 }] });
    const result = await run(BOTH);
    expect(result.found).toEqual(['warning gitops-lint', 'warning gitops-lint', NEW]);
    expect(result.annotations.slice(0, 2).map((annotation) => annotation.message)).toEqual([
      `Could not post the check run. GitHub refused it: "${message}".`,
      `Could not post the comment. GitHub refused it: "${message}".`,
    ]);
  });

  test("leave a fork's pass a pass, whatever fail-on says", async () => {
    const { world, pr, api } = await setUp({ 'README.md': 'Shop\n' }, { permissions: [] });
    const job = pullRequestJob(pr, { head: { sha: pr.headCommit, repo: { full_name: 'visitor/gitops' } } });
    const result = await runAction(world, { ...job, inputs: { ...BOTH, 'fail-on': 'warning' }, api });
    expect([result.code, result.outputs.warnings]).toEqual([0, '0']);
    expect(result.annotations.map(({ message }) => message)).toEqual([expect.stringContaining('from a fork')]);
  });

  test.each([429, 403])('wait for retry-after on a %i', async (status) => {
    const { api, run } = await setUp(NEW_FAULT, { faults: [{ on: /^POST/, status, headers: { 'retry-after': '2' } }] });
    expect((await run(BOTH)).found).toEqual([]);
    expect(api.requests[1].time - api.requests[0].time).toBeGreaterThanOrEqual(1950);
    expect([annotatedFiles(api), api.comments.length]).toEqual([[['apps/shop.yaml']], 1]);
  });

  test.each([
    ['after four attempts', { 'retry-after': '0' }, 4],
    ['at once on a long wait', { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': String(2 ** 32) }, 1],
  ])('give up on a rate limit %s', async (_, headers, attempts) => {
    const { api, run } = await setUp(
      { 'README.md': 'Shop\n' },
      { faults: [{ on: /./, status: 403, headers, times: 99 }] },
    );
    const result = await run(BOTH);
    expect([result.code, api.requests.length]).toEqual([0, 2 * attempts]);
    expect(result.annotations.map(({ message }) => message)).toEqual(
      Array(2).fill(expect.stringMatching(/rate limit/)),
    );
  });
});

test.each([
  [429, { 'retry-after': '7', 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': '1030' }, '', 1, 7],
  [403, { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': '1030' }, '', 1, 30],
  [403, { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': '900' }, '', 1, 1],
  [403, {}, 'You have exceeded a secondary rate limit', 1, 60],
  [429, { 'retry-after': 'soon' }, '', 2, 120],
  [503, {}, '', 3, 4],
  [403, { 'x-ratelimit-remaining': '999' }, 'Resource not accessible by integration', 1, undefined],
  [404, {}, '', 1, undefined],
])('the wait after %i %o "%s" on attempt %i is %s', (status, headers, message, attempt, seconds) => {
  expect(retryDelay({ status, message, response: { headers } }, attempt, 1_000_000)).toBe(seconds);
});
