// The CLI on a machine that does not cooperate: no temporary folder, an odd PATH, a signal.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, readdirSync, readFileSync, symlinkSync, watch } from 'node:fs';
import { delimiter, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { findProgram } from '../../src/common/program.ts';
import { chart, ROOT_APP } from '../helm/charts.ts';
import { app, configMap } from '../report/samples.ts';
import { cliPath } from '../support/dist.ts';
import { execute } from '../support/execute.ts';
import { createWorld, git } from '../support/world.ts';
import { runJson } from './run.ts';

const CLI = cliPath();
const WITH_CHART = {
  'root.yaml': ROOT_APP,
  ...Object.fromEntries(Object.entries(chart()).map(([path, content]) => [`chart/${path}`, content])),
};

async function setUp(main) {
  const world = await createWorld({ 'acme/gitops': { branches: { main } } });
  const cwd = world.checkout();
  const run = (args, env) => runJson(CLI, args, { cwd, env: { ...world.env, ...env } });
  return { world, cwd, run };
}

describe('PATH', () => {
  test.each(['.', '', 'tools'])("never leads to the checkout's own git or helm by the entry %j", async (entry) => {
    const script = '#!/bin/sh\n: > "$0.ran"\nexit 1\n';
    const programs = ['git', 'helm', 'tools/git', 'tools/helm'];
    const { world, cwd, run } = await setUp({
      ...WITH_CHART,
      ...Object.fromEntries(programs.map((it) => [it, script])),
    });
    for (const program of programs) chmodSync(join(cwd, program), 0o755);
    const onlyGit = join(world.folder({ 'Programs (x86)/é/keep': '' }), 'Programs (x86)/é');
    symlinkSync(findProgram('git', process.env), join(onlyGit, 'git'));

    const { code, found, report } = await run([], { PATH: entry + delimiter + onlyGit });
    expect([code, found]).toEqual([0, []]);
    expect(report.unverified.map(({ message }) => message)).toEqual([expect.stringContaining('helm is not on PATH')]);
    const without = await run([], { PATH: entry });
    expect([without.code, without.stderr]).toEqual([2, expect.stringContaining('git is not on PATH')]);
    expect(programs.filter((program) => existsSync(join(cwd, `${program}.ran`)))).toEqual([]);
  });
});

describe('with no temporary folder', () => {
  const absent = (world) => ({ TMPDIR: join(world.folder(), 'absent') });

  test('a missing path is still an error, and an ignored one a warning', async () => {
    const files = { 'a.yaml': app('a', 'gone'), 'b.yaml': app('b', 'built'), '.gitignore': 'built/\n' };
    const { world, run } = await setUp(files);
    const { code, found } = await run([], absent(world));
    expect([code, found]).toEqual([
      1,
      ['error source/path-missing a.yaml:14', 'warning source/path-missing b.yaml:14'],
    ]);
  });

  test('a chart is unverified, and says why', async () => {
    const { world, run } = await setUp(WITH_CHART);
    const { code, found, report } = await run([], absent(world));
    expect([code, found]).toEqual([0, []]);
    expect(report.unverified.map(({ message }) => message)).toEqual([expect.stringMatching(/ENOENT.*Set TMPDIR/)]);
  });

  test('a comparison stops the run, rather than blame the change', async () => {
    const { world, run } = await setUp({ 'a.yaml': app('a', 'gone') });
    const { code, stdout, stderr } = await run(['--base', 'main'], absent(world));
    expect([code, stdout]).toEqual([2, '']);
    expect(stderr).toMatch(/^gitops-lint: Cannot write to the temporary folder .*\(ENOENT\)\. Set TMPDIR[^\n]*\n$/);
  });
});

test('a chart whose copy fails halfway is unverified, and leaves nothing behind', async () => {
  const { world, cwd } = await setUp({ ...WITH_CHART, 'chart/large.txt': 'x'.repeat(300_000) });
  // A limit on the size of a file fails a write as a full disk does, and needs no privilege.
  const args = ['-c', 'ulimit -f 100; exec "$@"', 'sh', process.execPath, CLI, '--offline'];
  const { code, stdout, stderr } = await execute('sh', args, { cwd, env: world.env });
  expect([code, stderr]).toEqual([0, '']);
  expect(stdout).toMatch(/Cannot write to the temporary folder .*\(EFBIG\)/);
  expect(stdout).toContain('Passed: no errors, 1 unverified');
  expect(readdirSync(world.env.TMPDIR)).toEqual([]);
});

test.each(['SIGINT', 'SIGTERM'])('%s during --fix leaves whole files, and no others', async (signal) => {
  const names = Array.from({ length: 300 }, (_, index) => `app-${index}`);
  const apps = Object.fromEntries(names.map((name) => [`apps/${name}.yaml`, app(name, 'WEB')]));
  const { world, cwd } = await setUp({ ...apps, 'web/cm.yaml': configMap('web') });
  const child = spawn(process.execPath, [CLI, '--offline', '--fix'], { cwd, env: world.env });
  const watcher = watch(join(cwd, 'apps'));
  watcher.once('change', () => child.kill(signal));
  const [ended, stderr] = await Promise.all([once(child, 'close'), text(child.stderr)]);
  watcher.close();

  expect(ended).toEqual([null, signal]);
  expect(stderr.trimEnd().split('\n').at(-1)).toBe(`Stopped by ${signal}. Made 300 changes in 300 files.`);
  expect([git(cwd, ['ls-files', '--others']), readdirSync(world.env.TMPDIR)]).toEqual(['', []]);
  for (const name of names) expect(readFileSync(join(cwd, `apps/${name}.yaml`), 'utf8')).toBe(app(name, 'web'));
});
