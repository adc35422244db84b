// npm run bench [-- [--no-kustomize] CHECKOUT...]
// Times dist/cli.js, offline, against things measured in the same run. With no checkout, it generates some.
import { spawnSync } from 'node:child_process';
import { appendFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { generate, git } from './generate.mjs';
import { timeKustomize } from './kustomize.mjs';

const ROUNDS = 7;
const beside = (path) => fileURLToPath(new URL(path, import.meta.url));
const { values, positionals } = parseArgs({ allowPositionals: true, options: { 'no-kustomize': { type: 'boolean' } } });
const scratch = mkdtempSync(join(tmpdir(), 'gitops-lint-bench-'));

function runNode(cwd, args) {
  const started = performance.now();
  const env = { ...process.env, GITOPS_LINT_TIMING: '1' };
  const { status, stdout, stderr } = spawnSync(process.execPath, ['--require', beside('peak.cjs'), ...args], {
    cwd,
    env,
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
  });
  if (status !== 0 && status !== 1) throw new Error(`${args.join(' ')} failed in ${cwd}: ${stderr}`);
  const helm = Number(/helm: ([\d.]+)/.exec(stderr)?.[1] ?? 0) / 1000;
  return {
    seconds: (performance.now() - started) / 1000 - helm,
    helm,
    megabytes: Number(/peak: (\d+)/.exec(stderr)?.[1]) / 1024,
    stdout,
  };
}

const lint =
  (cwd, ...args) =>
  () =>
    runNode(cwd, [beside('../dist/cli.js'), '--offline', '--format', 'json', ...args]);

/** Runs the jobs in turn, so that a slow moment of the machine hits them all, and keeps each one's median. */
function measure(jobs, rounds = ROUNDS) {
  const all = Array.from({ length: rounds }, () => jobs.map((job) => job()));
  return jobs.map((_, index) => {
    const runs = all.map((round) => round[index]).sort((a, b) => a.seconds - b.seconds);
    return { ...runs[runs.length >> 1], megabytes: Math.max(...runs.map((run) => run.megabytes)) };
  });
}

/** A copy of the checkout on a branch that edits one kustomization, so that the original is never written to. */
function withOneChange(directory, branch) {
  const copy = mkdtempSync(join(scratch, 'change-'));
  git(scratch, 'clone', '-q', '--shared', directory, copy);
  git(copy, 'fetch', '-q', 'origin', '+refs/remotes/origin/*:refs/remotes/origin/*');
  git(copy, 'remote', 'set-url', 'origin', git(directory, 'remote', 'get-url', 'origin'));
  git(copy, 'checkout', '-q', '-b', 'bench-change');
  git(copy, 'update-ref', `refs/remotes/origin/${branch}`, 'HEAD');
  const files = git(copy, 'ls-files', '*.yaml').split('\n');
  appendFileSync(join(copy, files.find((path) => path.endsWith('kustomization.yaml')) ?? files[0]), '\n# changed\n');
  git(copy, 'commit', '-qam', 'Change one file');
  return copy;
}

const row = (name, { seconds, megabytes }, remark = '') =>
  console.log(
    `  ${name.padEnd(28)}${`${seconds.toFixed(2)} s`.padStart(9)}${(megabytes ? `${Math.round(megabytes)} MB` : '').padStart(9)}   ${remark}`,
  );
const ratio = (a, b) => (a.seconds / b.seconds).toFixed(a.seconds / b.seconds < 3 ? 2 : 1);

function benchCheckout(name, directory) {
  const branch = git(directory, 'branch', '--show-current') || 'main';
  const changed = withOneChange(directory, branch);
  const flags = ['--default-branch', branch];
  const [read, plain, based] = measure([
    () => runNode(changed, [beside('read.mjs')]),
    lint(changed, ...flags),
    lint(changed, ...flags, '--base', branch),
  ]);
  const { checked, sources } = JSON.parse(plain.stdout).summary;
  if (!JSON.parse(based.stdout).summary.change) throw new Error(`the base of ${name} was not compared`);
  console.log(
    `${name}: ${git(directory, 'ls-files', '*.yaml', '*.yml').split('\n').length} YAML files, ${checked} of ${sources} sources checked`,
  );
  row('list and read the files', read);
  row('gitops-lint', plain, `${ratio(plain, read)} times reading; helm took ${plain.helm.toFixed(2)} s more`);
  row('gitops-lint --base', based, `${ratio(based, plain)} times a plain run`);
  const builds = values['no-kustomize'] ? undefined : timeKustomize(directory);
  if (builds) row(`kustomize build x ${builds.count}`, builds, `${ratio(builds, plain)} times gitops-lint`);
  else console.log('  kustomize was not run');
}

function benchGenerated() {
  const small = generate(join(scratch, 'small'), 1000);
  benchCheckout('generated', small);
  const others = [generate(join(scratch, 'large'), 10_000), generate(join(scratch, 'broken'), 1000, true)];
  const [once, tenfold, broken] = measure(
    [small, ...others].map((directory) => lint(directory, '--default-branch', 'main')),
    3,
  );
  console.log('scale:');
  row('1,000 apps', once);
  row('10,000 apps', tenfold, `${ratio(tenfold, once)} times 1,000 apps`);
  row('1,000 missing paths', broken, `${ratio(broken, once)} times 1,000 apps`);
}

try {
  if (positionals.length === 0) benchGenerated();
  for (const path of positionals) benchCheckout(basename(resolve(path)), resolve(path));
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
