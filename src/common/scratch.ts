import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { UsageError } from './usage-error.ts';

export interface Scratch {
  readonly directory: string;
  remove(): void;
}

interface ScratchOptions {
  /** Its TMPDIR, if any, replaces the process's own. */
  readonly env?: NodeJS.ProcessEnv;
  /** Stops whatever may still be writing to the folder. */
  readonly beforeRemove?: () => void;
}

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const live = new Set<Scratch>();

function removeAll(): void {
  for (const scratch of live) scratch.remove();
}

function onSignal(signal: NodeJS.Signals): void {
  removeAll();
  // Listening for a signal cancels its default action, which is to end the process.
  if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
}

function listen(method: 'on' | 'off'): void {
  process[method]('exit', removeAll);
  for (const signal of SIGNALS) process[method](signal, onSignal);
}

function makeFolder(parent: string, label: string): string {
  try {
    return mkdtempSync(join(parent, `gitops-lint-${label}-`));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new UsageError(`Cannot make a temporary folder in ${parent} (${code}). Set TMPDIR to a writable folder.`);
  }
}

/** A private temporary folder, which is also removed when the process exits or is interrupted. */
export function makeScratch(label: string, { env, beforeRemove }: ScratchOptions = {}): Scratch {
  const scratch: Scratch = {
    directory: makeFolder(resolve(env?.TMPDIR || tmpdir()), label),
    remove() {
      if (!live.delete(scratch)) return;
      beforeRemove?.();
      rmSync(scratch.directory, { recursive: true, force: true, maxRetries: 5, retryDelay: 50 });
      if (live.size === 0) listen('off');
    },
  };
  if (live.size === 0) listen('on');
  live.add(scratch);
  return scratch;
}
