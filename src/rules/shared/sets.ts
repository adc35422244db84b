import { onlyAssumesRow, whyRowMayNotExist, withoutAssumption } from '../../argocd/appset/assumption.ts';
import type { SetFault } from '../../argocd/appset/context.ts';
import type { FaultKind } from '../../common/fault.ts';
import type { UnverifiedReason } from '../../common/unverified.ts';
import type { Model } from '../../load/model.ts';
import { getRaw } from '../../yaml/edit.ts';
import { isYttTemplate } from '../../yaml/placeholder.ts';
import type { Diagnostic } from '../diagnostic.ts';

const YTT: UnverifiedReason = { reason: 'placeholder', message: 'the file is a ytt template' };

/** The faults of one kind that were found while the ApplicationSets were expanded. */
export function* setFaults(model: Model, kind: FaultKind): Generator<Diagnostic> {
  for (const [, diagnostic] of faultsWithDiagnostics(model, kind)) yield diagnostic;
}

/** The same, for a rule that knows more about some of them. */
export function* faultsWithDiagnostics({ sets }: Model, kind: FaultKind): Generator<[SetFault, Diagnostic]> {
  for (const { set, faults } of sets) {
    // A fragment of a set may lack what the rest of it supplies.
    if (set.isPartial && kind === 'invalid') continue;
    for (const fault of faults.filter((one) => one.kind === kind)) {
      const { help, related, missingPath } = fault;
      const diagnostic: Diagnostic = {
        ...verdictOf(fault),
        help,
        related: [related],
        missingPath: missingPath && { ...missingPath, spell: (path) => path },
        set,
        fingerprint: getRaw(set.name),
      };
      yield [fault, diagnostic];
    }
  }
}

function verdictOf(fault: SetFault): Pick<Diagnostic, 'at' | 'message' | 'severity' | 'unverified'> {
  const { at, message, isUncertain, kind } = fault;
  const why = kind === 'invalid' && isYttTemplate(at.file) ? YTT : fault.unverified;
  if (!why) return { at, message, severity: isUncertain ? 'warning' : undefined };
  if (onlyAssumesRow(why))
    return { at: withoutAssumption(at, why), message: `${message} (${whyRowMayNotExist(why)})`, severity: 'warning' };
  // An unverified item says what would be wrong, then why that is not certain. For a placeholder the second is enough.
  const unverified = why.reason === 'placeholder' ? why : { ...why, message: `${message}, but ${why.message}` };
  return { at, message, unverified };
}
