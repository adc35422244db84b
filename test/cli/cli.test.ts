// Runs dist/cli.js as a user does, on real repositories.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { FLAGS, FORMATS } from '../../src/cli/flags.ts';
import { cliPath } from '../support/dist.ts';
import { createWorld, git, SELF_URL } from '../support/world.ts';

const CLI = cliPath();

/** `path` is on line 10. */
const app = (name, path, repoURL = SELF_URL) => `\
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: { name: ${name}, namespace: argocd }
spec:
  project: default
  destination: { server: https://kubernetes.default.svc, namespace: ${name} }
  source:
    repoURL: ${repoURL}
    targetRevision: main
    path: ${path}
`;
const service = 'apiVersion: v1\nkind: Service\nmetadata: { name: web }\nspec: { ports: [{ port: 80 }] }\n';
const healthy = { 'apps/web.yaml': app('web', 'services/web'), 'services/web/service.yaml': service };
const broken = { ...healthy, 'apps/web.yaml': app('web', 'services/wbe') };

async function setUp(files, others = {}) {
  const world = await createWorld({ 'acme/gitops': { branches: { main: files } }, ...others });
  const checkout = world.checkout();
  const start = (args, { cwd = checkout, env = {}, stdout = 'pipe' } = {}) =>
    spawn(process.execPath, [CLI, ...args], { cwd, env: { ...world.env, ...env }, stdio: ['ignore', stdout, 'pipe'] });
  const cli = (args, options?) => finish(start(args, options));
  const json = async (args, options?) => {
    const result = await cli([...args, '--format', 'json'], options);
    const report = JSON.parse(result.stdout);
    const found = report.findings.map(({ severity, rule, file, line }) => `${severity} ${rule} ${file}:${line}`);
    return { ...result, report, found };
  };
  return { world, checkout, start, cli, json };
}

async function finish(child) {
  const read = (stream) => (stream && !stream.destroyed ? text(stream) : '');
  const [stdout, stderr, [code]] = await Promise.all([read(child.stdout), read(child.stderr), once(child, 'close')]);
  return { code, stdout, stderr };
}

it('prints its help and version', async () => {
  const { cli } = await setUp(healthy);
  expect(await cli(['--version'])).toEqual({ code: 0, stdout: `${manifest.version}\n`, stderr: '' });
  const help = await cli(['--help']);
  expect(help).toMatchObject({ code: 0, stderr: '' });
  for (const flag of Object.keys(FLAGS)) expect(help.stdout).toContain(`--${flag} `);
});

it('shows a fault in a code frame, in colour only when asked', async () => {
  const { cli } = await setUp(broken);
  const { stdout } = await cli([]);
  expect(stdout).toMatch(/^error\[source\/path-missing\]: "services\/wbe"/);
  expect(stdout).toContain(`\
  --> apps/web.yaml:10:11
   |
10 |     path: services/wbe
   |           ^^^^^^^^^^^^
   = breaks: web
`);
  expect(stdout).toMatch(/\nFailed: 1 error; checked 1 and rendered 0 of 1 sources\n$/);
  expect((await cli([], { env: { FORCE_COLOR: '1' } })).stdout).toContain('\x1b[1;31merror');
});

it.each(FORMATS)('exits 0, 1 and 2 in the format %s', async (format) => {
  const { world, cli } = await setUp(healthy);
  const flags = ['--format', format];
  const cwd = world.pullRequest(broken).directory;
  expect(await cli(flags)).toMatchObject({ code: 0, stdout: expect.stringMatching(/checked"?:? 1/) });
  expect(await cli(flags, { cwd })).toMatchObject({ code: 1, stdout: expect.stringContaining('services/wbe') });
  expect(await cli([...flags, '--config', 'none.yaml'])).toEqual({
    code: 2,
    stdout: '',
    stderr: 'gitops-lint: none.yaml: the config file does not exist.\n',
  });
});

it('exits 2 on an unknown flag and on a bad config', async () => {
  const { cli } = await setUp({ ...healthy, '.gitops-lint.yaml': '# ours\nignor: []\n' });
  expect(await cli(['--ofline'])).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining('"--offline"?'),
  });
  expect(await cli([])).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringMatching(/^gitops-lint: \.gitops-lint\.yaml:2:1: .*Did you mean "ignore"\?/),
  });
});

it.each([
  ['within the run', 'process.stdout.write = () => { throw new TypeError("boom"); };'],
  ['outside it', 'process.stdout.write = () => setImmediate(() => { throw new TypeError("boom"); });'],
])('exits 2 on an unexpected exception %s', async (_, code) => {
  const { world, cli } = await setUp(healthy);
  const preload = join(world.folder({ 'fault.cjs': code }), 'fault.cjs');
  expect(await cli([], { env: { NODE_OPTIONS: `--require "${preload}"` } })).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/internal error.*\nTypeError: boom/),
  });
});

it('fails on what --fail-on names', async () => {
  const { json } = await setUp({ ...broken, '.gitops-lint.yaml': 'rules: { source/*: warning }', 'empty.yaml': '' });
  expect(await json([])).toMatchObject({ code: 0, found: ['warning source/path-missing apps/web.yaml:10'] });
  expect((await json(['--fail-on', 'warning'])).code).toBe(1);
  expect(await json(['--config', 'empty.yaml', '--fail-on', 'never'])).toMatchObject({
    code: 0,
    found: ['error source/path-missing apps/web.yaml:10'],
  });
});

it('honours ignore and a suppression', async () => {
  const { json } = await setUp({
    ...healthy,
    '.gitops-lint.yaml': 'ignore: [drafts]',
    'drafts/a/draft.yaml': app('draft', 'nowhere'),
    'apps/new.yaml': app('new', 'later # gitops-lint-disable-line source/path-missing -- on its way'),
  });
  expect(await json([])).toMatchObject({ code: 0, found: [], report: { summary: { suppressed: 1 } } });
});

it('fetches with progress on stderr, reads a mapped clone, or says what it left unverified', async () => {
  const url = 'https://github.com/acme/other';
  const { world, json } = await setUp(
    { 'apps/web.yaml': app('web', 'nowhere', url) },
    { 'acme/other': { branches: { main: { 'web/service.yaml': service } } } },
  );
  const found = ['error source/path-missing apps/web.yaml:10'];
  expect(await json([])).toMatchObject({ code: 1, found, stderr: expect.stringContaining('acme/other') });
  const clone = world.checkout({ repository: 'acme/other', full: true });
  expect(await json(['--offline', '--map-repo', `${url}=${clone}`])).toMatchObject({ code: 1, found });
  expect(await json(['--offline'])).toMatchObject({
    code: 0,
    found: [],
    report: { unverified: [{ reason: 'offline' }] },
  });
  expect((await json(['--offline', '--fail-on-unverified', 'offline'])).code).toBe(1);
});

it('passes with --base when the base has the fault too', async () => {
  const { world, json } = await setUp(broken);
  const cwd = world.pullRequest({ 'README.md': 'Hello' }).directory;
  expect(await json(['--base', 'origin/main'], { cwd })).toMatchObject({
    code: 0,
    found: [],
    report: { existing: [{ rule: 'source/path-missing' }], summary: { change: { base: 'main' } } },
  });
});

it('prints the time spent in helm when asked', async () => {
  const { cli } = await setUp(healthy);
  expect((await cli(['--offline'])).stderr).toBe('');
  expect((await cli(['--offline'], { env: { GITOPS_LINT_TIMING: '1' } })).stderr).toBe('helm: 0 ms\n');
});

describe('--fix', () => {
  it('mends letter case, keeps every other byte, and changes nothing the second time', async () => {
    const written = (path) => `\ufeff${app('web', `"${path}"  # é`).replaceAll('\n', '\r\n')}`;
    const { checkout, json } = await setUp({ ...healthy, 'apps/web.yaml': written('services/Web') });
    expect(await json(['--fix', '--offline'])).toMatchObject({
      code: 0,
      found: [],
      stderr: expect.stringMatching(/^Fixed apps\/web.yaml:10: .*\nMade 1 change in 1 file.\n$/),
    });
    expect(await json(['--fix', '--offline'])).toMatchObject({ code: 0, stderr: 'No file was changed.\n' });
    expect(readFileSync(join(checkout, 'apps/web.yaml'), 'utf8')).toBe(written('services/web'));
    expect(git(checkout, ['status', '--porcelain'])).toBe('M apps/web.yaml');
  });

  it('follows a folder that the change renames', async () => {
    const { world, json } = await setUp(healthy);
    const cwd = world.pullRequest({ 'services/web/service.yaml': null, 'shop/site/service.yaml': service }).directory;
    expect(await json(['--fix', '--base', 'main'], { cwd })).toMatchObject({ code: 0, found: [] });
    expect(readFileSync(join(cwd, 'apps/web.yaml'), 'utf8')).toBe(app('web', 'shop/site'));
  });

  it('does not act on a guess', async () => {
    const { checkout, json } = await setUp(broken);
    expect(await json(['--fix'])).toMatchObject({ code: 1, found: ['error source/path-missing apps/web.yaml:10'] });
    expect(git(checkout, ['status', '--porcelain'])).toBe('');
  });
});

describe('a large report', () => {
  const apps = Array.from({ length: 1000 }, (_, index) => app(`app-${index}`, `missing-${index}`));
  const files = { 'apps.yaml': apps.join('---\n') };
  const args = ['--offline', '--format', 'json'];

  it('arrives whole through a slow pipe', async () => {
    const child = (await setUp(files)).start(args);
    await once(child.stdout, 'readable');
    await setTimeout(500);
    const { code, stdout } = await finish(child);
    expect(code).toBe(1);
    expect(JSON.parse(stdout).findings).toHaveLength(1000);
  });

  it('keeps its exit code, quietly, when the reader leaves', async () => {
    const child = (await setUp(files)).start(args);
    await once(child.stdout, 'readable');
    child.stdout.destroy();
    expect(await finish(child)).toMatchObject({ code: 1, stderr: '' });
  });

  it.runIf(existsSync('/dev/full'))('exits 2 when it cannot be written', async () => {
    const stdout = openSync('/dev/full', 'w');
    const result = await (await setUp(files)).cli(args, { stdout });
    closeSync(stdout);
    expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining('the report could not be written') });
  });
});
