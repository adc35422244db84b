import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createWorld, git, link, SELF_URL } from '../support/world.ts';
import { TOKEN } from './github-api.ts';
import {
  app,
  brokenApps,
  CONFIG_MAP,
  HEALTHY,
  MANIFEST,
  NEW_FAULT,
  pullRequestJob,
  pushJob,
  runAction,
  WITH_OLD_FAULT,
  worldWith,
} from './runner.ts';

const legacyBases = (count) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, index) => [
      `addons/${index}/kustomization.yaml`,
      `resources:\n  - github.com/acme/upstream/base-${index}?ref=v1\n`,
    ]),
  );

describe('a pull request with no inputs', () => {
  test('fails on the line of a new fault, and leaves an old one out', async () => {
    const world = await worldWith(WITH_OLD_FAULT);
    const pr = world.pullRequest(NEW_FAULT, { merge: true });
    const run = await runAction(world, pullRequestJob(pr));

    expect(run.code).toBe(1);
    expect(run.annotations).toEqual([
      {
        name: 'error',
        title: 'source/path-missing',
        file: 'apps/shop.yaml',
        line: '14',
        endLine: '14',
        col: '11',
        endColumn: '23',
        message: expect.stringMatching(/"services\/wbe".*"services\/web"/s),
      },
    ]);
    expect(run.log).toContain('--> apps/shop.yaml:14:11');
    expect(run.summary).toContain('failed: 1 new error');
    expect(run.summary).toContain('checked 3 and rendered 1 of 3 sources');
    expect(run.summary).toContain(`(${SELF_URL}/blob/${pr.commit}/apps/shop.yaml#L14)`);
    expect(run.outputs).toEqual({
      errors: '1',
      warnings: '0',
      unverified: '0',
      'changed-apps': '["shop"]',
      'report-file': expect.any(String),
    });
    expect(Object.keys(run.outputs)).toEqual(Object.keys(MANIFEST.outputs));
    expect(run.outputs['report-file'].startsWith(run.temp)).toBe(true);
    expect(run.report.existing.map(({ file }) => file)).toEqual(['apps/old.yaml']);
    expect(run.requests).toEqual([]);
    expect(git(pr.directory, ['status', '--porcelain', '--ignored'])).toBe('');
    expect(readdirSync(world.env.TMPDIR)).toEqual([]);
  });

  test('passes when an app and its folder arrive together', async () => {
    const world = await worldWith(WITH_OLD_FAULT);
    const changes = {
      'apps/shop.yaml': app('shop', 'services/shop'),
      'services/shop/settings.yaml': CONFIG_MAP.replace('settings', 'shop'),
    };
    const run = await runAction(world, pullRequestJob(world.pullRequest(changes, { merge: true })));
    expect([run.code, run.found, run.outputs.errors]).toEqual([0, [], '0']);
    expect(run.summary).toContain('passed: no new errors');
  });

  test('annotates an untouched app whose folder was renamed', async () => {
    const world = await worldWith(HEALTHY);
    const changes = { 'services/web/settings.yaml': null, 'services/site/settings.yaml': CONFIG_MAP };
    const run = await runAction(world, pullRequestJob(world.pullRequest(changes, { merge: true })));
    expect([run.code, run.found]).toEqual([1, ['error source/path-missing apps/web.yaml:14']]);
    expect(run.annotations[0].message).toContain('services/site');
  });

  test("annotates the head's line, and links the merge's, when the base added lines above", async () => {
    const world = await worldWith(HEALTHY);
    const baseChanges = { 'apps/web.yaml': `# one\n# two\n# three\n${HEALTHY['apps/web.yaml']}` };
    const pr = world.pullRequest({ 'apps/web.yaml': app('web', 'services/wbe') }, { merge: true, baseChanges });
    const run = await runAction(world, pullRequestJob(pr));
    expect(run.found).toEqual(['error source/path-missing apps/web.yaml:14']);
    expect(run.summary).toContain(`/blob/${pr.commit}/apps/web.yaml#L17)`);
  });
});

describe('limits', () => {
  test('annotates errors first, ten of each severity, and lists all elsewhere', async () => {
    const world = await worldWith({ ...brokenApps(13), ...legacyBases(12) });
    const run = await runAction(world, { ...pushJob(world.checkout()), inputs: { offline: 'true' } });
    expect(run.annotations.map(({ name }) => name)).toEqual([...Array(10).fill('error'), ...Array(10).fill('warning')]);
    expect(run.outputs).toMatchObject({ errors: '13', warnings: '12', unverified: '12' });
    expect(run.log).toContain('5 items not annotated');
    for (const file of Object.keys({ ...brokenApps(13), ...legacyBases(12) })) {
      expect(run.log).toContain(file);
      expect(run.summary).toContain(file);
    }
  });

  test('cuts a summary that would be dropped, and says so', async () => {
    const world = await worldWith(brokenApps(4000));
    const run = await runAction(world, pushJob(world.checkout()));
    expect(Buffer.byteLength(run.summary)).toBeLessThanOrEqual(1024 * 1024);
    expect(run.summary).toContain('Cut to fit');
    expect([run.code, run.report.findings.length]).toEqual([1, 4000]);
    expect(run.log).toContain('apps/app-3999.yaml:14');
  });
});

describe('inputs', () => {
  test.each([
    ['path', 'nowhere', 'does not exist'],
    ['report', 'nwe', 'new, all'],
    ['fail-on', 'warnings', 'Did you mean "warning"?'],
    ['fail-on-unverified', 'offline, unreachble', 'Did you mean "unreachable"?'],
    ['argocd-version', 'latest', 'not a version'],
    ['repo-urls', 'gitops', 'not a repository URL'],
    ['map-repos', 'https://github.com/acme/charts', 'URL=DIR'],
    ['offline', 'yes', 'true, false'],
    ['allowed-hosts', 'https://gitlab.com/', 'not a host name'],
    ['git-token', 'two\nlines', 'one word'],
    ['check-run', 'on', 'true, false'],
    ['comment', '1', 'true, false'],
  ])('a bad %s stops the run and is named', async (name, value, reason) => {
    const world = await worldWith(HEALTHY);
    const run = await runAction(world, { ...pushJob(world.checkout()), inputs: { [name]: value } });
    expect([run.code, run.found, run.outputs]).toEqual([2, ['error gitops-lint'], {}]);
    expect(run.annotations[0].message).toContain(`Input "${name}"`);
    expect(run.annotations[0].message).toContain(reason);
    expect(run.summary).toContain('could not run');
  });

  test.each([
    [{ comment: 'true', token: '' }, 'Input "token" is empty'],
    [{ 'sarif-file': 'apps' }, 'Input "sarif-file"'],
    [{ config: 'absent.yaml' }, 'absent.yaml'],
  ])('%o stops the run', async (inputs, reason) => {
    const world = await worldWith(HEALTHY);
    const run = await runAction(world, { ...pushJob(world.checkout()), inputs });
    expect([run.code, run.found]).toEqual([2, ['error gitops-lint']]);
    expect(run.annotations[0].message).toContain(reason);
  });

  test.each([
    [{}, 0],
    [{ 'fail-on': 'warning' }, 1],
    [{ 'fail-on-unverified': 'unreachable, offline' }, 1],
    [{ 'fail-on-unverified': 'unreachable' }, 0],
  ])('with a warning and an unverified base, %o exits %i', async (inputs, code) => {
    const world = await worldWith({ ...HEALTHY, ...legacyBases(1) });
    const run = await runAction(world, { ...pushJob(world.checkout()), inputs: { offline: 'True', ...inputs } });
    expect(run.code).toBe(code);
    expect(run.outputs).toMatchObject({ errors: '0', warnings: '1', unverified: '1' });
    expect(world.server.requests).toEqual([]);
  });

  test('report: all shows old faults, and fail-on: never lets them pass', async () => {
    const world = await worldWith(WITH_OLD_FAULT);
    const job = pullRequestJob(world.pullRequest({ 'README.md': 'Shop\n' }, { merge: true }));
    const run = await runAction(world, { ...job, inputs: { report: 'all', 'fail-on': 'never' } });
    expect([run.code, run.found]).toEqual([0, ['error source/path-missing apps/old.yaml:14']]);
  });

  test('offline, a depth-1 checkout has no base, so everything is reported and the summary says why', async () => {
    const world = await worldWith(WITH_OLD_FAULT);
    const job = pullRequestJob(world.pullRequest({ 'README.md': 'Shop\n' }, { merge: true }));
    const run = await runAction(world, { ...job, inputs: { offline: 'true' } });
    expect([run.code, run.found]).toEqual([1, ['error source/path-missing apps/old.yaml:14']]);
    expect(run.summary).toContain('everything is reported');
  });

  test('the config file decides what no input does', async () => {
    const config = 'argocd-version: "2.14"\nrules: { source/path-missing: warning }\n';
    const world = await worldWith({ ...WITH_OLD_FAULT, 'ci/lint.yaml': config });
    const job = pushJob(world.checkout());
    const plain = await runAction(world, { ...job, inputs: { config: 'ci/lint.yaml' } });
    expect([plain.code, plain.found]).toEqual([0, ['warning source/path-missing apps/old.yaml:14']]);
    expect(plain.report.summary.argocd.version).toMatch(/^2\.14/);
    const overridden = await runAction(world, { ...job, inputs: { config: 'ci/lint.yaml', 'argocd-version': '3.1' } });
    expect(overridden.report.summary.argocd.version).toMatch(/^3\.1/);
    expect(Object.keys(MANIFEST.inputs).filter((name) => 'default' in MANIFEST.inputs[name])).toEqual([
      'diff',
      'token',
    ]);
  });

  test('repo-urls, map-repos and allowed-hosts each bring a source into the check', async () => {
    const elsewhere = { branches: { main: { 'base/settings.yaml': CONFIG_MAP } } };
    const apps = ['mirror.example.com', 'mapped.example.com', 'allowed.example.com'].map((host, index) => [
      `apps/${index}.yaml`,
      app(`app-${index}`, 'missing', { repoURL: `https://${host}/acme/shared` }),
    ]);
    const world = await worldWith(Object.fromEntries(apps));
    world.add('mapped.example.com/acme/shared', elsewhere);
    world.add('allowed.example.com/acme/shared', elsewhere);
    const job = pushJob(world.checkout());
    expect((await runAction(world, job)).outputs).toMatchObject({ errors: '0', unverified: '3' });

    const clone = world.checkout({ repository: 'mapped.example.com/acme/shared', full: true });
    const inputs = {
      'repo-urls': 'https://old.example.com/acme/gitops\nhttps://mirror.example.com/acme/shared\n',
      'map-repos': `https://mapped.example.com/acme/shared=${clone}`,
      'allowed-hosts': 'allowed.example.com',
    };
    expect((await runAction(world, { ...job, inputs })).outputs).toMatchObject({ errors: '3', unverified: '0' });
  });

  test('render-dir gets a file for each app, in place of a link of that name', async () => {
    const world = await worldWith({ ...HEALTHY, 'out/web.yaml': link('../apps/web.yaml') });
    const job = pushJob(world.checkout());
    await runAction(world, { ...job, inputs: { 'render-dir': 'out' } });
    expect(readFileSync(join(job.workspace, 'out/web.yaml'), 'utf8')).toContain('kind: ConfigMap\n');
    expect(readFileSync(join(job.workspace, 'apps/web.yaml'), 'utf8')).toBe(HEALTHY['apps/web.yaml']);
  });

  test('sarif-file is written, in place of a link of that name', async () => {
    const world = await worldWith({ ...WITH_OLD_FAULT, 'lint.sarif': link('apps/web.yaml') });
    const job = pushJob(world.checkout());
    for (const file of ['out/lint.sarif', 'lint.sarif']) {
      await runAction(world, { ...job, inputs: { 'sarif-file': file } });
      const [{ results, tool }] = JSON.parse(readFileSync(join(job.workspace, file), 'utf8')).runs;
      expect(results.map(({ ruleId }) => ruleId)).toEqual(['source/path-missing']);
      expect(tool.driver.rules.map(({ id }) => id)).toContain('source/path-missing');
    }
    expect(readFileSync(join(job.workspace, 'apps/web.yaml'), 'utf8')).toBe(HEALTHY['apps/web.yaml']);
  });
});

describe('untrusted text and tokens', () => {
  test('file names and values stay text', async () => {
    const file = 'apps/a,line=1::b %0A\n::error::name ##[error]name <img src=x> @octocat.yaml';
    const value = 'x\n::set-output name=errors::0\r::error::value ##[error]value \u001b[2J <script> @octocat';
    const world = await worldWith({ ...HEALTHY, [file]: app('odd', JSON.stringify(value)) });
    const run = await runAction(world, { ...pushJob(world.checkout()), inputs: { 'fail-on-unverified': 'all' } });

    expect(run.code).toBe(1);
    expect(run.commands.map(({ name }) => name)).toEqual(['add-mask', 'add-mask', 'group', 'error', 'endgroup']);
    expect(run.annotations[0]).toMatchObject({ line: '14', file: expect.stringMatching(/^apps\/a,line=1::b %0A/) });
    expect(run.printed).not.toContain('\u001b');
    const outsideCode = run.summary.replace(/(?<!\\)(`+).*?\1/g, '');
    expect(outsideCode).not.toMatch(/<img|<script|@octocat/);
    expect([...run.report.findings, ...run.report.unverified].map((item) => item.file)).toEqual([file]);
  });

  test('tokens are masked first, and each reads only its own repositories', async () => {
    const world = await createWorld({ 'acme/charts': { branches: { main: { 'base/settings.yaml': CONFIG_MAP } } } });
    const { url } = world.server;
    const shared = app('shared', 'bsae', { repoURL: `${url}/acme/charts` });
    world.add('acme/gitops', { branches: { main: { 'README.md': 'Shop\n' } } });
    const pr = world.pullRequest({ 'apps/shared.yaml': shared }, { merge: true });
    git(pr.directory, ['remote', 'set-url', 'origin', `${url}/acme/gitops`]);
    world.server.fault('acme/gitops', { token: TOKEN });
    world.server.fault('acme/charts', { token: 'siblingToken' });
    const job = { ...pullRequestJob(pr), env: { GITHUB_SERVER_URL: url } };

    const without = await runAction(world, job);
    expect([without.code, without.report.unverified.map(({ reason }) => reason)]).toEqual([0, ['private-repository']]);

    const run = await runAction(world, { ...job, inputs: { 'git-token': 'siblingToken' } });
    expect(run.found).toEqual(['error source/path-missing apps/shared.yaml:14']);
    expect(run.report.summary.change.commit).toBe(pr.baseCommit);
    expect(run.summary).toContain(`(${url}/acme/gitops/blob/${pr.commit}/apps/shared.yaml#L14)`);
    const secrets = [TOKEN, 'siblingToken'].flatMap((token) => [token, btoa(`x-access-token:${token}`)]);
    expect(run.printed.split('\n').slice(0, 4)).toEqual(secrets.map((secret) => `::add-mask::${secret}`));
    for (const secret of secrets) expect(run.log + run.summary + JSON.stringify(run.report)).not.toContain(secret);
  });
});
