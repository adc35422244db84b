// Puts the report together from the head's model and, for a change, the base's.
import { type Config, isIgnored } from '../config/config.ts';
import type { Model } from '../load/model.ts';
import { unique } from '../memo.ts';
import { isWithin } from '../tree/paths.ts';
import type { Base } from '../tree/workspace-types.ts';
import type { SourceText, Spot } from '../yaml/node.ts';
import { sourceOf } from '../yaml/read.ts';
import type { Causes } from './cause.ts';
import { appsOnlyIn } from './change.ts';
import { type Comparison, compare } from './compare.ts';
import { toSources, toUnverified } from './coverage.ts';
import { toFindings } from './findings.ts';
import { type Judged, judge } from './judge.ts';
import { argocdOf, coverageNotes } from './notes.ts';
import type { ChangeSummary, Report, Severity, Summary } from './report.ts';
import { type Suppressed, suppress } from './suppress.ts';

export interface Compared {
  readonly branch: string;
  readonly base: Base;
  readonly model: Model;
  readonly renames: ReadonlyMap<string, string>;
}

export interface Inputs {
  readonly model: Model;
  readonly config: Config;
  /** The folder to report on. */
  readonly scope: string;
  readonly urls: readonly string[];
  readonly compared: Compared | undefined;
  readonly notes: readonly string[];
}

/** The files under review in which a suppression can take effect. */
function filesRead({ kustomizations, looseFiles, declarations, sources }: Model): SourceText[] {
  const files = new Set([...looseFiles.map(sourceOf), ...[...declarations, ...sources].map(({ node }) => node.file)]);
  for (const { kustomization } of kustomizations) {
    if (kustomization.file) files.add(kustomization.file.at.file);
    for (const { target, role } of kustomization.entries) {
      if (target.kind === 'file' && role !== 'data') files.add(sourceOf(target.file));
    }
  }
  return [...files].filter(({ place }) => place.kind === 'checkout');
}

/** Splits the head's findings by the base's. One that a new suppression hides is neither new nor fixed. */
function againstBase({ findings, hidden }: Suppressed, { base, model, renames }: Compared, config: Config): Comparison {
  const before = suppress(judge(model, config), filesRead(model), config).findings;
  const { fresh, existing, fixed } = compare([...findings, ...hidden], before, { renames, deleted: base.deleted });
  const visible = new Set(findings);
  const shown = (list: readonly Judged[]): Judged[] => list.filter((finding) => visible.has(finding));
  return { fresh: shown(fresh), existing: shown(existing), fixed };
}

function causesOf({ base, renames, model }: Compared, to: string | null): Causes {
  const from = argocdOf(model).version;
  return { base, renames, upgrade: from && to && from !== to ? { from, to } : undefined };
}

const changeOf = ({ branch, base, model }: Compared, head: Model, fixed: number): ChangeSummary => ({
  base: branch,
  commit: base.commit,
  behind: base.behind,
  fixed,
  addedApps: appsOnlyIn(head, model),
  removedApps: appsOnlyIn(model, head),
});

function countKustomizations({ kustomizations, checkout }: Model, scope: string): number {
  const all = unique(kustomizations.map(({ kustomization }) => kustomization));
  return all.filter(({ tree, paths, directory }) => tree === checkout && paths.length > 0 && isWithin(directory, scope))
    .length;
}

export function buildReport({ model, config, scope, urls, compared, notes }: Inputs): Omit<Report, 'run'> {
  const isShown = ({ file }: Spot): boolean => isWithin(file.path, scope) && !isIgnored(config, file.path);
  const inScope = <T extends { readonly at: Spot }>(items: readonly T[]): T[] => items.filter(({ at }) => isShown(at));
  const judgement = judge(model, config);
  const kept = suppress(judgement, filesRead(model), config);
  const split = compared ? againstBase(kept, compared, config) : { fresh: kept.findings, existing: [], fixed: [] };
  const argocd = argocdOf(model);

  const findings = toFindings(inScope(split.fresh), model, compared && causesOf(compared, argocd.version));
  const existing = toFindings(inScope(split.existing), model);
  const unverified = toUnverified(inScope(judgement.open), model);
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
    change: compared ? changeOf(compared, model, inScope(split.fixed).length) : null,
    notes: [...notes, ...coverageNotes(model, urls, { sources: sources.length, kustomizations })],
  };
  return { version: 1, findings, existing, unverified, sources, summary };
}
