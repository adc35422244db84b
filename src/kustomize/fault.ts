import type { Fault } from '../common/fault.ts';
import type { Span } from '../common/file.ts';

/** Something that kustomize refuses. `quote` is its own error text. */
export const invalidFault = (at: Span, message: string, quote: string): Fault => ({
  kind: 'invalid',
  at,
  message,
  help: `Kustomize would report: ${quote}`,
});
