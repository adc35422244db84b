import type { Severity } from '../common/severity.ts';
import type { Reason } from '../common/unverified.ts';
import type { Suppression } from '../config/suppressions.ts';
import type { Model } from '../load/model.ts';
import type { Diagnostic } from './diagnostic.ts';

/** A rule states all that is special about it. Nothing else knows its id. */
export interface Rule {
  /** `family/name`. It never changes once released. */
  readonly id: string;
  /** The default, and the highest that it reports. The config file can override it. */
  readonly severity: Severity;
  /** One sentence on what must hold. With `details`, it is the rule's section in docs/rules.md. */
  readonly summary: string;
  readonly details: string;
  check(model: Model): Iterable<Diagnostic>;

  /**
   * Its verdict can differ between versions of Argo CD, or of the tools that it ships. A change that upgrades
   * Argo CD is then named as the cause of its new findings.
   */
  readonly dependsOnArgoVersion?: boolean;
  /**
   * What a finding belongs to, which decides whether it is still the old one after a change has moved things.
   * - `object`, the default: the Kubernetes object that it is written in, which keeps it when moved to another file.
   * - `kustomization`: a kustomization, which has no name. It follows the apps that it breaks, or a renamed file.
   * - `file`: the file itself. The same fault in another file is a new one, even for the same apps.
   */
  readonly belongsTo?: 'object' | 'kustomization' | 'file';
  /**
   * What it reports is in the rendered objects. A finding then never explains why a source was not rendered in full,
   * and is not called fixed by a change that leaves less of the source rendered.
   */
  readonly checksObjects?: boolean;
  /** Some or all of its findings need a change to compare, so a suppression of it is never called unused. */
  readonly needsChange?: boolean;
  /** Its findings on one span are shown one by one if their fingerprints differ. By default they are shown as one. */
  readonly listsEachFinding?: boolean;
  /** Its finding settles an unverified item of this reason on the same span, which is then left out. */
  readonly replacesUnverified?: Reason;
  /** The file whose apps cannot be seen while the finding stands. A change is then not said to add or remove them. */
  hidesAppsIn?(finding: Pick<Diagnostic, 'at' | 'missingPath'>): string | undefined;
  /** For a rule about suppression comments. It runs after the others, on the comments that hid none of their findings. */
  checkUnusedSuppressions?(unused: readonly Suppression[], ruleIds: readonly string[]): Iterable<Diagnostic>;
}

export const defineRule = (rule: Rule): Rule => rule;
