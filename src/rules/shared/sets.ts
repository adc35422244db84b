import type { SetFault } from '../../argocd/appset/context.ts';
import type { Doubt } from '../../common/unverified.ts';
import type { Model } from '../../load/model.ts';
import { writtenAt } from '../../yaml/edit.ts';
import type { Draft } from '../rule.ts';

/** What went wrong of one kind while the ApplicationSets were expanded. */
export function* setFaults({ sets }: Model, kind: SetFault['kind']): Generator<Draft> {
  for (const { set, faults, via } of sets) {
    // A part of a set may well lack what makes it work.
    if (set.isPartial && kind === 'spec') continue;
    for (const fault of faults) {
      if (fault.kind !== kind) continue;
      yield {
        ...fault,
        doubt: explained(fault),
        related: [fault.related],
        via,
        declaration: set,
        detail: writtenAt(set.name),
      };
    }
  }
}

/** An unverified entry says what would be wrong, and why that is not certain. A placeholder speaks for itself. */
function explained({ message, doubt }: SetFault): Doubt | undefined {
  return doubt && doubt.reason !== 'placeholder' ? { ...doubt, message: `${message}, but ${doubt.message}` } : doubt;
}
