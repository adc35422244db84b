// What Argo CD, kustomize or Helm would reject or ignore, as the code that models the tool finds it.
// A rule picks the faults of the kinds that it is about, and turns them into diagnostics.
import type { Span } from './file.ts';
import type { UnverifiedReason } from './unverified.ts';

export type FaultKind =
  /** A file does not parse. */
  | 'syntax'
  /** A field or a value is refused. */
  | 'invalid'
  /** A field is accepted, and has no effect. */
  | 'ignored'
  /** A template does not render. */
  | 'template'
  /** Two objects have one name. */
  | 'duplicate'
  /** A name or a pattern finds nothing. */
  | 'unmatched'
  /** A git revision does not exist. */
  | 'revision';

/** Another line that helps to understand a fault. */
export interface Related {
  readonly at: Span;
  readonly message: string;
}

export interface Fault {
  readonly kind: FaultKind;
  readonly at: Span;
  readonly message: string;
  /** What to do about it. It ends with the tool's own error text, unless `quote` holds that. */
  readonly help: string;
  /** The tool's own error text, where the rule must say who reports it: Argo CD, or Crossplane's provider. */
  readonly quote?: string;
  readonly related?: Related;
  /** Something that the repository does not show, such as a custom image, may make it work. */
  readonly isUncertain?: boolean;
  /** Set when it shows only under an assumption, as in a generator's row that may not exist. */
  readonly unverified?: UnverifiedReason;
  /** What is `unverified` is not read where it fails, so it is certain if the base rendered with the same values. */
  readonly mayBeSettledByBase?: boolean;
  /** No one line of a chart is at fault, so it belongs on the source that loads the chart. */
  readonly isOfSource?: boolean;
  /** The first version of the tool that rejects it. */
  readonly since?: string;
  /** The first version of the tool that accepts it. */
  readonly until?: string;
  /** For a fault in a component: the entry of this repository that leads to it. */
  readonly referencedFrom?: Span;
}

/** Whether every version of the tool fails on it, whatever lies outside the repository. */
export const isCertainFailure = ({ kind, since, until, isUncertain }: Fault): boolean =>
  kind !== 'ignored' && !since && !until && !isUncertain;
