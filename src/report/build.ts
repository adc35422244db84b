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
import { compare } from './compare.ts';
import { toSources, toUnverified } from './coverage.ts';
import { toFindings } from './findings.ts';
import { type Judged, judge } from './judge.ts';
import { argocdOf, coverageNotes } from './notes.ts';
import type { Report, Severity } from './report.ts';
import { suppress } from './suppress.ts';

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

/** The checkout's files in which a suppression can take effect. */
function filesRead({ kustomizations, looseFiles, declarations, sources, checkout }: Model): SourceText[] {
  const listed = kustomizations.flatMap(({ kustomization: { file, entries } }) => [
    ...(file ? [file.at.file] : []),
    ...entries.flatMap(({ target, role }) =>
      target.kind === 'file' && role !== 'data' ? [sourceOf(target.file)] : [],
    ),
  ]);
  const declared = [...declarations, ...sources].map(({ node }) => node.file);
  const files = unique([...listed, ...looseFiles.map(sourceOf), ...declared]);
  return files.filter(({ place }) => place === checkout.place);
}

export function buildReport({ model, config, scope, urls, compared, notes }: Inputs): Omit<Report, 'run'> {
  const isShown = ({ file }: Spot): boolean => isWithin(file.path, scope) && !isIgnored(config, file.path);
  const inScope = <T extends { readonly at: Spot }>(items: readonly T[]): T[] => items.filter(({ at }) => isShown(at));
  const judgement = judge(model, config);
  const { findings: all, hidden } = suppress(judgement, filesRead(model), config);
  const argocd = argocdOf(model);

  let [fresh, existing, fixed]: (readonly Judged[])[] = [all, [], []];
  let causes: Causes | undefined;
  if (compared) {
    const { base, renames } = compared;
    const before = suppress(
      judge(compared.model, config),
      filesRead({ ...compared.model, checkout: model.checkout }),
      config,
    ).findings;
    const comparison = compare([...all, ...hidden], before, { renames, deleted: base.deleted });
    const isHidden = new Set(hidden);
    [fresh, existing, fixed] = [comparison.fresh, comparison.existing, comparison.fixed].map((list) =>
      list.filter((finding) => !isHidden.has(finding)),
    );
    const from = argocdOf(compared.model).version;
    causes = {
      base,
      renames,
      upgrade: from && argocd.version && from !== argocd.version ? { from, to: argocd.version } : undefined,
    };
  }

  const findings = toFindings(inScope(fresh ?? []), model, causes);
  const old = toFindings(inScope(existing ?? []), model);
  const unverified = toUnverified(inScope(judgement.open), model);
  const sources = toSources(model, all, isShown);
  const count = (wanted: Severity): number => findings.filter(({ severity }) => severity === wanted).length;
  const kustomizations = unique(model.kustomizations.map((use) => use.kustomization)).filter(
    ({ tree, paths, directory }) => tree === model.checkout && paths.length > 0 && isWithin(directory, scope),
  ).length;
  return {
    version: 1,
    findings,
    existing: old,
    unverified,
    sources,
    summary: {
      errors: count('error'),
      warnings: count('warning'),
      notices: count('notice'),
      existing: old.length,
      suppressed: inScope(hidden).length,
      unverified: unverified.length,
      apps: unique(sources.map(({ app, file }) => `${file} ${app}`)).length,
      kustomizations,
      checked: sources.filter(({ status }) => status !== 'unverified').length,
      sources: sources.length,
      argocd,
      change: compared
        ? {
            base: compared.branch,
            commit: compared.base.commit,
            behind: compared.base.behind,
            fixed: inScope(fixed ?? []).length,
            addedApps: appsOnlyIn(model, compared.model),
            removedApps: appsOnlyIn(compared.model, model),
          }
        : null,
      notes: [...notes, ...coverageNotes(model, urls, { sources: sources.length, kustomizations })],
    },
  };
}
