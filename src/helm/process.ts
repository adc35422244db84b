// One helm process, confined: empty homes, no tokens, and limits on its time, memory and output.
import { type ExecFileException, execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { maskCredentials } from '../common/mask.ts';
import { absolutePath, findProgram } from '../common/program.ts';
import type { UnverifiedReason } from '../common/unverified.ts';

export type HelmResult = { readonly text: string } | { readonly failure: string } | { readonly why: UnverifiedReason };

export interface Confinement {
  readonly directory: string;
  /** Only its PATH reaches helm. */
  readonly env: NodeJS.ProcessEnv;
  readonly seconds: number;
  /** Told how to end the process. What it returns is called once the process has ended. */
  watch(kill: () => void): () => void;
}

const OUTPUT_MEGABYTES = 64;
const MEMORY_MEGABYTES = 1024;
const MOST_MESSAGE_LENGTH = 20_000;
const HOMES = ['HOME', 'HELM_CACHE_HOME', 'HELM_CONFIG_HOME', 'HELM_DATA_HOME', 'HELM_PLUGINS', 'KUBECONFIG'];

// Go reserves far more address space than it uses, so the cap is on data. Linux enforces it, but lets the one
// allocation that crosses it through, however large. That is left to `usesTooMuchMemory`.
const CAPPED = `ulimit -d ${MEMORY_MEGABYTES * 1024} 2>/dev/null; exec "$@"`;

const limit = (message: string): HelmResult => ({ why: { reason: 'limit', message } });
export const unusable = (message: string): HelmResult => ({ why: { reason: 'helm-missing', message } });

const OUT_OF_MEMORY = `helm crashed, or exceeds the limit of ${MEMORY_MEGABYTES} MB of memory`;
const POLL_MILLISECONDS = 50;

function usesTooMuchMemory(pid: number | undefined): boolean {
  try {
    return (
      Number(/^VmRSS:\s*(\d+) kB/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) > MEMORY_MEGABYTES * 1024
    );
  } catch {
    // It has ended, or this is not Linux.
    return false;
  }
}

export function runHelm(args: readonly string[], confinement: Confinement): Promise<HelmResult> {
  const { directory, env, seconds, watch } = confinement;
  const helm = findProgram('helm', env);
  if (!helm) return Promise.resolve(unusable('helm is not on PATH'));
  const homes = Object.fromEntries(HOMES.map((name) => [name, join(directory, 'home', name)]));
  const options = {
    cwd: directory,
    env: { PATH: absolutePath(env), SystemRoot: env.SystemRoot, ...homes },
    timeout: seconds * 1000,
    killSignal: 'SIGKILL',
    maxBuffer: OUTPUT_MEGABYTES * 1024 * 1024,
  } as const;
  const [program, prefix] = process.platform === 'win32' ? [helm, []] : ['/bin/sh', ['-c', CAPPED, 'sh', helm]];
  return new Promise((done) => {
    try {
      let isTooLarge = false;
      const child = execFile(program, [...prefix, ...args], options, (error, stdout, stderr) => {
        forget();
        clearInterval(poll);
        if (isTooLarge) done(limit(OUT_OF_MEMORY));
        else done(error ? outcomeOf(error, stderr, confinement) : { text: stdout });
      });
      const forget = watch(() => child.kill('SIGKILL'));
      const poll = setInterval(() => {
        isTooLarge ||= usesTooMuchMemory(child.pid);
        if (isTooLarge) child.kill('SIGKILL');
      }, POLL_MILLISECONDS);
    } catch {
      done(limit('the parameters are too long to be passed to helm, or hold a NUL'));
    }
  });
}

function outcomeOf(
  { code, killed }: ExecFileException,
  stderr: string,
  { directory, seconds }: Confinement,
): HelmResult {
  if (code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER')
    return limit(`helm exceeds the limit of ${OUTPUT_MEGABYTES} MB of output`);
  if (killed) return limit(`helm exceeds the limit of ${seconds} s`);
  // Helm ends with 1 on an error. Go's runtime ends with 2, or is killed, when it gets no more memory.
  if (code === 2 || code === null) return limit(OUT_OF_MEMORY);
  const start = stderr.search(/^Error:/m);
  if (start < 0) return unusable('the helm on PATH does not run with an empty home folder');
  if (stderr.startsWith('Error: unknown flag', start)) return unusable('the chart needs Helm 3.16 or newer');
  // Masked before it is cut, which could leave a password without the "@" that shows it to be one.
  const message = maskCredentials(stderr.slice(start).replace(/^Error: |\s*Use --debug flag.*/gs, ''));
  return { failure: message.replaceAll(directory, '').trim().slice(0, MOST_MESSAGE_LENGTH) };
}
