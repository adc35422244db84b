import type { App, Source } from '../argocd/application.ts';
import type { Declaration } from '../argocd/declaration.ts';
import type { Holds } from '../argocd/version.ts';
import type { Related } from '../common/fault.ts';
import type { Span } from '../common/file.ts';
import type { Severity } from '../common/severity.ts';
import type { UnverifiedReason } from '../common/unverified.ts';
import type { Chart } from '../helm/chart.ts';
import type { KustomizationUse } from '../load/uses.ts';
import type { Tree } from '../tree/tree.ts';

/** A path that is named and not there. The finding then says what was probably meant, or which rename broke it. */
export interface MissingPath {
  readonly tree: Tree;
  readonly path: string;
  readonly wants: 'file' | 'directory' | 'either';
  /** The whole value, were it to name this path instead. */
  spell(path: string): string;
}

/** What a rule says about one fault. Most need only `at`, `message`, `help`, and one of the fields that name the apps. */
export interface Diagnostic {
  /**
   * The value or key that a person must edit. Any node is a span. Equal diagnostics on one span become one finding,
   * with all their apps. In another repository or revision, an error is shown on the line here that leads there,
   * and anything lower is dropped.
   */
  readonly at: Span;
  /** What is wrong, with the value quoted. It starts in lower case and has no full stop. */
  readonly message: string;
  /** What to do, then upstream's own error text. */
  readonly help: string;
  /** Overrides the rule's default severity, as for a fault that only some Argo CD versions mind. */
  readonly severity?: Severity;
  /** The fault cannot be confirmed, for this reason. It is then listed as unverified. */
  readonly unverified?: UnverifiedReason;

  // Which apps it concerns. They are listed with the finding, and how they are deployed may lower its severity.

  /** For a fault in an app as a whole, such as its name or destination. */
  readonly apps?: readonly App[];
  /**
   * For a fault in what these sources point at: their folder, its files or a rendered object. If each one's repoURL, revision or path is only a guess,
   * they may not be the right files, and the diagnostic becomes unverified.
   */
  readonly sources?: readonly Source[];
  /** In place of `sources`, for a fault that breaks them wherever they point: one in their own fields, or in the install. */
  readonly affectedSources?: readonly Source[];
  /** For what makes kustomize fail or warn, whether or not an app builds it. `sources` then defaults to all that build it. */
  readonly kustomization?: KustomizationUse;
  /** For a fault in a chart that no app loads. */
  readonly unloadedChart?: Chart;
  /** For a fault in the generators or the template of an ApplicationSet, which may leave it with no apps. */
  readonly set?: Declaration;
  /** For a field as it is written in an app, set or project. */
  readonly declaration?: Declaration;
  /** Where `at` is in another repository and none of the above leads to it: the line to report it on. */
  readonly referencedFrom?: Span;

  // What more the finding shows.

  /** Undefined entries are skipped. */
  readonly related?: readonly (Related | undefined)[];
  /** What the change did to bring it about, where the report could not work that out. It starts with "this change". */
  readonly cause?: string | undefined;
  /** The value that `--fix` can safely write at `at`. It is not offered where the file's text there is not the whole value. */
  readonly fix?: string;
  readonly missingPath?: MissingPath;
  /** For a fault that comes from the lack of some file: whether one at this path is such a file. Its deletion is then the cause. */
  readonly wouldBeFixedBy?: (path: string) => boolean;
  /** When more than three warnings of the rule share this, they are shown as one "and in N more places". */
  readonly groupKey?: string;
  /** One edit elsewhere fixes all that share the `groupKey`, so errors are shown as one too. */
  readonly hasSharedCause?: boolean;
  /**
   * A finding is recognised on the base by its rule, and by the key and the value at `at`. Set this where those do
   * not tell two faults apart, as for two fields that one mapping lacks. It must hold no line number.
   */
  readonly fingerprint?: string;
}

/** An error where the failure is certain, as on every possible version, and else a warning. */
export const errorIf = (isCertain: boolean | Holds): Severity =>
  isCertain === true || isCertain === 'always' ? 'error' : 'warning';
