import type { Severity } from '../common/severity.ts';
import type { Reason } from '../common/unverified.ts';
import type { ObjectCounts } from '../rules/object-counts.ts';
import type { Position } from '../yaml/position.ts';
import type { ListedApp } from './app-list.ts';
import type { AppImpact } from './impact.ts';
import type { RenderStatus } from './rendered.ts';
import type { Age } from './unverified-age.ts';

export interface ReportedRelated extends Position {
  readonly message: string;
}

/** A safe edit within one line: `original` stands at the position and becomes `replacement`. */
export interface Fix extends Position {
  readonly original: string;
  readonly replacement: string;
}

export interface ReportedFinding extends Position {
  readonly rule: string;
  readonly severity: Severity;
  readonly message: string;
  /** May span lines. */
  readonly help: string;
  /** The apps that it breaks or concerns. */
  readonly apps: readonly string[];
  readonly related: readonly ReportedRelated[];
  readonly fix: Fix | null;
  /** What the change did to cause it, when that was in another file. */
  readonly cause?: string;
  /** Set when `file` is on another branch than the checkout. */
  readonly branch?: string;
  /** The text of `line`, credentials masked without moving columns. For code frames; not in the JSON. */
  readonly excerpt?: string;
}

export interface ReportedUnverified {
  readonly reason: Reason;
  readonly message: string;
  readonly file: string;
  readonly line: number;
  readonly branch?: string;
  /** No setting could decide it, as for a plugin's output, so it fails no run. Not in the JSON. */
  readonly neverFails?: boolean;
  /** Set for a change. The JSON has only whether it is `new`. */
  readonly age?: Age;
}

export interface SourceStatus extends RenderStatus {
  readonly app: string;
  readonly file: string;
  readonly line: number;
  readonly repoURL: string;
  readonly revision: string;
  readonly path: string;
  readonly status: 'ok' | 'broken' | 'unverified';
}

export interface ChangeSummary {
  readonly base: string;
  readonly commit: string;
  readonly behind: boolean;
  /** Findings of the base that the change removes. */
  readonly fixed: number;
  readonly addedApps: readonly string[];
  readonly removedApps: readonly string[];
  /** Set if the change moves Argo CD itself to another version. */
  readonly upgrade?: { readonly from: string; readonly to: string } | undefined;
}

export interface Summary {
  /** Counts of `findings`, which with a base are the new ones. */
  readonly errors: number;
  readonly warnings: number;
  readonly notices: number;
  readonly existing: number;
  readonly suppressed: number;
  readonly unverified: number;
  readonly apps: number;
  readonly kustomizations: number;
  /** "checked N and rendered K of M sources". */
  readonly checked: number;
  readonly rendered: number;
  /** Sources that were not rendered, since the change leaves their inputs alone. */
  readonly unchanged: number;
  readonly sources: number;
  /** The objects that the rendered sources deploy. */
  readonly objects: ObjectCounts;
  /** `version` is null when none is known; `from` says where it came from, or what was assumed. */
  readonly argocd: { readonly version: string | null; readonly from: string };
  /** Null unless a base was compared. */
  readonly change: ChangeSummary | null;
  /** Sentences that every format must show: nothing to check, no base, a likely mirror, an edited config. */
  readonly notes: readonly string[];
}

/** Findings are sorted: by severity, those that break an app first, then by position. URL credentials are masked. */
export interface Report {
  readonly version: 1;
  readonly findings: readonly ReportedFinding[];
  readonly existing: readonly ReportedFinding[];
  readonly unverified: readonly ReportedUnverified[];
  readonly sources: readonly SourceStatus[];
  /** With a base: each app whose spec or objects differ. */
  readonly impact?: readonly AppImpact[] | undefined;
  readonly summary: Summary;
  /** Facts about the run that are not part of the JSON. */
  readonly run: {
    /** The repository root on disk. */
    readonly root: string;
    /** Wall time during which helm ran. */
    readonly helmMilliseconds: number;
    listApps(): readonly ListedApp[];
    /** Maps a line of a test merge commit to the pull request's own text. */
    readonly headLine?: (file: string, line: number) => number;
  };
}
