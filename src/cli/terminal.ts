import { maskCredentials } from '../common/mask.ts';
import { logLines } from '../common/printable.ts';
import { UsageError } from '../common/usage-error.ts';

/** FORCE_COLOR beats NO_COLOR, as it does in Node. */
export function useColor(isTerminal: boolean, { FORCE_COLOR, NO_COLOR, TERM }: NodeJS.ProcessEnv): boolean {
  if (FORCE_COLOR) return FORCE_COLOR !== '0' && FORCE_COLOR !== 'false';
  return isTerminal && !NO_COLOR && TERM !== 'dumb';
}

/** Progress and failures go to stderr, so that stdout holds only the report. */
export function say(message: string): void {
  process.stderr.write(`${logLines(maskCredentials(message)).join('\n')}\n`);
}

/** Resolves once stdout has taken all of it. A reader that leaves early, as `head` does, is no failure. */
export function print(text: string): Promise<void> {
  return new Promise((resolve, reject) => {
    process.stdout.write(text, (error?: NodeJS.ErrnoException | null) => {
      if (!error || error.code === 'EPIPE' || error.code === 'ECONNRESET') resolve();
      else reject(new UsageError(`the report could not be written: ${error.message}`));
    });
  });
}

export function sayFailure(error: unknown): void {
  if (error instanceof UsageError) say(`gitops-lint: ${error.message}`);
  else say(`gitops-lint: internal error. Please report it.\n${error instanceof Error ? error.stack : error}`);
}

/** One line that rewrites itself and then goes, so it is shown only on a terminal. */
export function showProgress(done: number, total: number): void {
  if (!process.stderr.isTTY || process.env.TERM === 'dumb') return;
  const line = done < total ? `Rendering: ${done} of ${total}` : '';
  process.stderr.write(`\r\x1b[K${line}`);
}
