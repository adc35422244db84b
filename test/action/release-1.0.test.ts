// What users wrote for release 1.0 must go on working. Release 1.0 itself gives every result that is expected here.
import { readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { brief } from '../report/samples.ts';
import { cliPath } from '../support/dist.ts';
import { execute } from '../support/execute.ts';
import { ROOT } from '../support/root.ts';
import { createWorld, git } from '../support/world.ts';
import { BOT, startApi, TOKEN } from './github-api.ts';
import { app, CONFIG_MAP, HEALTHY, NEW_FAULT, pullRequestJob, pushJob, runAction, worldWith } from './runner.ts';

const fixture = (name) => readFileSync(join(ROOT, 'test/data/release-1.0', name), 'utf8');
const NAMES = parse(fixture('names.yaml'));
const CONFIG = fixture('config.yaml');
const GIT_TOKEN = 'siblingToken';
const LIBRARY = {
  branches: { main: { 'base/kustomization.yaml': 'resources: [settings.yaml]\n', 'base/settings.yaml': CONFIG_MAP } },
};

const runCli = (world, cwd, args) => execute(process.execPath, [cliPath(), ...args], { cwd, env: world.env });

/** The step's `with:`, as the runner passes it on. */
function workflowInputs(temp) {
  const contexts = { 'runner.temp': temp, 'github.token': TOKEN, 'secrets.GITOPS_READ_TOKEN': GIT_TOKEN };
  const step = parse(fixture('workflow.yaml')).jobs['gitops-lint'].steps.at(-1);
  const fill = (value) => String(value).replace(/\$\{\{ (\S+) \}\}/g, (_, name) => contexts[name]);
  return Object.fromEntries(Object.entries(step.with).map(([name, value]) => [name, fill(value)]));
}

/** Runs the workflow on a pull request. Its files are a function of the server's address. */
async function runWorkflow(changes) {
  const world = await createWorld({
    'acme/private': LIBRARY,
    'gitlab.com/acme/library': LIBRARY,
    'acme/local': LIBRARY,
  });
  const server = world.server.url;
  const self = `${server}/acme/gitops`;
  const main = { 'ci/lint.yaml': CONFIG, 'apps/old.yaml': app('old', 'retired', { repoURL: self }) };
  world.add('acme/gitops', { branches: { main } });
  world.server.fault('acme/gitops', { token: TOKEN });
  world.server.fault('acme/private', { token: GIT_TOKEN });
  const pr = world.pullRequest(changes(server), { merge: true });
  git(pr.directory, ['remote', 'set-url', 'origin', self]);

  const workspace = world.folder();
  const temp = world.folder();
  renameSync(pr.directory, join(workspace, 'gitops'));
  renameSync(world.checkout({ repository: 'acme/local', full: true }), join(temp, 'charts'));
  const api = await startApi();
  const job = { ...pullRequestJob(pr), workspace, api, inputs: workflowInputs(temp) };
  const run = await runAction(world, { ...job, env: { GITHUB_SERVER_URL: server } });
  return { ...run, api, sarif: JSON.parse(readFileSync(join(temp, 'gitops-lint.sarif'), 'utf8')) };
}

test('each input of the workflow has its effect', async () => {
  // Only an input makes each of these repositories readable, and so the missing path an error.
  const run = await runWorkflow((server) => ({
    'apps/allowed.yaml': app('allowed', 'gone', { repoURL: 'https://gitlab.com/acme/library' }),
    'apps/former.yaml': app('former', 'gone', { repoURL: 'https://git.example.com/platform/former-name' }),
    'apps/mapped.yaml': app('mapped', 'gone', { repoURL: 'https://gitlab.example.com/platform/charts' }),
    'apps/private.yaml': app('private', 'gone', { repoURL: `${server}/acme/private` }),
    'apps/unlisted-host.yaml': app('unlisted-host', 'gone', { repoURL: 'https://other.example.com/acme/library' }),
    'hack/templates/ignored.yaml': app('ignored', 'gone', { repoURL: `${server}/acme/gitops` }),
  }));

  const files = ['apps/allowed.yaml', 'apps/former.yaml', 'apps/mapped.yaml', 'apps/private.yaml'];
  expect(brief(run.report.findings)).toEqual(files.map((file) => `error source/path-missing ${file}:14`));
  expect(brief(run.report.existing)).toEqual(['error source/path-missing apps/old.yaml:14']);
  expect(run.report.unverified).toMatchObject([{ reason: 'host-not-allowed', file: 'apps/unlisted-host.yaml' }]);
  expect(run.report.summary.argocd.version).toBe('3.0');
  expect(run.code).toBe(1);
  expect(run.outputs).toMatchObject({ errors: '4', warnings: '0', unverified: '1' });
  expect(run.sarif.runs[0].results.map(({ ruleId }) => ruleId)).toEqual(Array(5).fill('source/path-missing'));
  expect(run.api.checkRuns).toMatchObject([
    {
      name: 'gitops-lint report (gitops, gitops/ci/lint.yaml, Argo CD 3.0)',
      conclusion: 'failure',
      output: { annotations: files.map((path) => ({ path })) },
    },
  ]);
  // A comment that the older release left on an open pull request is found by this marker.
  expect(run.api.comments).toMatchObject([
    { user: { login: BOT }, body: expect.stringContaining('<!-- gitops-lint:8f966c2967c7b2e6 -->') },
  ]);
});

test.each([
  [
    'passes a healthy change',
    (server) => ({ 'apps/web.yaml': app('web', 'base', { repoURL: `${server}/acme/private` }) }),
    { code: 0, warnings: '0', unverified: '0' },
  ],
  [
    'fails on a warning',
    () => ({ 'unused/kustomization.yaml': 'resources: [gone.yaml]\n' }),
    { code: 1, warnings: '1', unverified: '0' },
  ],
  [
    'fails on a repository that it cannot read',
    (server) => ({ 'apps/web.yaml': app('web', 'base', { repoURL: `${server}/acme/unknown` }) }),
    { code: 1, warnings: '0', unverified: '1' },
  ],
])('the workflow %s', async (_, changes, expected) => {
  const { code, outputs } = await runWorkflow(changes);
  expect({ code, ...outputs }).toMatchObject({ errors: '0', ...expected });
});

const CLUSTER_SET = `apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: { name: fleet, namespace: argocd }
spec:
  generators:
    - clusters: { selector: { matchLabels: { env: prod } } }
  template:
    metadata: { name: "fleet-{{name}}" }
    spec:
      project: default
      destination: { server: "{{server}}", namespace: shop }
      source: { repoURL: "https://github.com/acme/gitops", path: "regions/{{metadata.annotations.folder}}" }
`;

const PROJECT = `apiVersion: argoproj.io/v1alpha1
kind: AppProject
metadata: { name: team, namespace: argocd }
spec:
  sourceRepos: [https://github.com/acme/library]
  destinations: [{ server: "*", namespace: "*" }]
`;

const withPlugin = (name) => `${app(name, `services/${name}`)}    plugin: { name: ${name} }\n`;

test('each key of the config file has its effect', async () => {
  const world = await worldWith({
    '.gitops-lint.yaml': CONFIG,
    // repo-urls
    'apps/mirrored.yaml': app('mirrored', 'gone', { repoURL: 'https://git.example.com/platform/gitops' }),
    // ignore
    'hack/templates/app.yaml': app('template', 'gone'),
    'apps/app.example.yaml': app('example', 'gone'),
    // rules
    'apps/team.yaml': app('team', 'services/team').replace('project: default', 'project: team'),
    'projects/team.yaml': PROJECT,
    'services/team/kustomization.yaml': 'bases:\n  - https://github.com/acme/library//base\n',
    // unloaded
    'unused/kustomization.yaml': 'resources: [gone.yaml]\n',
    // plugins
    'apps/tanka.yaml': withPlugin('tanka'),
    'apps/cue.yaml': withPlugin('cue'),
    'services/tanka/README.md': 'For the plugin\n',
    'services/cue/README.md': 'For the plugin\n',
    // kustomize-build-options, which is known to lack the flag that allows this
    'apps/outside.yaml': app('outside', 'services/outside'),
    'services/outside/kustomization.yaml': 'resources: [../shared.yaml]\n',
    'services/shared.yaml': CONFIG_MAP.replace('settings', 'shared'),
    // clusters
    'apps/fleet.yaml': CLUSTER_SET,
  });
  world.add('acme/library', LIBRARY);
  const { code, report } = await runAction(world, pushJob(world.checkout()));

  expect(brief(report.findings)).toEqual([
    'error plugin/not-found apps/cue.yaml:15',
    'error source/path-missing apps/fleet.yaml:12',
    'error source/path-missing apps/mirrored.yaml:14',
    'error project/source-denied apps/team.yaml:12',
    'error kustomize/load-restriction services/outside/kustomization.yaml:1',
    'error remote/unpinned services/team/kustomization.yaml:2',
    'warning kustomize/file-missing unused/kustomization.yaml:1',
  ]);
  expect(report.findings[1]).toMatchObject({ apps: ['fleet-prod'], message: expect.stringContaining('"regions/eu"') });
  expect([code, report.summary.argocd.version]).toEqual([1, '3.1']);
});

const SUPPRESSED = {
  'apps/line.yaml': app('line', 'tenants/new # gitops-lint-disable-line source/path-missing -- the tenant adds it'),
  'apps/next-line.yaml': app('next-line', 'services/web', { revision: 'v2.0.0' }).replace(
    '    targetRevision',
    '    # gitops-lint-disable-next-line source/revision-missing -- tagged after the merge\n\n    # A note\n$&',
  ),
  'apps/every-rule.yaml': app('every-rule', 'gone # gitops-lint-disable-line'),
  'apps/spaces.yaml': app('spaces', 'lost # gitops-lint-disable-line yaml/syntax source/path-missing'),
  'sample/kustomization.yaml': `resources:
  - gone.yaml
  - https://github.com/acme/library//base
# gitops-lint-disable-file kustomize/*, remote/unpinned -- a sample
`,
  // A directory app can parse neither of these files.
  'apps/slashes.yaml': app('slashes', 'services/slashes'),
  'services/slashes/settings.json':
    '// gitops-lint-disable-file\n{ "apiVersion": "v1", "kind": "ConfigMap", "metadata": {\n',
  'apps/braces.yaml': app('braces', 'services/braces'),
  'services/braces/settings.yaml': `{{/* gitops-lint-disable-file */}}\n${CONFIG_MAP}`,
};

test('each form of suppression hides its finding', async () => {
  const lintFiles = async (files) => {
    const world = await worldWith({ ...HEALTHY, ...files });
    world.add('acme/library', LIBRARY);
    return runAction(world, pushJob(world.checkout()));
  };
  const disarmed = Object.entries(SUPPRESSED).map(([file, text]) => [file, text.replaceAll('gitops-lint-', '')]);
  const { report } = await lintFiles(Object.fromEntries(disarmed));
  const commented = Object.keys(SUPPRESSED).filter((file) => SUPPRESSED[file].includes('gitops-lint-'));
  expect(new Set(report.findings.map(({ file }) => file))).toEqual(new Set(commented));

  const needless = app('web', 'services/web # gitops-lint-disable-line source/path-missing');
  const run = await lintFiles({ ...SUPPRESSED, 'apps/web.yaml': needless });
  expect([run.code, run.found]).toEqual([0, ['notice config/unused-suppression apps/web.yaml:14']]);
  expect(run.report.summary.suppressed).toBe(report.findings.length);
});

test('every rule id, unverified reason, flag and format is still accepted', async () => {
  const world = await worldWith(HEALTHY);
  const { directory } = world.pullRequest(NEW_FAULT);
  const rules = Object.fromEntries(NAMES.rules.map((id) => [id, 'warning']));
  const flags = {
    '--base': ['main'],
    '--fail-on': ['never'],
    '--fail-on-unverified': [NAMES.reasons.join(',')],
    '--argocd-version': ['3.1.0'],
    '--default-branch': ['main'],
    '--repo-url': ['https://git.example.com/platform/gitops'],
    '--map-repo': [`https://gitlab.example.com/platform/charts=${world.checkout()}`],
    '--offline': [],
    '--allow-host': ['gitlab.example.com:8443'],
    '--config': [join(world.folder({ 'lint.yaml': JSON.stringify({ rules }) }), 'lint.yaml')],
    '--fix': [],
  };
  const args = Object.entries(flags).flatMap(([flag, values]) => [flag, ...values]);
  for (const format of NAMES.formats) {
    const { code, stdout, stderr } = await runCli(world, directory, [...args, '--format', format]);
    expect({ format, code, stderr }).toMatchObject({ code: 0 });
    expect(stdout).toContain('services/wbe');
  }
  for (const flag of ['--help', '-h']) {
    const { stdout } = await runCli(world, directory, [flag]);
    expect(stdout.match(/--[\w-]+/g)).toEqual(expect.arrayContaining(NAMES.flags));
  }
  for (const flag of ['--version', '-V']) expect((await runCli(world, directory, [flag])).stdout).toMatch(/^1\./);
});

/** The path of every field, with no list indexes: `findings.fix.line`. */
function fieldsOf(value, prefix = '') {
  if (Array.isArray(value)) return value.flatMap((item) => fieldsOf(item, prefix));
  if (value === null || typeof value !== 'object') return [];
  return Object.entries(value).flatMap(([key, inner]) => [prefix + key, ...fieldsOf(inner, `${prefix}${key}.`)]);
}

test('the JSON report has every field', async () => {
  // Only a pull request into an environment branch gives `branch`.
  const onMain = {
    'apps/web.yaml': app('web', 'services/web', { revision: 'prod' }),
    'apps/placeholder.yaml': app('placeholder', 'services/${NAME}', { revision: 'prod' }),
  };
  const onProd = {
    'services/web/settings.yaml': CONFIG_MAP,
    'twice/kustomization.yaml': 'resources: [a.yaml]\n',
    'twice/a.yaml': CONFIG_MAP,
    'old/kustomization.yaml': 'resources: [gone.yaml]\n',
  };
  const world = await createWorld({ 'acme/gitops': { branches: { main: onMain, prod: onProd } } });
  const changes = {
    'services/web/settings.yaml': null,
    'twice/kustomization.yaml': 'resources: [a.yaml, b.yaml]\n',
    'twice/b.yaml': CONFIG_MAP,
    'legacy/kustomization.yaml': 'resources:\n  - github.com/acme/library/base?ref=main\n',
  };
  world.add('acme/library', LIBRARY);
  const { report } = await runAction(world, pullRequestJob(world.pullRequest(changes, { base: 'prod', merge: true })));

  const fields = fieldsOf(report);
  expect(NAMES.jsonFields.filter((field) => !fields.includes(field))).toEqual([]);
  expect(report.version).toBe(1);
});
