import type { Span } from './file.ts';
import type { UnverifiedReason } from './unverified.ts';

/** A part of a tool's output that is missing or unknown. */
export interface Gap {
  /** The entry, file or template that would supply it. Absent where that is the source as a whole. */
  readonly at?: Span;
  /** `fault`: what stands there is broken, and a rule reports how. */
  readonly why: UnverifiedReason | 'fault';
}
