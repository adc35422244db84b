// What the report works on, between a rule's diagnostic and the entry that a reader sees.

import type { App, Source } from '../argocd/application.ts';
import type { Declaration } from '../argocd/declaration.ts';
import { unique } from '../common/collections.ts';
import type { Span } from '../common/file.ts';
import { memoize } from '../common/memo.ts';
import type { Severity } from '../common/severity.ts';
import type { Unverified } from '../common/unverified.ts';
import type { Diagnostic } from '../rules/diagnostic.ts';
import type { Rule } from '../rules/rule.ts';

/** A span, with the ways that lead to it from this repository. */
export interface Blame {
  readonly at: Span;
  readonly referencedFrom?: Span;
  readonly sources?: readonly Source[];
  readonly apps?: readonly App[];
  readonly set?: Declaration;
}

/** A diagnostic that is graded, and placed on a line of this repository. */
export interface Finding
  extends Pick<
    Diagnostic,
    | 'at'
    | 'message'
    | 'help'
    | 'kustomization'
    | 'related'
    | 'cause'
    | 'fix'
    | 'missingPath'
    | 'wouldBeFixedBy'
    | 'groupKey'
    | 'hasSharedCause'
    | 'fingerprint'
  > {
  readonly rule: Rule;
  readonly severity: Severity;
  readonly referencedFrom?: Span;
  readonly sources: readonly Source[];
  /** The diagnostic's apps, and those of its sources. */
  readonly apps: readonly App[];
  /** What stays the same when the text around it changes. See identity.ts. */
  readonly identity: string;
}

/** Something that could not be checked, with the sources or apps that it concerns. */
export interface UnverifiedItem extends Unverified, Blame {
  /** Of the finding that it would be, if it were certain. */
  readonly identity?: string;
  /** The file whose apps would not be seen if it were certain, and so may not be seen now. */
  readonly hidesAppsIn?: string;
  /** No setting could decide it, so `--fail-on-unverified` passes over it. */
  readonly neverFails?: boolean;
}

export interface RuleResults {
  readonly findings: readonly Finding[];
  readonly unverified: readonly UnverifiedItem[];
}

/** Fills in what a diagnostic leaves to its kustomization, set or declaration. */
export function blameOf(diagnostic: Diagnostic): Blame {
  const { at, apps, kustomization, set, declaration } = diagnostic;
  return {
    at,
    referencedFrom: (kustomization ?? set ?? declaration)?.referencedFrom ?? diagnostic.referencedFrom,
    sources: diagnostic.sources ?? diagnostic.affectedSources ?? kustomization?.sources(),
    apps,
    set,
  };
}

/** The faults in a folder share one list of sources, which may hold thousands. What is made from it is shared too. */
const appsOfSources = memoize((sources: readonly Source[]): readonly App[] => unique(sources.map(({ app }) => app)));

export function appsOfBlame({ apps = [], sources = [] }: Blame): readonly App[] {
  return apps.length === 0 ? appsOfSources(sources) : unique([...apps, ...appsOfSources(sources)]);
}

/** A finding about an app as a whole concerns all of its sources. */
export const sourcesOfBlame = ({ sources = [], apps = [] }: Blame): readonly Source[] =>
  sources.length > 0 ? sources : apps.flatMap((app) => app.sources);

/** Whether it may be why a source does not load or render. */
export const mayStopRendering = ({ rule }: Finding): boolean => rule.severity === 'error' && !rule.checksObjects;

export const sourcesOfAll = (blames: readonly Blame[]): Set<Source> =>
  new Set(unique(blames.map(sourcesOfBlame)).flat());
