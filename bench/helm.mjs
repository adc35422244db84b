// What teams run today: `helm template` on each chart in turn. And a count of how often a run starts helm.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join, posix } from 'node:path';
import { git } from './generate.mjs';

export const hasHelm = !spawnSync('helm', ['version']).error;

/** The charts that lie in no other chart, each with the `values-*.yaml` files beside it. */
export function chartsIn(directory) {
  const files = git(directory, 'ls-files', '-z').split('\0');
  const folders = files.filter((path) => posix.basename(path) === 'Chart.yaml').map((path) => posix.dirname(path));
  const outermost = folders.filter((folder) => !folders.some((other) => folder.startsWith(`${other}/`)));
  const values = files.filter((path) => /(^|\/)values-[^/]+\.ya?ml$/.test(path));
  return outermost.map((folder) => ({ folder, values: values.filter((path) => posix.dirname(path) === folder) }));
}

function timeTemplates(directory, calls) {
  const started = performance.now();
  for (const args of calls) spawnSync('helm', ['template', ...args], { cwd: directory, stdio: 'ignore' });
  return { count: calls.length, seconds: (performance.now() - started) / 1000 };
}

/** A chart whose dependencies were not built fails at once, so both loops are faster than a team's own. */
export function timeHelm(directory, charts) {
  const withValues = charts.flatMap(({ folder, values }) =>
    values.length > 0 ? values.map((file) => [folder, '--values', file]) : [[folder]],
  );
  const withDefaults = charts.map(({ folder }) => [folder]);
  return { eachValues: timeTemplates(directory, withValues), eachChart: timeTemplates(directory, withDefaults) };
}

/** How often `job` starts helm. It is given a PATH on which a wrapper logs one byte for each start. */
export function helmRunsOf(job, scratch) {
  const folder = mkdtempSync(join(scratch, 'helm-'));
  const log = join(folder, 'log');
  const script = `#!/bin/sh\necho >>'${log}'\nPATH=\${PATH#*:} exec helm "$@"\n`;
  writeFileSync(join(folder, 'helm'), script, { mode: 0o755 });
  writeFileSync(log, '');
  job({ PATH: folder + delimiter + process.env.PATH });
  return readFileSync(log, 'utf8').length;
}
