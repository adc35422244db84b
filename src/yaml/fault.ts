import { LIMITS } from '../common/limits.ts';

/**
 * Why reading a document stopped.
 * - `rejected`: Go rejects it, whatever other parsers say.
 * - `malformed`: it is no YAML at all, which a second parser must confirm.
 * - `unusual`: it is outside the fast lane, and goes to the general reader.
 * - `limit`: we decline to read it, or cannot tell what Go reads.
 */
export type Verdict = 'rejected' | 'malformed' | 'unusual' | 'limit';

/** Thrown, but not an Error: every Helm template ends in one, and a stack trace would cost more than the scan. */
export class Fault {
  readonly verdict: Verdict;
  readonly message: string;
  readonly start: number;
  readonly end: number;

  /** With no `end`, it covers the rest of the line. */
  constructor(verdict: Verdict, message: string, start: number, end = -1) {
    this.verdict = verdict;
    this.message = message;
    this.start = start;
    this.end = end;
  }
}

export const unusual = (at: number): Fault => new Fault('unusual', '', at);

export const tooDeep = (at: number): Fault =>
  new Fault('limit', `the document is nested deeper than the limit of ${LIMITS.nesting} levels`, at, at + 1);

export const disputed = (detail: string): string =>
  `YAML parsers disagree about this document, so what Argo CD reads is not known (${detail})`;

/** Runs one reading of a document, and returns the fault that stopped it. */
export function faultOf(read: () => void): Fault | undefined {
  try {
    read();
    return undefined;
  } catch (thrown) {
    if (thrown instanceof Fault) return thrown;
    throw thrown;
  }
}
