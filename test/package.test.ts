import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { commitProject } from './action/project.ts';
import { pushJob, runAction, WITH_OLD_FAULT, worldWith } from './action/runner.ts';
import { assertDistIsCurrent } from './support/dist.ts';
import { execute } from './support/execute.ts';
import { ROOT } from './support/root.ts';

const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const manifest = JSON.parse(read('package.json'));

/** With an empty cache and --offline, an install that needed any other package would fail. */
async function npm(world, cwd, ...args) {
  const flags = ['--offline', '--no-audit', '--no-fund', '--no-update-notifier', `--cache=${world.env.HOME}/npm`];
  const { code, stdout, stderr } = await execute('npm', [...args, ...flags], { cwd, env: world.env });
  expect(code, stderr).toBe(0);
  return stdout.trim();
}

test.each([
  ['a tarball', async (world, project) => join(project, await npm(world, project, 'pack', '--silent'))],
  ['a git URL', async (_, project) => `git+${pathToFileURL(project)}`],
])('the CLI installs from %s and runs outside the checkout', async (_, sourceOf) => {
  const world = await worldWith(WITH_OLD_FAULT);
  const source = await sourceOf(world, commitProject(world));
  const user = world.folder({ 'package.json': '{}' });
  await npm(world, user, 'install', source);

  expect(readdirSync(join(user, 'node_modules')).filter((name) => !name.startsWith('.'))).toEqual(['gitops-lint']);
  const installed = (folder) => readdirSync(join(user, 'node_modules/gitops-lint', folder));
  expect(installed('.')).toEqual(expect.arrayContaining(['LICENSE', 'schema']));
  expect(installed('dist')).toEqual(['cli.js', 'licenses.txt']);

  const run = (...args) =>
    execute(join(user, 'node_modules/.bin/gitops-lint'), args, { cwd: world.checkout(), env: world.env });
  expect(await run('--version')).toEqual({ code: 0, stdout: `${manifest.version}\n`, stderr: '' });
  const { code, stdout } = await run('--offline', '--format', 'json');
  expect([code, JSON.parse(stdout).findings.map(({ rule }) => rule)]).toEqual([1, ['source/path-missing']]);
});

test('the Action runs from a copy with no node_modules, as the runner downloads it', async () => {
  const world = await worldWith(WITH_OLD_FAULT);
  const run = await runAction(world, { ...pushJob(world.checkout()), root: commitProject(world) });
  expect([run.code, run.found]).toEqual([1, ['error source/path-missing apps/old.yaml:14']]);
});

test('every bundled package has its licence, and the CLI has nothing of the Actions toolkit', () => {
  assertDistIsCurrent();
  const bundled = (file) =>
    [...read(file).matchAll(/^\/\/ .*node_modules\/((?:@[^/]+\/)?[^/]+)/gm)].map(([, name]) => name);
  const licensed = [...read('dist/licenses.txt').matchAll(/^-{80}\n\n(\S+) /gm)].map(([, name]) => name);
  expect(licensed).toEqual(expect.arrayContaining([...bundled('dist/cli.js'), ...bundled('dist/action.js')]));
  expect(licensed, 'which glob ships inside itself').toContain('minimatch');
  expect(bundled('dist/action.js')).toContain('@actions/github');
  expect(bundled('dist/cli.js').filter((name) => /^@(actions|octokit)\//.test(name))).toEqual([]);
});

test('no script makes an install from git fetch the development packages', () => {
  expect(
    Object.keys(manifest.scripts).filter((name) => /^(build|prepare|prepack|(pre|post)?install)$/.test(name)),
  ).toEqual([]);
});

test('the lock file ties no package to a registry', () => {
  const packages = Object.entries(JSON.parse(read('package-lock.json')).packages);
  expect(packages.filter(([, { resolved }]) => resolved).map(([name]) => name)).toEqual([]);
});
