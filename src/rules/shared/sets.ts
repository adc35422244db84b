import type { Fault, FaultKind } from '../../common/fault.ts';
import type { UnverifiedReason } from '../../common/unverified.ts';
import type { Model } from '../../load/model.ts';
import { getRaw } from '../../yaml/edit.ts';
import type { Diagnostic } from '../diagnostic.ts';

/** The faults of one kind that were found while the ApplicationSets were expanded. */
export function* setFaults({ sets }: Model, kind: FaultKind): Generator<Diagnostic> {
  for (const { set, faults } of sets) {
    // A fragment of a set may lack what the rest of it supplies.
    if (set.isPartial && kind === 'invalid') continue;
    for (const fault of faults.filter((one) => one.kind === kind)) {
      const { at, message, help, related } = fault;
      yield { at, message, help, related: [related], set, unverified: explained(fault), fingerprint: getRaw(set.name) };
    }
  }
}

/** An unverified item says what would be wrong, then why that is not certain. For a placeholder the second is enough. */
function explained({ message, unverified }: Fault): UnverifiedReason | undefined {
  if (!unverified || unverified.reason === 'placeholder') return unverified;
  return { ...unverified, message: `${message}, but ${unverified.message}` };
}
