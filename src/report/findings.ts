// From judged findings to the ones that a report holds: one for each cause, placed, hinted and in order.

import { groupBy, isPresent, unique } from '../common/collections.ts';
import { rankOf } from '../common/severity.ts';
import { didYouMean } from '../common/suggest.ts';
import type { Model } from '../load/model.ts';
import { maskCredentials, maskInPlace } from '../tree/repo-url.ts';
import { lineText, positionOf } from '../yaml/position.ts';
import { type Causes, causeOf } from './cause.ts';
import { fixOf } from './fix.ts';
import { nearestPath } from './nearest-path.ts';
import { branchOf, isHere } from './place.ts';
import type { ReportedFinding, ReportedRelated } from './report.ts';
import type { Finding } from './run-rules.ts';

/** Up to this many warnings of one cause stand by themselves. */
const MOST_APART = 3;

function toFinding(group: readonly Finding[], model: Model, causes: Causes | undefined): ReportedFinding {
  const judged = group[0] as Finding;
  const { at, rule, severity, missing } = judged;
  const cause = causes && causeOf(judged, model, causes);
  const guess = missing && (cause?.meant ?? nearestPath(missing));
  const isSafe = cause?.meant ? cause.isProven : guess?.toLowerCase() === missing?.path.toLowerCase();
  const spelling = guess === undefined ? undefined : missing?.spell(guess);
  const hint = missing ? didYouMean(spelling) || 'Add it, or correct the path. ' : '';
  const position = positionOf(at);
  const others = group.slice(1).filter((other) => other.at.file !== at.file || other.at.start !== at.start);
  const links = [
    ...(judged.related ?? []).filter(isPresent),
    ...others.map((other) => ({ at: other.at, message: 'also here' })),
  ];
  const isElsewhere = (link: ReportedRelated): boolean => link.file !== position.file || link.line !== position.line;
  const related = links
    .filter((link) => isHere(link.at, model))
    .map((link) => ({ ...positionOf(link.at), message: maskCredentials(link.message) }));
  const more =
    group.length === 1
      ? ''
      : others.length > 0
        ? ` (and in ${others.length} more places)`
        : ` (and ${group.length - 1} more like it)`;
  return {
    rule,
    severity,
    message: maskCredentials(judged.message) + more,
    help: maskCredentials(hint + judged.help),
    ...position,
    apps: unique(group.flatMap(({ apps }) => apps.map(({ label }) => label))).sort(),
    related: related.filter(isElsewhere),
    fix: group.length === 1 ? fixOf(judged, isSafe ? guess : undefined, model) : null,
    ...(cause && { cause: cause.text }),
    ...branchOf(at, model),
    excerpt: maskInPlace(lineText(at.file, position.line)),
  };
}

const compareText = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);

export const byPosition = (a: { file: string; line: number }, b: { file: string; line: number }): number =>
  compareText(a.file, b.file) || a.line - b.line;

export function toFindings(all: readonly Finding[], model: Model, causes?: Causes): ReportedFinding[] {
  const sorted = all.toSorted(
    (a, b) =>
      rankOf(b) - rankOf(a) ||
      compareText(a.at.file.path, b.at.file.path) ||
      a.at.start - b.at.start ||
      compareText(a.message, b.message),
  );
  const causeKey = ({ rule, severity, cause, fix }: Finding): string | undefined =>
    cause && severity !== 'error' && !fix ? `${rule} ${cause}` : undefined;
  const sharing = groupBy(sorted, causeKey);
  const groups = groupBy(sorted, (finding) => {
    const { rule, at, detail, severity } = finding;
    const cause = causeKey(finding);
    const isFolded = cause !== undefined && (sharing.get(cause)?.length ?? 0) > MOST_APART;
    return isFolded
      ? cause
      : `${rule} ${severity} ${at.file.path} ${at.file.origin.commit} ${at.start} ${rule.startsWith('app/') ? detail : ''}`;
  });
  const findings = [...groups.values()].map((group) => toFinding(group, model, causes));
  return findings.sort(
    (a, b) =>
      rankOf(b) - rankOf(a) ||
      Number(b.apps.length > 0) - Number(a.apps.length > 0) ||
      byPosition(a, b) ||
      a.column - b.column ||
      compareText(a.rule, b.rule),
  );
}
