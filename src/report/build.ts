// Puts the report together from the head's model and, for a change, the base's.

import { unique } from '../common/collections.ts';
import type { FileText, Span } from '../common/file.ts';
import type { Severity } from '../common/severity.ts';
import { type Config, isIgnored } from '../config/config.ts';
import type { Model } from '../load/model.ts';
import { isWithin } from '../tree/paths.ts';
import type { Base, Renames } from '../tree/workspace-types.ts';
import { textOfFile } from '../yaml/read.ts';
import { appsOnlyIn, matchApps } from './apps.ts';
import type { Causes } from './cause.ts';
import { type Comparison, compare } from './compare.ts';
import { toSources, toUnverified } from './coverage.ts';
import { toFindings } from './findings.ts';
import { argocdOf, coverageNotes } from './notes.ts';
import type { ChangeSummary, Report, Summary } from './report.ts';
import { type Finding, type RuleResults, runRules } from './run-rules.ts';
import { type Suppressed, suppress } from './suppress.ts';

export interface Compared {
  readonly branch: string;
  readonly base: Base;
  readonly model: Model;
  readonly renames: Renames;
}

export interface ReportInputs {
  readonly model: Model;
  readonly config: Config;
  /** The folder to report on. */
  readonly scope: string;
  readonly urls: readonly string[];
  readonly compared: Compared | undefined;
  readonly notes: readonly string[];
}

/** The files under review in which a suppression can take effect. */
function filesRead({ kustomizations, looseFiles, declarations, sources }: Model, config: Config): FileText[] {
  const files = new Set([...looseFiles.map(textOfFile), ...[...declarations, ...sources].map(({ node }) => node.file)]);
  for (const { kustomization, state } of kustomizations) {
    if (state === 'unloaded' && config.unloaded === 'off') continue;
    if (kustomization.file) files.add(kustomization.file.at.file);
    for (const { target, role } of kustomization.entries) {
      if (target.kind === 'file' && role !== 'data') files.add(textOfFile(target.file));
    }
  }
  return [...files].filter(({ origin }) => origin.kind === 'checkout');
}

interface Split extends Pick<Comparison, 'fresh' | 'existing'> {
  readonly change: ChangeSummary | null;
}

/** Splits the head's findings by the base's. One that a new suppression hides is neither new nor fixed. */
function againstBase(
  { findings, hidden, open }: Suppressed & RuleResults,
  { branch, base, model, renames }: Compared,
  { model: headModel, config }: ReportInputs,
  isShown: (at: Span) => boolean,
): Split {
  const head = { model: headModel, open, findings: [...findings, ...hidden] };
  const results = runRules(model, config);
  const before = {
    model,
    open: results.open,
    findings: suppress(results, filesRead(model, config), config).findings,
  };
  const idOf = matchApps(headModel.apps, model.apps);
  const { fresh, existing, fixed } = compare(head, before, { renames, deleted: base.deleted, idOf });
  const visible = new Set(findings);
  const shown = (list: readonly Finding[]): Finding[] => list.filter((finding) => visible.has(finding));
  const change = {
    base: branch,
    commit: base.commit,
    behind: base.behind,
    fixed: fixed.filter(({ at }) => isShown(at)).length,
    addedApps: appsOnlyIn(head, before, idOf),
    removedApps: appsOnlyIn(before, head, idOf),
  };
  return { fresh: shown(fresh), existing: shown(existing), change };
}

/** A placeholder that a set is known to leave in its apps is an error, and so is decided. */
function stillOpen({ open }: RuleResults, findings: readonly Finding[]): RuleResults['open'] {
  const placeOf = ({ at }: { readonly at: Span }): string => `${at.file.path} ${at.start}`;
  const decided = new Set(findings.filter(({ rule }) => rule === 'appset/template').map(placeOf));
  return open.filter((item) => item.why.reason !== 'placeholder' || !decided.has(placeOf(item)));
}

function causesOf({ base, renames, model }: Compared, to: string | null): Causes {
  const from = argocdOf(model).version;
  return { base, renames, upgrade: from && to && from !== to ? { from, to } : undefined };
}

function countKustomizations({ kustomizations, checkout }: Model, scope: string): number {
  const all = unique(kustomizations.map(({ kustomization }) => kustomization));
  return all.filter(({ tree, paths, directory }) => tree === checkout && paths.length > 0 && isWithin(directory, scope))
    .length;
}

export function buildReport(inputs: ReportInputs): Omit<Report, 'run'> {
  const { model, config, scope, urls, compared, notes } = inputs;
  const isShown = ({ file }: Span): boolean => isWithin(file.path, scope) && !isIgnored(config, file.path);
  const inScope = <T extends { readonly at: Span }>(items: readonly T[]): T[] => items.filter(({ at }) => isShown(at));
  const results = runRules(model, config);
  const kept = suppress(results, filesRead(model, config), config);
  const split = compared
    ? againstBase({ ...results, ...kept }, compared, inputs, isShown)
    : { fresh: kept.findings, existing: [], change: null };
  const argocd = argocdOf(model);

  const findings = toFindings(inScope(split.fresh), model, compared && causesOf(compared, argocd.version));
  const existing = toFindings(inScope(split.existing), model);
  const unverified = toUnverified(inScope(stillOpen(results, kept.findings)), model);
  const sources = toSources(model, kept.findings, isShown);
  const kustomizations = countKustomizations(model, scope);
  const count = (wanted: Severity): number => findings.filter(({ severity }) => severity === wanted).length;
  const summary: Summary = {
    errors: count('error'),
    warnings: count('warning'),
    notices: count('notice'),
    existing: existing.length,
    suppressed: inScope(kept.hidden).length,
    unverified: unverified.length,
    apps: unique(sources.map(({ app, file }) => `${file} ${app}`)).length,
    kustomizations,
    checked: sources.filter(({ status }) => status !== 'unverified').length,
    sources: sources.length,
    argocd,
    change: split.change,
    notes: [...notes, ...coverageNotes(model, urls, { sources: sources.length, kustomizations })],
  };
  return { version: 1, findings, existing, unverified, sources, summary };
}
