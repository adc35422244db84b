// A row is uncertain in one of two ways. Its values may be a guess, and a fault in them is unverified. Or its values are
// right and only the row may not exist, and a fault in them is a warning.

import type { Span } from '../../common/file.ts';
import type { UnverifiedReason } from '../../common/unverified.ts';
import { isNode, type Scalar } from '../../yaml/node.ts';

interface RowAssumption extends UnverifiedReason {
  readonly isOnlyAboutRow: true;
}

export const mayNotExist = (why: UnverifiedReason): RowAssumption => ({ ...why, isOnlyAboutRow: true });

export const asGuess = ({ reason, message }: UnverifiedReason): UnverifiedReason => ({ reason, message });

export const onlyAssumesRow = (why: UnverifiedReason | undefined): boolean =>
  why !== undefined && 'isOnlyAboutRow' in why;

/** Picks one of several assumptions. A guess comes before one that is only about the row. */
export function gravestOf(...assumptions: readonly (UnverifiedReason | undefined)[]): UnverifiedReason | undefined {
  return assumptions.find((why) => why && !onlyAssumesRow(why)) ?? assumptions.find(Boolean);
}

export const whyRowMayNotExist = ({ message }: UnverifiedReason): string => `the row may not exist: ${message}`;

/** The span without that assumption, for a fault that says for itself whether it rests on it. */
export function withoutAssumption(at: Span, why: UnverifiedReason | undefined): Span {
  if (!isNode(at) || at.kind !== 'scalar' || at.assumption !== why) return at;
  const certain: Scalar = { ...at, assumption: undefined };
  return certain;
}
