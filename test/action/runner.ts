// Runs dist/action.js as GitHub's runner does, and reads what it leaves as the runner would.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { assertDistIsCurrent } from '../support/dist.ts';
import { execute } from '../support/execute.ts';
import { ROOT } from '../support/root.ts';
import { createWorld, git, SELF_URL } from '../support/world.ts';
import { startApi, TOKEN } from './github-api.ts';

export const MANIFEST = parse(readFileSync(join(ROOT, 'action.yml'), 'utf8'));

/** An Application whose `path` value is on line 14, from column 11. */
export const app = (name, path, { repoURL = SELF_URL, revision = 'HEAD' } = {}) => `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: ${name}
  namespace: argocd
spec:
  project: default
  destination:
    server: https://kubernetes.default.svc
    namespace: shop
  source:
    repoURL: ${repoURL}
    targetRevision: ${revision}
    path: ${path}
`;

export const CONFIG_MAP = 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: settings\n';
export const HEALTHY = { 'apps/web.yaml': app('web', 'services/web'), 'services/web/settings.yaml': CONFIG_MAP };
export const WITH_OLD_FAULT = { ...HEALTHY, 'apps/old.yaml': app('old', 'retired') };
export const NEW_FAULT = { 'apps/shop.yaml': app('shop', 'services/wbe') };

export const worldWith = (main) => createWorld({ 'acme/gitops': { branches: { main } } });

export const brokenApps = (count) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, index) => String(index).padStart(4, '0')).map((id) => [
      `apps/app-${id}.yaml`,
      app(`app-${id}`, `missing/${id}`),
    ]),
  );

const repository = { full_name: 'acme/gitops', default_branch: 'main' };

/** The job for a pull request that `world.pullRequest` made. `fields` replace those of the payload's `pull_request`. */
export const pullRequestJob = (pr, fields = {}) => ({
  workspace: pr.directory,
  event: 'pull_request',
  sha: pr.commit,
  ref: 'refs/pull/7/merge',
  payload: {
    repository,
    pull_request: {
      number: 7,
      state: 'open',
      base: { ref: pr.change.base, sha: pr.baseCommit, repo: repository },
      head: { ref: pr.change.headBranch, sha: pr.headCommit, repo: repository },
      ...fields,
    },
  },
});

export const pushJob = (workspace, checkout = workspace) => ({
  workspace,
  event: 'push',
  sha: git(checkout, ['rev-parse', 'HEAD']),
  ref: 'refs/heads/main',
  payload: { repository },
});

const decode = (text) => text.replace(/%(0D|0A|3A|2C|25)/g, decodeURIComponent);

/** The runner obeys `::name` at the start of a line, and `##[name]` anywhere in any other line. */
function commandOf(line) {
  const [, name, properties = '', message] = /^\s*::(\S+?)(?: (.*?))?::(.*)$/s.exec(line) ?? [];
  if (!name) return line.includes('##[') ? { name: line } : undefined;
  const pairs = properties.split(',').filter(Boolean);
  const entries = pairs.map((pair) => /^(.*?)=(.*)$/s.exec(pair).slice(1).map(decode));
  return { ...Object.fromEntries(entries), name, message: decode(message) };
}

export async function runAction(world, job) {
  assertDistIsCurrent();
  const { workspace, event, sha, ref, payload, inputs = {}, env = {}, api, root = ROOT } = job;
  const temp = world.folder({ 'event.json': JSON.stringify(payload), output: '', summary: '' });
  const { url, requests } = api ?? (await startApi());
  const given = { token: TOKEN, ...inputs };
  const unknown = Object.keys(given).filter((name) => !MANIFEST.inputs[name]);
  if (unknown.length) throw new Error(`action.yml has no input ${unknown}`);
  const options = {
    cwd: workspace,
    env: {
      ...world.env,
      ...Object.fromEntries(Object.keys(MANIFEST.inputs).map((it) => [`INPUT_${it.toUpperCase()}`, given[it] ?? ''])),
      GITHUB_ACTIONS: 'true',
      GITHUB_API_URL: url,
      GITHUB_SERVER_URL: 'https://github.com',
      GITHUB_REPOSITORY: 'acme/gitops',
      GITHUB_EVENT_NAME: event,
      GITHUB_EVENT_PATH: join(temp, 'event.json'),
      GITHUB_SHA: sha,
      GITHUB_REF: ref,
      GITHUB_WORKSPACE: workspace,
      GITHUB_OUTPUT: join(temp, 'output'),
      GITHUB_STEP_SUMMARY: join(temp, 'summary'),
      RUNNER_TEMP: temp,
      NO_COLOR: '1',
      ...env,
    },
  };
  const { code, stdout, stderr } = await execute(process.execPath, [join(root, MANIFEST.runs.main)], options);

  const printed = stdout + stderr;
  const lines = printed.split(/\r\n|\r|\n/);
  const commands = lines.flatMap((line) => commandOf(line) ?? []);
  const annotations = commands.filter(({ name }) => ['error', 'warning', 'notice'].includes(name));
  const written = readFileSync(join(temp, 'output'), 'utf8').matchAll(/^(.+)<<(.+)\n([\s\S]*?)\n\2$/gm);
  const outputs = Object.fromEntries([...written].map(([, name, , value]) => [name, value]));
  return {
    code,
    printed,
    log: lines.filter((line) => !commandOf(line)).join('\n'),
    commands,
    annotations,
    /** Each annotation as `SEVERITY TITLE FILE:LINE`. */
    found: annotations.map(({ name, title, file, line }) => `${name} ${title}${file ? ` ${file}:${line}` : ''}`),
    summary: readFileSync(join(temp, 'summary'), 'utf8'),
    outputs,
    report: outputs['report-file'] && JSON.parse(readFileSync(outputs['report-file'], 'utf8')),
    requests,
    temp,
  };
}
