import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { beforeSignalExit } from './signals.ts';
import { UsageError } from './usage-error.ts';

export interface Scratch {
  readonly directory: string;
  /** Runs code that writes to the folder, and turns a fault of the file system into a `ScratchError`. */
  write<T>(action: () => T): T;
  remove(): void;
}

interface ScratchOptions {
  /** Its TMPDIR, if any, replaces the process's own. */
  readonly env?: NodeJS.ProcessEnv;
  /** Stops whatever may still be writing to the folder. */
  readonly beforeRemove?: () => void;
}

/** The temporary folder is absent, full or read-only. */
export class ScratchError extends UsageError {}

function writeIn<T>(parent: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException;
    if (!syscall) throw error;
    const remedy = 'Set TMPDIR to a writable folder with free space.';
    throw new ScratchError(`Cannot write to the temporary folder ${parent} (${code}). ${remedy}`);
  }
}

/** A private temporary folder, which is also removed when the process exits or is interrupted. */
export function makeScratch(label: string, { env, beforeRemove }: ScratchOptions = {}): Scratch {
  const parent = resolve(env?.TMPDIR || tmpdir());
  const directory = writeIn(parent, () => mkdtempSync(join(parent, `gitops-lint-${label}-`)));
  const stopListening = beforeSignalExit(remove);
  process.on('exit', remove);
  let isRemoved = false;

  function remove(): void {
    if (isRemoved) return;
    isRemoved = true;
    beforeRemove?.();
    rmSync(directory, { recursive: true, force: true, maxRetries: 5, retryDelay: 50 });
    stopListening();
    process.off('exit', remove);
  }

  return { directory, write: (action) => writeIn(parent, action), remove };
}
