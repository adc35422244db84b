import { LIMITS } from '../common/limits.ts';

/**
 * Why reading a document stopped.
 * - `rejected`: Go rejects it, whatever other parsers say.
 * - `malformed`: it is no YAML at all, which a second parser must confirm.
 * - `unusual`: it is outside the fast lane, and goes to the general reader.
 * - `limit`: we decline to read it, or cannot tell what Go reads.
 */
export type ReadErrorKind = 'rejected' | 'malformed' | 'unusual' | 'limit';

/** Thrown, but not an Error: every Helm template ends in one, and a stack trace would cost more than the scan. */
export class ReadError {
  readonly kind: ReadErrorKind;
  readonly message: string;
  readonly start: number;
  readonly end: number;

  /** With no `end`, it covers the rest of the line. */
  constructor(verdict: ReadErrorKind, message: string, start: number, end = -1) {
    this.kind = verdict;
    this.message = message;
    this.start = start;
    this.end = end;
  }
}

export const unusual = (at: number): ReadError => new ReadError('unusual', '', at);

export const tooDeep = (at: number): ReadError =>
  new ReadError('limit', `the document is nested deeper than the limit of ${LIMITS.nesting} levels`, at, at + 1);

export const disputed = (detail: string): string =>
  `YAML parsers disagree about this document, so what Argo CD reads is not known (${detail})`;

/** Runs one reading of a document, and returns the fault that stopped it. */
export function readErrorOf(read: () => void): ReadError | undefined {
  try {
    read();
    return undefined;
  } catch (thrown) {
    if (thrown instanceof ReadError) return thrown;
    throw thrown;
  }
}
