import type { App, Source } from '../argocd/application.ts';
import type { Declaration } from '../argocd/declaration.ts';
import type { Holds } from '../argocd/version.ts';
import type { Span } from '../common/file.ts';
import type { Severity } from '../common/severity.ts';
import type { UnverifiedReason } from '../common/unverified.ts';
import type { Model } from '../load/model.ts';
import type { Tree } from '../tree/tree.ts';
import type { Node } from '../yaml/node.ts';

/** A path that is named and not there. The report looks for what was meant, and for the rename that broke it. */
export interface MissingPath {
  readonly tree: Tree;
  readonly path: string;
  readonly wants: 'file' | 'directory' | 'either';
  /** The whole value, were it to name this path instead. */
  spell(path: string): string;
}

/** What a rule says. The report places it, grades it and compares it with the base. */
export interface Diagnostic {
  readonly at: Span;
  readonly message: string;
  readonly help: string;
  /** Where it is not the rule's own. */
  readonly severity?: Severity;
  /** The sources that it breaks. If none of them is sure to exist, it is unverified. */
  readonly sources?: readonly Source[];
  /** For what breaks whole apps. */
  readonly apps?: readonly App[];
  /** The object that it is in, where that may have no apps. */
  readonly declaration?: Declaration;
  /** It is a fault even if its sources do not exist. */
  readonly standsAlone?: boolean;
  /** Makes it unverified instead of a finding. */
  readonly unverified?: UnverifiedReason;
  /** The line here that leads to it, where `at` may be in another tree. */
  readonly referencedFrom?: Span;
  readonly related?: readonly ({ readonly at: Span; readonly message: string } | undefined)[];
  /** The value that `at` can safely become. */
  readonly fix?: string;
  readonly missing?: MissingPath;
  /** Tells apart findings that sit on one key, from one revision to the next. */
  readonly detail?: string;
  /** Many warnings that share this are one cause, and are reported as one. */
  readonly cause?: string;
  /** How the apps stand to the kustomization that it is in. */
  readonly state?: 'loaded' | 'elsewhere' | 'unloaded';
}

export interface Rule {
  readonly id: string;
  /** The highest that it reports. */
  readonly severity: Severity;
  readonly summary: string;
  readonly details: string;
  check(model: Model): Iterable<Diagnostic>;
}

export const defineRule = (rule: Rule): Rule => rule;

export const errorIf = (isCertain: boolean | Holds): Severity =>
  isCertain === true || isCertain === 'always' ? 'error' : 'warning';

/** For a finding about one value of a source, which holds whatever the source's other values are. */
export const onValue = (source: Source, at: Node): Pick<Diagnostic, 'at' | 'sources' | 'standsAlone'> => ({
  at,
  sources: [source],
  standsAlone: true,
});
