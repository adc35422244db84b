import type { Fault, FaultKind } from '../../common/fault.ts';
import type { UnverifiedReason } from '../../common/unverified.ts';
import type { Model } from '../../load/model.ts';
import { getRaw } from '../../yaml/edit.ts';
import type { Diagnostic } from '../rule.ts';

/** What went wrong of one kind while the ApplicationSets were expanded. */
export function* setFaults({ sets }: Model, kind: FaultKind): Generator<Diagnostic> {
  for (const { set, faults, referencedFrom } of sets) {
    // A part of a set may well lack what makes it work.
    if (set.isPartial && kind === 'invalid') continue;
    for (const fault of faults) {
      if (fault.kind !== kind) continue;
      yield {
        ...fault,
        unverified: explained(fault),
        related: [fault.related],
        referencedFrom,
        declaration: set,
        detail: getRaw(set.name),
      };
    }
  }
}

/** An unverified entry says what would be wrong, and why that is not certain. A placeholder speaks for itself. */
function explained({ message, unverified: why }: Fault): UnverifiedReason | undefined {
  return why && why.reason !== 'placeholder' ? { ...why, message: `${message}, but ${why.message}` } : why;
}
