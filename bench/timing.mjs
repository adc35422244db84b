// Times a Node script, and prints rows of such times.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const beside = (path) => fileURLToPath(new URL(path, import.meta.url));

/** `seconds` is the whole run. `helm` is the part of it during which helm ran. */
export function runNode(cwd, args, env = {}) {
  const started = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, ['--require', beside('peak.cjs'), ...args], {
    cwd,
    env: { ...process.env, GITOPS_LINT_TIMING: '1', ...env },
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
  });
  if (status !== 0 && status !== 1) throw new Error(`${args.join(' ')} failed in ${cwd}: ${stderr}`);
  return {
    seconds: (performance.now() - started) / 1000,
    helm: Number(/helm: ([\d.]+)/.exec(stderr)?.[1] ?? 0) / 1000,
    megabytes: Number(/peak: (\d+)/.exec(stderr)?.[1]) / 1024,
    stdout,
  };
}

/** Runs the jobs in turn, so that a slow moment of the machine hits them all, and keeps each one's median. */
export function measure(jobs, rounds) {
  const all = Array.from({ length: rounds }, () => jobs.map((job) => job()));
  return jobs.map((_, index) => {
    const runs = all.map((round) => round[index]).sort((a, b) => a.seconds - b.seconds);
    return { ...runs[runs.length >> 1], megabytes: Math.max(...runs.map((run) => run.megabytes)) };
  });
}

export function row(name, { seconds, megabytes }, remark = '') {
  const memory = megabytes ? `${Math.round(megabytes)} MB` : '';
  console.log(`  ${name.padEnd(34)}${`${seconds.toFixed(2)} s`.padStart(9)}${memory.padStart(9)}   ${remark}`);
}

export const ratio = (a, b) => (a.seconds / b.seconds).toFixed(a.seconds / b.seconds < 3 ? 2 : 1);
