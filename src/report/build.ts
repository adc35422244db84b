// Puts the report together from the head's model and, for a change, the base's. Start here to read this folder:
//
//   run-rules.ts   grades each diagnostic (reachability.ts, severity.ts) and puts it on a line (placement.ts)
//   suppress.ts    leaves out the findings that a comment hides
//   compare.ts     splits the rest into new and existing ones, by their identity and their apps
//   impact.ts      says what the change does to each app
//   present.ts     folds them, and adds each one's cause, suggestion and fix

import type { Source } from '../argocd/application.ts';
import { unique } from '../common/collections.ts';
import type { Span } from '../common/file.ts';
import type { Severity } from '../common/severity.ts';
import type { Reason } from '../common/unverified.ts';
import { type Config, isIgnored } from '../config/config.ts';
import { appIdsIn } from '../impact/app-pairs.ts';
import { isAppOverlay } from '../kustomize/kustomization.ts';
import type { Model } from '../load/model.ts';
import { countObjects } from '../rules/object-counts.ts';
import { isWithin } from '../tree/paths.ts';
import type { Base, Renames } from '../tree/workspace-types.ts';
import { listApps } from './app-list.ts';
import { appsOnlyIn, namesOfCertain } from './apps.ts';
import { BlindSpots } from './blind-spots.ts';
import type { Causes } from './cause.ts';
import { type Comparison, compare } from './compare.ts';
import { describeSources, presentSources, presentUnverified, type SourceValues } from './coverage.ts';
import type { Finding, RuleResults, UnverifiedItem } from './finding.ts';
import { type Impact, impactOf } from './impact.ts';
import { argocdOf, coverageNotes } from './notes.ts';
import { type UnreadBase, whyMayBeOld } from './partial-base.ts';
import { presentFindings } from './present.ts';
import type { ChangeSummary, Report, Summary } from './report.ts';
import { runRules } from './run-rules.ts';
import { type SuppressedResults, suppress } from './suppress.ts';
import { type Age, agesOf } from './unverified-age.ts';

/** The base of a change, loaded like the head. */
export interface Compared {
  readonly branch: string;
  readonly base: Base;
  readonly model: Model;
  readonly renames: Renames;
  /** Set when the base's copy of a changed file could not be read. */
  readonly unread: UnreadBase | undefined;
}

export interface ReportInputs {
  readonly model: Model;
  readonly config: Config;
  /** The folder to report on. */
  readonly scope: string;
  /** The URLs that this repository is known by. */
  readonly urls: readonly string[];
  readonly compared: Compared | undefined;
  /** A base was asked for, and could not be read. */
  readonly lacksBase: boolean;
  readonly notes: readonly string[];
}

export function buildReport(inputs: ReportInputs): Omit<Report, 'run'> & Pick<Report['run'], 'listApps'> {
  const { model, config, scope, urls, compared, notes } = inputs;
  const isShown = ({ file }: Span): boolean => isWithin(file.path, scope) && !isIgnored(config, file.path);
  const inScope = <T extends { readonly at: Span }>(items: readonly T[]): T[] => items.filter(({ at }) => isShown(at));
  const results = suppress(runRules(model, config), model, config);
  const describe = describeSources(model, results);
  const split: Split = compared
    ? splitByBase(results, compared, inputs, isShown, describe)
    : { added: results.findings, existing: [], mayBeOld: [], change: null };
  const argocd = argocdOf(model);

  const causes = compared && causesOf(compared, argocd.version);
  const findings = presentFindings(inScope(split.added), model, causes);
  const existing = presentFindings(inScope(split.existing), model);
  const items = inScope([...stillUnverified(results), ...split.mayBeOld]);
  const { impact, unverifiedOnBase = [] } = split;
  let ageOf: ((item: UnverifiedItem) => Age) | undefined;
  if (compared && impact) ageOf = agesOf(items, unverifiedOnBase, compared, impact.touched, appIdsIn(model));
  else if (inputs.lacksBase) ageOf = () => 'new';
  const unverified = presentUnverified(items, model, ageOf);
  const sources = presentSources(model, describe, isShown);
  const kustomizations = countKustomizations(model, scope);
  const count = (wanted: Severity): number => findings.filter(({ severity }) => severity === wanted).length;
  const summary: Summary = {
    errors: count('error'),
    warnings: count('warning'),
    notices: count('notice'),
    existing: existing.length,
    suppressed: inScope(results.hidden).length,
    unverified: unverified.length,
    apps: unique(sources.map(({ app, file }) => `${file} ${app}`)).length,
    kustomizations,
    checked: sources.filter(({ status }) => status !== 'unverified').length,
    rendered: sources.filter(({ rendered }) => rendered === 'full').length,
    unchanged: sources.filter(({ rendered }) => rendered === 'unchanged').length,
    sources: sources.length,
    objects: countObjects(model, isShown),
    argocd,
    change: split.change && { ...split.change, upgrade: causes?.upgrade },
    notes: [
      ...notes,
      ...partialBaseNote(compared),
      ...coverageNotes(model, urls, { sources: sources.length, kustomizations }),
    ],
  };
  return {
    version: 1,
    findings,
    existing,
    unverified,
    sources,
    impact: impact?.apps,
    summary,
    listApps: () => listApps(model, describe, isShown),
  };
}

interface Split extends Pick<Comparison, 'added' | 'existing'> {
  /** The findings that may be new or existing, since the base could be read only in part. */
  readonly mayBeOld: readonly UnverifiedItem[];
  readonly change: ChangeSummary | null;
  readonly impact?: Impact;
  readonly unverifiedOnBase?: readonly UnverifiedItem[];
}

function splitByBase(
  results: SuppressedResults,
  compared: Compared,
  { model, config }: ReportInputs,
  isShown: (at: Span) => boolean,
  describe: (source: Source) => SourceValues,
): Split {
  const { branch, base, model: baseModel, renames, unread } = compared;
  // The head's suppressed findings take part, so that adding a suppression does not count as a fix.
  const headSide = { model, findings: [...results.findings, ...results.hidden], unverified: results.unverified };
  const baseSide = { model: baseModel, ...suppress(runRules(baseModel, config), baseModel, config) };
  const appIdOf = appIdsIn(model);
  const { added, existing, fixed } = compare(headSide, baseSide, { renames, deleted: base.deleted, appIdOf });

  const hidden = new Set(results.hidden);
  const isVisible = (finding: Finding): boolean => !hidden.has(finding);
  const whyOld = whyMayBeOld({ head: headSide, base: baseSide, compared, appIdOf });
  const certain: Finding[] = [];
  const mayBeOld: UnverifiedItem[] = [];
  for (const finding of added.filter(isVisible)) {
    const why = whyOld(finding);
    if (why) {
      const message = `${finding.message}, which may be an old fault, since ${why.message}`;
      mayBeOld.push({ at: finding.at, why: { reason: why.reason, message } });
    } else certain.push(finding);
  }

  const unseenInHead = new BlindSpots(baseSide, headSide, appIdOf);
  const isGone = (finding: Finding): boolean =>
    !unseenInHead.mayHideFinding(finding, renames.get(finding.at.file.path) ?? finding.at.file.path);
  const addedApps = unread ? [] : appsOnlyIn(headSide, baseSide, appIdOf);
  const removedApps = appsOnlyIn(baseSide, headSide, appIdOf);
  const change = {
    base: branch,
    commit: base.commit,
    behind: base.behind,
    fixed: fixed.filter((finding) => isShown(finding.at) && isGone(finding)).length,
    addedApps: namesOfCertain(addedApps),
    removedApps: namesOfCertain(removedApps),
  };
  return {
    added: certain,
    existing: existing.filter(isVisible),
    mayBeOld,
    change,
    impact: impactOf(model, addedApps, removedApps, isShown, (source) => describe(source).reason),
    unverifiedOnBase: baseSide.unverified,
  };
}

/** Leaves out the items that a finding on the same span replaces. */
function stillUnverified({ findings, unverified }: RuleResults): UnverifiedItem[] {
  const keyAt = (at: Span, reason: Reason): string => `${at.file.path} ${at.start} ${reason}`;
  const replaced = new Set(
    findings.flatMap(({ at, rule }) => (rule.replacesUnverified ? keyAt(at, rule.replacesUnverified) : [])),
  );
  return unverified.filter(({ at, why }) => !replaced.has(keyAt(at, why.reason)));
}

const partialBaseNote = (compared: Compared | undefined): string[] =>
  compared?.unread
    ? [`The base was read only in part, so a finding that may be old is unverified. ${compared.unread.message}.`]
    : [];

function causesOf({ base, renames, model }: Compared, to: string | null): Causes {
  const from = argocdOf(model).version;
  return { base, baseModel: model, renames, upgrade: from && to && from !== to ? { from, to } : undefined };
}

function countKustomizations({ kustomizations, checkout }: Model, scope: string): number {
  const all = unique(kustomizations.map(({ kustomization }) => kustomization));
  const files = all.filter((one) => one.tree === checkout && !isAppOverlay(one));
  return files.filter(({ directory }) => isWithin(directory, scope)).length;
}
