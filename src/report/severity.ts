// Why a finding is only a warning. Nothing else in the report lowers a severity.

import { whyRowMayNotExist } from '../argocd/appset/assumption.ts';
import type { Severity } from '../common/severity.ts';
import type { UnverifiedReason } from '../common/unverified.ts';
import type { Config } from '../config/config.ts';
import type { Diagnostic } from '../rules/diagnostic.ts';
import type { Rule } from '../rules/rule.ts';
import type { Reachability } from './reachability.ts';

/** Where a fault is at most a warning whatever the config file says, with the reason that its message gives. */
const SEVERITY_CAPS: ReadonlyMap<Reachability, string> = new Map([
  ['other-revision', 'apps load this folder only at another revision'],
  ['unused', 'no app loads this kustomization'],
  ['unused-chart', 'no app loads this chart'],
  ['unlisted', "nothing applies this app, since its parent's kustomization does not list it"],
  ['excluded', 'the app that loads this folder leaves this file out'],
  ['retired', 'nothing applies this app, since this change takes it, or an app above it, out of its parent'],
  ['pruned', 'not every Argo CD reads the tool settings of a drySource'],
]);

export interface Grade {
  readonly severity: Severity | 'off';
  /** For the end of the message. Absent where the user chose the severity, or the rule's own message says why. */
  readonly whyOnlyWarning?: string;
}

/** The severity that the rule itself gives a diagnostic. */
export const claimedSeverity = (rule: Rule, diagnostic: Diagnostic): Severity => diagnostic.severity ?? rule.severity;

/**
 * A finding of an error rule is only a warning for one of five reasons:
 * 1. The rule is not sure that Argo CD fails, and says so in the diagnostic's `severity`.
 * 2. The config file's `rules` lower it. They override the first reason, in either direction.
 * 3. No app loads its kustomization, and the config file's `unloaded` lowers those. That key overrides the next reason.
 * 4. It is not deployed as it is written: see SEVERITY_CAPS.
 * 5. It is in an app of an ApplicationSet whose row may not exist, for the reason `rowAssumption`.
 */
export function gradeOf(
  rule: Rule,
  diagnostic: Diagnostic,
  reachability: Reachability,
  config: Config,
  rowAssumption?: UnverifiedReason,
): Grade {
  const severity = config.rules.get(rule.id) ?? claimedSeverity(rule, diagnostic);
  const atMostWarning = severity === 'error' ? 'warning' : severity;

  if (config.unloaded && !rowAssumption && (reachability === 'unloaded' || reachability === 'unused'))
    return { severity: ({ error: severity, warning: atMostWarning, off: 'off' } as const)[config.unloaded] };

  const cap = SEVERITY_CAPS.get(reachability) ?? (rowAssumption && whyRowMayNotExist(rowAssumption));
  if (!cap) return { severity };
  return { severity: atMostWarning, whyOnlyWarning: severity === 'error' || rowAssumption ? cap : undefined };
}
