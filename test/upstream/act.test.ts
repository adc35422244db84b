import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commitProject } from '../action/project.ts';
import { execute } from '../support/execute.ts';
import { ROOT } from '../support/root.ts';
import { createWorld, git, SELF_URL, writeFiles } from '../support/world.ts';

/** act opens a socket towards a public address at every start, so it gets a network with only loopback in it. */
function isolated(home, cwd, ...command) {
  const namespaces = process.getuid() === 0 ? ['--net'] : ['--map-root-user', '--net'];
  const env = { PATH: process.env.PATH, HOME: home, ACT_DISABLE_VERSION_CHECK: '1' };
  return execute('unshare', [...namespaces, 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh', ...command], {
    cwd,
    env,
  });
}

test("the workflow's example job passes under act, on Node 24", async () => {
  const world = await createWorld();
  const project = commitProject(world);
  git(project, ['remote', 'add', 'origin', SELF_URL]);
  const base = { ref: 'main', sha: git(project, ['rev-parse', 'HEAD']) };
  git(project, ['checkout', '--quiet', '-b', 'topic']);
  git(project, ['commit', '--quiet', '--allow-empty', '--message=Change']);
  const head = { ref: 'topic', sha: git(project, ['rev-parse', 'HEAD']) };
  const event = { number: 7, pull_request: { number: 7, base, head }, repository: { default_branch: 'main' } };
  const home = world.folder({ 'event.json': JSON.stringify(event) });

  // act runs an action with the node on PATH, whatever action.yml says.
  expect((await isolated(home, project, 'node', '--version')).stdout).toMatch(/^v24\./);
  const { code, stdout, stderr } = await isolated(
    home,
    project,
    ...['act', 'pull_request', '--json', '-W', '.github/workflows/ci.yml', '-j', 'example'],
    ...['-e', join(home, 'event.json'), '-P', 'ubuntu-latest=-self-hosted'],
    // Without a token of its own, act asks gh for the user's.
    ...['-s', 'GITHUB_TOKEN=dummy', '--env', 'GITHUB_API_URL=http://127.0.0.1'],
    ...['--no-cache-server', '--cache-server-addr', '127.0.0.1', '--artifact-server-addr', '127.0.0.1'],
    ...['--container-daemon-socket', '-', '--action-offline-mode'],
  );

  expect(code, stdout + stderr).toBe(0);
  const entries = stdout.split('\n').flatMap((line) => (line.startsWith('{') ? [JSON.parse(line)] : []));
  const commands = (name) => entries.filter(({ command }) => command === name);
  expect(commands('error').map(({ kvPairs }) => `${kvPairs.title} ${kvPairs.file}:${kvPairs.line}`)).toEqual([
    'source/path-missing examples/shop/apps/checkout.yaml:14',
    'plugin/not-found examples/shop/apps/search.yaml:16',
    'resource/invalid examples/shop/services/orders/deployment.yaml:20',
    'kustomize/invalid examples/shop/services/payments/kustomization.yaml:10',
    'kustomize/file-missing examples/shop/services/storefront/production/kustomization.yaml:7',
  ]);
  const outputs = Object.fromEntries(commands('set-output').map(({ name, arg }) => [name, arg]));
  expect(outputs).toMatchObject({ errors: '5', warnings: '1' });
  expect(commands('summary')[0].content).toContain('checked 9 and rendered 3 of 9 sources');
  expect(entries.filter(({ step, stepResult }) => /^Expect/.test(step) && stepResult)).toMatchObject([
    { stepResult: 'success' },
  ]);
});

test('actionlint accepts every workflow, those in the docs too', async () => {
  const filesIn = (folder, pattern) =>
    readdirSync(join(ROOT, folder))
      .filter((name) => pattern.test(name))
      .map((name) => [`${folder}/${name}`, readFileSync(join(ROOT, folder, name), 'utf8')]);
  const inPages = [...filesIn('.', /\.md$/), ...filesIn('docs', /\.md$/)].flatMap(([page, text]) =>
    [...text.matchAll(/^```yaml\n(.*?)^```/gms)]
      .map(([, block], index) => [`${page}-${index}.yaml`, block])
      .filter(([, block]) => /^jobs:/m.test(block)),
  );
  expect(inPages.length).toBeGreaterThan(0);
  // As a local action, ours has its inputs and outputs checked against action.yml.
  const workflows = [...filesIn('.github/workflows', /\.ya?ml$/), ...filesIn('examples', /\.ya?ml$/), ...inPages].map(
    ([name, text]) => [`.github/workflows/${name.replaceAll('/', '_')}`, text.replaceAll('OWNER/gitops-lint@v1', './')],
  );

  const world = await createWorld();
  const project = commitProject(world);
  writeFiles(project, Object.fromEntries(workflows));
  const result = await execute(
    'actionlint',
    workflows.map(([name]) => name),
    { cwd: project, env: world.env },
  );
  expect(result).toEqual({ code: 0, stdout: '', stderr: '' });
});
