// npm run bench [-- [--no-kustomize] [--earlier REVISION] CHECKOUT...]
// Times dist/cli.js, offline, against things measured in the same run. With no checkout, it generates some.
import { appendFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { generate, git } from './generate.mjs';
import { chartsIn, hasHelm, helmRunsOf, timeHelm } from './helm.mjs';
import { timeKustomize } from './kustomize.mjs';
import { beside, measure, ratio, row, runNode } from './timing.mjs';

const ROUNDS = 5;
const CLI = beside('../dist/cli.js');
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { 'no-kustomize': { type: 'boolean' }, earlier: { type: 'string' } },
});
const scratch = mkdtempSync(join(tmpdir(), 'gitops-lint-bench-'));

const lint = (cli, cwd, args) => (env) => runNode(cwd, [cli, '--offline', '--format', 'json', ...args], env);

/** The CLI of another revision of this project. */
function earlierCli(revision) {
  const path = join(scratch, 'earlier.mjs');
  writeFileSync(path, git(beside('..'), 'show', `${revision}:dist/cli.js`));
  return path;
}

/** A copy of the checkout on a branch that edits `file`, if one is given, so that the original is never written to. */
function copyOnBranch(directory, branch, file) {
  const copy = mkdtempSync(join(scratch, 'change-'));
  git(scratch, 'clone', '-q', '--shared', directory, copy);
  git(copy, 'fetch', '-q', 'origin', '+refs/remotes/origin/*:refs/remotes/origin/*');
  git(copy, 'remote', 'set-url', 'origin', git(directory, 'remote', 'get-url', 'origin'));
  git(copy, 'checkout', '-q', '-b', 'bench-change');
  git(copy, 'update-ref', `refs/remotes/origin/${branch}`, 'HEAD');
  if (!file) return copy;
  appendFileSync(join(copy, file), '\n# changed\n');
  git(copy, 'commit', '-qam', 'Change one file');
  return copy;
}

/** A kustomization, or else a template of a chart that a source renders. */
function fileToChange(files, { sources }) {
  const chart = sources.find(({ rendered, path }) => rendered === 'full' && files.includes(`${path}/Chart.yaml`));
  return (
    files.find((path) => path.endsWith('kustomization.yaml')) ??
    files.find((path) => path.startsWith(`${chart?.path}/templates/`)) ??
    files[0]
  );
}

function benchCheckout(name, directory) {
  const branch = git(directory, 'branch', '--show-current') || 'main';
  const flags = ['--default-branch', branch];
  const baseFlags = [...flags, '--base', branch];
  const files = git(directory, 'ls-files', '*.yaml', '*.yml').split('\n');
  const report = JSON.parse(lint(CLI, directory, flags)().stdout);
  const { checked, rendered, sources } = report.summary;
  console.log(`${name}: ${files.length} YAML files; checked ${checked} and rendered ${rendered} of ${sources} sources`);

  const file = fileToChange(files, report);
  const changed = copyOnBranch(directory, branch, file);
  const jobs = [() => runNode(changed, [beside('read.mjs')]), lint(CLI, changed, flags), lint(CLI, changed, baseFlags)];
  if (values.earlier) jobs.push(lint(earlierCli(values.earlier), changed, baseFlags));
  const [read, full, based, earlier] = measure(jobs, ROUNDS);
  if (!JSON.parse(based.stdout).summary.change) throw new Error(`the base of ${name} was not compared`);
  row('list and read the files', read);
  row('gitops-lint', full, `${ratio(full, read)} times reading; helm ran for ${full.helm.toFixed(2)} s of it`);
  row('gitops-lint --base', based, `${ratio(based, full)} times a full run, for a change to ${file}`);
  if (earlier) row(`the same at ${values.earlier}`, earlier, `it now takes ${ratio(based, earlier)} times as long`);

  const charts = hasHelm ? chartsIn(directory) : [];
  if (charts.length > 0) {
    const checkouts = [
      [changed, flags],
      [changed, baseFlags],
      [copyOnBranch(directory, branch), baseFlags],
    ];
    const [inFull, inChange, inNone] = checkouts.map(([cwd, args]) => helmRunsOf(lint(CLI, cwd, args), scratch));
    console.log(`  helm runs: ${inFull} in a full run, ${inChange} for the change, ${inNone} for an empty change`);
  }
  if (!values['no-kustomize']) benchKustomizeLoop(directory, full);
  if (charts.length > 0) benchHelmLoops(directory, charts, full);
}

function benchKustomizeLoop(directory, full) {
  const builds = timeKustomize(directory);
  const withoutHelm = { seconds: full.seconds - full.helm };
  if (!builds) console.log('  kustomize is not on PATH');
  else if (builds.count > 0) {
    const remark = `${ratio(builds, full)} times gitops-lint, or ${ratio(builds, withoutHelm)} times without the time in helm`;
    row(`kustomize build x ${builds.count}`, builds, remark);
  }
}

function benchHelmLoops(directory, charts, full) {
  const { eachValues, eachChart } = timeHelm(directory, charts);
  row(`helm template x ${eachValues.count} values`, eachValues, `${ratio(eachValues, full)} times gitops-lint`);
  row(`helm template x ${eachChart.count} charts`, eachChart, `${ratio(eachChart, full)} times gitops-lint`);
}

function benchGenerated() {
  const small = generate(join(scratch, 'small'), 1000);
  benchCheckout('generated', small);
  const others = [generate(join(scratch, 'large'), 10_000), generate(join(scratch, 'broken'), 1000, true)];
  const jobs = [small, ...others].map((directory) => lint(CLI, directory, ['--default-branch', 'main']));
  const [once, tenfold, broken] = measure(jobs, 3);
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
