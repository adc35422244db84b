import type { SetFault } from '../../argocd/appset/context.ts';
import type { Model } from '../../load/model.ts';
import { writtenAt } from '../../yaml/edit.ts';
import type { Draft } from '../rule.ts';

/** What went wrong of one kind while the ApplicationSets were expanded. */
export function* setFaults({ sets }: Model, kind: SetFault['kind']): Generator<Draft> {
  for (const { set, faults, via } of sets) {
    for (const fault of faults) {
      // A part of a set may well lack what makes it work.
      if (fault.kind === kind && !(set.isPartial && kind === 'spec'))
        yield { ...fault, related: [fault.related], via, detail: writtenAt(set.name) };
    }
  }
}
