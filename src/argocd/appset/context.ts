import type { Doubt } from '../../unverified.ts';
import type { Node, Spot } from '../../yaml/node.ts';
import type { Revision } from '../application.ts';
import type { Cluster } from '../registered.ts';
import type { Feature } from '../version.ts';

export interface SetFault {
  readonly kind: 'spec' | 'template' | 'no-match' | 'duplicate-name' | 'revision';
  readonly at: Spot;
  readonly message: string;
  readonly help: string;
  readonly related?: { readonly at: Spot; readonly message: string };
  /** It shows only in a row that may not exist. */
  readonly doubt?: Doubt;
}

/** What expanding a set needs from outside it. */
export interface Surroundings {
  locate(repoURL: Node | undefined, revision: Node | undefined): Promise<Revision>;
  /** Whether some Argo CD that may run this has the feature. */
  may(feature: Feature): boolean;
  /** `isComplete` when the config lists them; Secrets show only some. */
  clusters(): { readonly known: readonly Cluster[]; readonly isComplete: boolean };
  /** Whether a key of argocd-cmd-params-cm is "true". */
  isSwitchedOn(parameter: string): boolean;
  unverified(at: Spot, doubt: Doubt): void;
}

export interface SetContext extends Surroundings {
  readonly usesGoTemplate: boolean;
  readonly missingKey: 'default' | 'zero' | 'error';
  readonly appliesNestedSelectors: boolean;
  readonly faults: SetFault[];
  /** Each git generator's first pattern by position, and whether anything matched for any row. */
  readonly matched: Map<number, { readonly fault: SetFault; isMatched: boolean }>;
}

/** Thrown to stop a set, as any generator error does in Argo CD. The cause has been recorded. */
export class SetStopped extends Error {}

export function stop(context: SetContext, fault: SetFault): never {
  context.faults.push(fault);
  throw new SetStopped();
}
