import type { Fault } from '../../common/fault.ts';
import type { Span } from '../../common/file.ts';
import { LIMITS } from '../../common/limits.ts';
import type { Unverified } from '../../common/unverified.ts';
import type { Tree } from '../../tree/tree.ts';
import type { Node } from '../../yaml/node.ts';
import type { Revision } from '../application.ts';
import type { Cluster } from '../registered.ts';
import type { Feature } from '../version.ts';

/** What expanding a set needs from outside it. */
export interface GeneratorContext {
  locate(repoURL: Node | undefined, revision: Node | undefined): Promise<Revision>;
  /** Whether some Argo CD that may run this has the feature. */
  may(feature: Feature): boolean;
  /** `isComplete` when the config lists them; Secrets show only some. */
  clusters(): { readonly known: readonly Cluster[]; readonly isComplete: boolean };
  /** Whether a setting is on, by its key in argocd-cmd-params-cm. */
  isSwitchedOn(parameter: string): boolean;
  /** Whether a setting that is not switched on is known to be off. */
  showsSettings(): boolean;
}

export interface SetFault extends Fault {
  /** A path that a git generator names, and that is not there. */
  readonly missingPath?: { readonly tree: Tree; readonly path: string; readonly wants: 'file' | 'directory' };
}

export interface SetContext extends GeneratorContext {
  readonly usesGoTemplate: boolean;
  readonly missingKey: 'default' | 'zero' | 'error';
  /** `applyNestedSelectors`, without which some versions ignore the selectors inside a nested matrix or merge. */
  readonly optsInToNestedSelectors: boolean;
  /** The values of fields that no CRD has. Kubernetes drops them, so they are never rendered. */
  readonly prunedFields: ReadonlySet<Node>;
  /** Where a limit on the whole set is reported. */
  readonly at: Span;
  /** The work done so far, in template steps. */
  steps: number;
  readonly faults: Fault[];
  readonly unverified: Unverified[];
  /** The trees that its git generators have read. */
  readonly trees: Set<Tree>;
  /** The entries of its git generators by position, and whether each matched for any row of a matrix. */
  readonly matched: Map<string, { fault: SetFault | undefined; isMatched: boolean }>;
}

/** Thrown to stop a set, as any generator error does in Argo CD. The cause has been recorded. */
export class SetStopped extends Error {}

export function stop(context: SetContext, fault: Fault): never {
  context.faults.push(fault);
  throw new SetStopped();
}

/** A fault that shows only in a row that may not exist leaves the other rows to be checked. */
export function stopIfCertain(context: SetContext, fault: Fault): void {
  if (!fault.unverified) stop(context, fault);
  context.faults.push(fault);
}

function stopAtLimit(context: SetContext, at: Span, message: string): never {
  context.unverified.push({ at, why: { reason: 'limit', message } });
  throw new SetStopped();
}

export function checkRowCount(context: SetContext, at: Span, count: number): void {
  if (count > LIMITS.generatedApps)
    stopAtLimit(context, at, `the ApplicationSet generates more than ${LIMITS.generatedApps} apps`);
}

const MOST_STEPS = 5 * LIMITS.templateSteps;

/** Each string has a budget of its own, but a set has many strings and rows, also ones that a selector then drops. */
export function spend(context: SetContext, steps: number): void {
  context.steps += steps;
  if (context.steps > MOST_STEPS)
    stopAtLimit(context, context.at, `expanding the ApplicationSet exceeds the limit of ${MOST_STEPS} steps`);
}
