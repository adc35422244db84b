// One process, confined: empty homes, no tokens, and limits on its time, memory and output.
import { type ExecFileException, execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { MEGABYTE } from './limits.ts';
import { absolutePath } from './program.ts';
import type { UnverifiedReason } from './unverified.ts';

export interface Confinement {
  readonly directory: string;
  /** Only its PATH reaches the program. */
  readonly env: NodeJS.ProcessEnv;
  readonly seconds: number;
  /** Told how to end the process. What it returns is called once the process has ended. */
  watch(kill: () => void): () => void;
}

export interface ConfinedProgram {
  /** What messages call it. */
  readonly name: string;
  readonly path: string;
  /** The variables that name its folders. Each is given one that does not exist. */
  readonly homes: readonly string[];
  /** More environment variables, with their values. */
  readonly variables?: Readonly<Record<string, string>>;
}

/** A process that ended by itself, within the limits. */
export interface Ended {
  readonly succeeded: boolean;
  readonly stdout: string;
  readonly stderr: string;
}

const OUTPUT_MEGABYTES = 64;
const MEMORY_MEGABYTES = 1024;
const POLL_MILLISECONDS = 50;

// Go reserves far more address space than it uses, so the cap is on data. Linux enforces it, but lets the one
// allocation that crosses it through, however large. That is left to `usesTooMuchMemory`.
const CAPPED = `ulimit -d ${MEMORY_MEGABYTES * 1024} 2>/dev/null; ulimit -c 0 2>/dev/null; exec "$@"`;

const limit = (message: string): UnverifiedReason => ({ reason: 'limit', message });

const outOfMemory = (name: string): UnverifiedReason =>
  limit(`${name} crashed, or exceeds the limit of ${MEMORY_MEGABYTES} MB of memory`);

function usesTooMuchMemory(pid: number | undefined): boolean {
  try {
    const status = readFileSync(`/proc/${pid}/status`, 'utf8');
    const residentKilobytes = Number(/^VmRSS:\s*(\d+) kB/m.exec(status)?.[1]);
    return residentKilobytes > MEMORY_MEGABYTES * 1024;
  } catch {
    // It has ended, or this is not Linux.
    return false;
  }
}

export function runConfined(
  { name, path, homes, variables }: ConfinedProgram,
  args: readonly string[],
  { directory, env, seconds, watch }: Confinement,
): Promise<Ended | UnverifiedReason> {
  const emptyHomes = Object.fromEntries(homes.map((variable) => [variable, join(directory, 'home', variable)]));
  const options = {
    cwd: directory,
    env: { PATH: absolutePath(env), SystemRoot: env.SystemRoot, ...emptyHomes, ...variables },
    timeout: seconds * 1000,
    killSignal: 'SIGKILL',
    maxBuffer: OUTPUT_MEGABYTES * MEGABYTE,
  } as const;
  const [program, prefix] = process.platform === 'win32' ? [path, []] : ['/bin/sh', ['-c', CAPPED, 'sh', path]];
  return new Promise((done) => {
    try {
      let isTooLarge = false;
      const child = execFile(program, [...prefix, ...args], options, (error, stdout, stderr) => {
        forget();
        clearInterval(poll);
        const exceeded = isTooLarge ? outOfMemory(name) : error && limitBehind(error, name, seconds);
        done(exceeded ?? { succeeded: !error, stdout, stderr });
      });
      const forget = watch(() => child.kill('SIGKILL'));
      const poll = setInterval(() => {
        isTooLarge ||= usesTooMuchMemory(child.pid);
        if (isTooLarge) child.kill('SIGKILL');
      }, POLL_MILLISECONDS);
    } catch {
      done(limit(`the parameters are too long to be passed to ${name}, or hold a NUL`));
    }
  });
}

function limitBehind({ code, killed }: ExecFileException, name: string, seconds: number): UnverifiedReason | undefined {
  if (code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER')
    return limit(`${name} exceeds the limit of ${OUTPUT_MEGABYTES} MB of output`);
  if (killed) return limit(`${name} exceeds the limit of ${seconds} s`);
  // Helm and jsonnet end with 1 on an error. Go's runtime ends with 2, or is killed, when it gets no more memory.
  return code === 2 || code === null ? outOfMemory(name) : undefined;
}
