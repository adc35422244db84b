// From findings to the entries of a report: folded, in order, and each with its cause, suggestion and fix.

import type { App } from '../argocd/application.ts';
import { compareText, groupBy, isPresent, unique } from '../common/collections.ts';
import { maskCredentials } from '../common/mask.ts';
import { memoize } from '../common/memo.ts';
import { rankOf } from '../common/severity.ts';
import { didYouMean } from '../common/suggest.ts';
import type { Model } from '../load/model.ts';
import { positionOf } from '../yaml/position.ts';
import { type Cause, type Causes, causeOf } from './cause.ts';
import { missingEntryAt, pathsInUse } from './entries.ts';
import { excerptAt } from './excerpt.ts';
import type { Finding } from './finding.ts';
import { fixOf } from './fix.ts';
import { nearestPath } from './nearest-path.ts';
import { branchOf, isHere } from './placement.ts';
import type { ReportedFinding } from './report.ts';

/** Up to this many findings with one cause or group key are shown one by one. */
const MOST_UNFOLDED = 3;

export const byPosition = (a: { file: string; line: number }, b: { file: string; line: number }): number =>
  compareText(a.file, b.file) || a.line - b.line;

/** `causes` is given for the findings that a change adds. */
export function presentFindings(findings: readonly Finding[], model: Model, causes?: Causes): ReportedFinding[] {
  const sorted = findings.toSorted(
    (a, b) =>
      rankOf(b) - rankOf(a) ||
      compareText(a.at.file.path, b.at.file.path) ||
      a.at.start - b.at.start ||
      compareText(a.message, b.message),
  );
  const causeByFinding = new Map(sorted.map((finding) => [finding, causes && causeOf(finding, model, causes)]));
  const reported = fold(sorted, causeByFinding).map((group) =>
    present(group, model, causeByFinding.get(group[0] as Finding)),
  );
  return reported.sort(
    (a, b) =>
      rankOf(b) - rankOf(a) ||
      Number(b.apps.length > 0) - Number(a.apps.length > 0) ||
      byPosition(a, b) ||
      a.column - b.column ||
      compareText(a.rule, b.rule),
  );
}

/** What findings must share to be shown as one, if anything. */
function sharedKeyOf(finding: Finding, cause: Cause | undefined): string | undefined {
  const { rule, severity, groupKey, hasSharedCause, fix, message } = finding;
  // What --fix would correct needs an edit of its own.
  if (fix || cause?.isProven) return undefined;
  const prefix = `${rule.id} ${severity}`;
  if (cause?.isLoss) return `${prefix} ${cause.text}`;
  if (groupKey && (severity !== 'error' || hasSharedCause)) return `${prefix} ${groupKey}`;
  return cause && `${prefix} ${cause.text} ${groupKey ?? message}`;
}

/** The groups that are shown as one: many findings with one cause or group key, or a rule's findings on one span. */
function fold(findings: readonly Finding[], causes: ReadonlyMap<Finding, Cause | undefined>): Finding[][] {
  const spanKeyOf = ({ rule, severity, at, fingerprint }: Finding): string =>
    [rule.id, severity, at.file.path, at.file.origin.commit, at.start, rule.listsEachFinding && fingerprint].join(' ');
  const sharing = groupBy(findings, (finding) => sharedKeyOf(finding, causes.get(finding)));
  const groups = groupBy(findings, (finding) => {
    const sharedKey = sharedKeyOf(finding, causes.get(finding));
    const isFolded = sharedKey !== undefined && (sharing.get(sharedKey)?.length ?? 0) > MOST_UNFOLDED;
    return isFolded ? sharedKey : spanKeyOf(finding);
  });
  return [...groups.values()];
}

function present(group: readonly Finding[], model: Model, cause: Cause | undefined): ReportedFinding {
  const first = group[0] as Finding;
  const { at, rule, severity } = first;
  const position = positionOf(at);
  const { hint, provenPath } = suggestionFor(first, cause, model);
  const elsewhere = group.filter((other) => other.at.file !== at.file || other.at.start !== at.start);
  const links = [
    ...(first.related ?? []).filter(isPresent),
    ...elsewhere.map((other) => ({ at: other.at, message: 'also here' })),
  ];
  const related = links
    .filter((link) => isHere(link.at, model))
    .map((link) => ({ ...positionOf(link.at), message: maskCredentials(link.message) }))
    .filter(({ file, line }) => file !== position.file || line !== position.line);
  return {
    rule: rule.id,
    severity,
    message: maskCredentials(first.message) + foldedCount(group.length - 1, elsewhere.length),
    help: maskCredentials(hint + first.help),
    ...position,
    apps: labelsOf(group.length === 1 ? first.apps : unique(group.map(({ apps }) => apps)).flat()),
    related,
    fix: group.length === 1 ? fixOf(first, provenPath, model) : null,
    ...(cause && { cause: cause.text }),
    ...branchOf(at, model),
    excerpt: excerptAt(at.file, position.line),
  };
}

const labelsOf = memoize((apps: readonly App[]): string[] => unique(apps.map(({ label }) => label)).sort());

function foldedCount(others: number, onOtherSpans: number): string {
  if (onOtherSpans > 0) return ` (and in ${onOtherSpans} more places)`;
  return others > 0 ? ` (and ${others} more like it)` : '';
}

/** The opening of the help for a missing path, and the path that was meant if that is sure enough for --fix. */
function suggestionFor(
  { missingPath: missing, at }: Finding,
  cause: Cause | undefined,
  model: Model,
): { hint: string; provenPath?: string } {
  if (!missing) return { hint: '' };
  // A path that the change deletes was spelt right, so its neighbour is not what was meant.
  const nearby = cause?.isLoss ? undefined : nearestPath(missing);
  const isOthersPatch =
    nearby !== undefined && missingEntryAt(at, model)?.entry.role === 'patch' && pathsInUse(model).has(nearby);
  const meant = cause?.meant ?? (isOthersPatch ? undefined : nearby);
  const hint = didYouMean(meant === undefined ? undefined : missing.spell(meant)) || 'Add it, or correct the path. ';
  const differsOnlyInCase = meant?.toLowerCase() === missing.path.toLowerCase();
  const isProven = cause?.meant ? cause.isProven : differsOnlyInCase;
  return { hint, provenPath: isProven ? meant : undefined };
}
