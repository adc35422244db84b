// Runs the rules on a model. Each diagnostic becomes findings, an unverified item, or nothing.

import { assumptionIn, basisOf, type Source } from '../argocd/application.ts';
import { gravestOf, onlyAssumesRow } from '../argocd/appset/assumption.ts';
import { groupBy, unique } from '../common/collections.ts';
import { mayQuote, type Span } from '../common/file.ts';
import { rankOf } from '../common/severity.ts';
import type { UnverifiedReason } from '../common/unverified.ts';
import { type Config, isIgnored } from '../config/config.ts';
import type { Model } from '../load/model.ts';
import { standsWithoutApps } from '../load/uses.ts';
import type { Diagnostic } from '../rules/diagnostic.ts';
import { RULES } from '../rules/index.ts';
import type { Rule } from '../rules/rule.ts';
import { isNode } from '../yaml/node.ts';
import { appsOfBlame, type Blame, blameOf, type Finding, type RuleResults } from './finding.ts';
import { gapItems } from './gaps.ts';
import { identityOf } from './identity.ts';
import { describeElsewhere, isHere, placementsOf } from './placement.ts';
import { reachOf } from './reachability.ts';
import { claimedSeverity, gradeOf } from './severity.ts';
import { placeUnverified, unverifiedIn } from './unverified.ts';
import { mayQuoteForeign, withheldWording } from './withheld.ts';

export function runRules(model: Model, config: Config): RuleResults {
  const findings: Finding[] = [];
  const unverified = [...unverifiedIn(model)];
  for (const rule of RULES.filter(({ id }) => config.rules.get(id) !== 'off')) {
    for (const diagnostic of rule.check(model)) {
      const results = resultsOf(rule, diagnostic, model, config);
      for (const finding of results.findings) findings.push(finding);
      unverified.push(...results.unverified);
    }
  }
  for (const item of gapItems(model, { findings, unverified })) unverified.push(item);

  const isReported = ({ at }: { readonly at: Span }): boolean => !isIgnored(config, at.file.path);
  return {
    findings: withoutRepeats(findings.filter(isReported)),
    unverified: unverified
      .filter(({ why }) => !why.skipped)
      .flatMap((item) => placeUnverified(item, model))
      .filter(isReported),
  };
}

const NOTHING: RuleResults = { findings: [], unverified: [] };

export function resultsOf(rule: Rule, diagnostic: Diagnostic, model: Model, config: Config): RuleResults {
  const blame = blameOf(diagnostic);
  const reach = reachOf(diagnostic, blame, model);
  const assumption = assumptionBehind(diagnostic, blame);
  const rowAssumption = onlyAssumesRow(assumption) ? assumption : undefined;
  const { severity, whyOnlyWarning } = gradeOf(rule, diagnostic, reach.reachability, config, rowAssumption);
  if (severity === 'off') return NOTHING;

  const claimsError = claimedSeverity(rule, diagnostic) === 'error';
  const identity = identityOf(rule, diagnostic);
  const isElsewhere = !isHere(diagnostic.at, model);
  const guess = rowAssumption ? undefined : assumption;
  const mayBePatched = claimsError ? reach.mayBePatched : undefined;
  const why = whyUnconfirmed(diagnostic, blame, guess, mayBePatched, model);
  if (why && (rule.severity === 'error' || !isElsewhere))
    return { findings: [], unverified: [{ ...blame, why, identity, hidesAppsIn: rule.hidesAppsIn?.(diagnostic) }] };

  // Of another tree, only what breaks an app here is reported.
  if (isElsewhere && (!claimsError || rowAssumption)) return NOTHING;

  let wording = diagnostic;
  if (whyOnlyWarning) wording = { ...wording, message: `${diagnostic.message} (${whyOnlyWarning})` };
  if (mayQuoteForeign(blame, model)) wording = { ...wording, ...withheldWording(rule) };
  if (isElsewhere) wording = { ...wording, ...wordingForOtherTree(rule, diagnostic) };

  const findings = placementsOf(blame, model).map(
    (placed): Finding => ({
      rule,
      severity,
      identity,
      at: placed.at,
      referencedFrom: placed.referencedFrom,
      sources: placed.sources ?? [],
      apps: appsOfBlame(placed),
      message: wording.message,
      help: wording.help,
      kustomization: wording.kustomization,
      related: wording.related,
      cause: wording.cause,
      fix: wording.fix,
      missingPath: wording.missingPath,
      wouldBeFixedBy: wording.wouldBeFixedBy,
      groupKey: wording.groupKey,
      hasSharedCause: wording.hasSharedCause,
      fingerprint: wording.fingerprint,
    }),
  );
  return { findings, unverified: [] };
}

/** Why a diagnostic is not sure enough to be a finding, if it is not. */
function whyUnconfirmed(
  diagnostic: Diagnostic,
  blame: Blame,
  guess: UnverifiedReason | undefined,
  mayBePatched: UnverifiedReason | undefined,
  { unsettled }: Model,
): UnverifiedReason | undefined {
  if (guess && guess === diagnostic.unverified) return guess;
  const restsOnApps = diagnostic.set || (!diagnostic.kustomization && (blame.apps ?? blame.sources));
  const ofLoading = restsOnApps ? unsettled : undefined;
  const why = guess ?? mayBePatched ?? ofLoading;
  return why && { reason: why.reason, message: `${diagnostic.message}, but ${why.message}` };
}

function assumptionBehind(diagnostic: Diagnostic, blame: Blame): UnverifiedReason | undefined {
  const { at, unverified } = diagnostic;
  return gravestOf(unverified, isNode(at) ? assumptionIn([at]) : undefined, assumptionInSources(diagnostic, blame));
}

/** Set when the fault was found only by following sources, and where each of them points is a guess. */
function assumptionInSources(
  { affectedSources, kustomization }: Diagnostic,
  { sources = [] }: Blame,
): UnverifiedReason | undefined {
  if (affectedSources || (kustomization && standsWithoutApps(kustomization))) return undefined;
  const assumptionOf = (source: Source): UnverifiedReason | undefined => assumptionIn(basisOf(source));
  if (!sources.every(assumptionOf)) return undefined;
  const assumptions = sources.map(assumptionOf);
  return assumptions.find(onlyAssumesRow) ?? assumptions[0];
}

/** For a fault in another tree, shown on the line that leads to it. What may be private is never quoted. */
function wordingForOtherTree(rule: Rule, { at, message }: Diagnostic): Partial<Diagnostic> {
  const where = describeElsewhere(at);
  // These are about the line at fault, not the one that is shown.
  const cleared = { fix: undefined, missingPath: undefined, related: [] };
  if (mayQuote(at.file.origin)) return { ...cleared, message: `in ${where}: ${message}` };
  return {
    ...cleared,
    message: `what this loads is broken, in ${where}`,
    help: `${rule.summary} Correct it there, or use another revision.`,
  };
}

/** One value that several overlays or rows carry is one finding, with the apps of all those of the highest severity. */
function withoutRepeats(findings: readonly Finding[]): Finding[] {
  const keyOfRepeat = ({ at: { file, start }, identity }: Finding): string =>
    `${file.path} ${file.origin.commit} ${start} ${identity}`;
  return [...groupBy(findings, keyOfRepeat).values()].map((repeats) => {
    const worst = repeats.reduce((first, next) => (rankOf(next) > rankOf(first) ? next : first));
    const alike = repeats.filter(({ severity }) => severity === worst.severity);
    if (alike.length === 1) return worst;
    return {
      ...worst,
      apps: unique(alike.flatMap(({ apps }) => apps)),
      sources: unique(alike.flatMap(({ sources }) => sources)),
    };
  });
}
