import type { Fault } from '../common/fault.ts';
import type { Span } from '../common/file.ts';
import type { Gap } from '../common/gap.ts';
import type { Unverified, UnverifiedReason } from '../common/unverified.ts';
import type { KubeObject } from '../kube/object.ts';

/** A gap where a template or a value declares Argo CD's objects, so that apps or projects may be hidden in it. */
export interface AppGap extends Unverified {
  readonly hidesApps: true;
}

export interface RenderOutput {
  /** Every object that is known, of any kind. Each value points at the line where it was written. */
  readonly objects: readonly KubeObject[];
  /** Whether `objects` are what helm printed, and not what could be read without it. */
  readonly isPrinted?: boolean;
  /** Checks of the tool's that were not made, though no object is missing. */
  readonly unchecked?: readonly Unverified[];
  /** What is missing from `objects`, and why. Empty if nothing is known to be. */
  readonly gaps: readonly (Gap | AppGap)[];
  /** What the tool rejects. A path that leads nowhere is only a gap, since the rules word it. */
  readonly faults: readonly Fault[];
}

export const appGap = (at: Span, why: UnverifiedReason): AppGap => ({ at, why, hidesApps: true });

export const isAppGap = (gap: Gap | AppGap): gap is AppGap => 'hidesApps' in gap;

export const joinOutputs = (outputs: readonly RenderOutput[]): RenderOutput => ({
  objects: outputs.flatMap(({ objects }) => objects),
  gaps: outputs.flatMap(({ gaps }) => gaps),
  faults: outputs.flatMap(({ faults }) => faults),
});
