// What the formats say alike. Nothing here is escaped: that is each format's job.

import { groupBy } from '../common/collections.ts';
import type { Reason } from '../common/unverified.ts';
import { clip, plural, someOf } from '../common/words.ts';
import type { Gate } from '../config/settings.ts';
import type { ChangeSummary, Report, ReportedFinding, ReportedUnverified, Summary } from '../report/report.ts';
import { failsGate } from '../report/verdict.ts';
import { coverageFall, impactLine } from './impact.ts';

/** More warnings or notices of one rule than this are folded. */
export const HANDFUL = 5;
export const APPS_SHOWN = 8;
export const RELATED_SHOWN = 5;
export const MESSAGE_LENGTH = 1000;
export const HELP_LENGTH = 2000;

export interface FileLine {
  readonly file: string;
  readonly line: number;
  readonly branch?: string;
}

export const onBranch = ({ branch }: FileLine): string => (branch ? ` (on branch ${branch})` : '');

export const where = (at: FileLine): string => `${at.file}:${at.line}${onBranch(at)}`;

export const appsLabel = ({ severity }: ReportedFinding): string => (severity === 'error' ? 'breaks' : 'affects');

/** What follows a finding's message, as labelled plain text. Only the help may span lines. */
export function detailsOf(finding: ReportedFinding): [label: string, text: string][] {
  const { apps, cause, help, related, fix } = finding;
  const oneLine = (text: string): string => clip(text, MESSAGE_LENGTH).replaceAll('\n', '\\n');
  const details: [string, string][] = [];
  if (apps.length) details.push([appsLabel(finding), oneLine(someOf(apps, APPS_SHOWN))]);
  if (cause) details.push(['cause', oneLine(cause)]);
  if (help) details.push(['help', clip(help, HELP_LENGTH)]);
  for (const at of related.slice(0, RELATED_SHOWN)) details.push(['related', oneLine(`${where(at)}: ${at.message}`)]);
  if (related.length > RELATED_SHOWN) details.push(['related', `${related.length - RELATED_SHOWN} more`]);
  if (fix && !finding.branch) details.push(['fix', oneLine(`--fix writes "${fix.replacement}"`)]);
  return details;
}

/** The message and its details, for an annotation or an alert. */
export const describeFinding = (finding: ReportedFinding): string =>
  [
    clip(finding.message, MESSAGE_LENGTH).replaceAll('\n', '\\n'),
    ...detailsOf(finding).map(([label, text]) => `${label}: ${text}`),
  ].join('\n');

/** The largest group comes first. */
export const byReason = (items: readonly ReportedUnverified[]): [Reason, ReportedUnverified[]][] =>
  [...groupBy(items, ({ reason }) => reason)].sort(([, a], [, b]) => b.length - a.length);

export const argocdLine = ({ argocd }: Summary): string =>
  `Argo CD version: ${argocd.version ?? 'unknown'} (${argocd.from})`;

export const foundLine = ({ apps, kustomizations, suppressed }: Summary): string =>
  `Found ${plural(apps, 'app')} and ${plural(kustomizations, 'kustomization')}` +
  (suppressed ? `; ${plural(suppressed, 'finding')} suppressed` : '');

/** Empty if no object was rendered. */
export function objectsLine({ objects: { validated, withoutSchema, fragments, withCelRules } }: Summary): string {
  const total = validated + withoutSchema + fragments;
  if (total === 0) return '';
  return [
    `Validated ${validated} of ${plural(total, 'object')}`,
    withoutSchema ? `no CRD or schema is in sight for ${withoutSchema}` : '',
    fragments ? `${fragments} can only be a server-side patch of what the cluster has` : '',
    withCelRules ? `the CEL rules for ${withCelRules} were not evaluated` : '',
  ]
    .filter(Boolean)
    .join('; ');
}

export const existingLine = ({ existing }: Summary): string =>
  `${plural(existing, 'existing finding')}, which the base has too and which cannot fail the run`;

/** What a change does besides its new findings and its impact. `name` shows a branch, a commit or a version. */
export function changeLines(
  { base, commit, behind, fixed, upgrade }: ChangeSummary,
  name: (text: string) => string,
): string[] {
  return [
    upgrade ? `It moves Argo CD itself from ${name(upgrade.from)} to ${name(upgrade.to)}` : '',
    fixed ? `It fixes ${plural(fixed, 'finding')}` : '',
    `Compared with ${name(base)} at ${name(commit.slice(0, 7))}${behind ? ', which has since moved on' : ''}`,
  ].filter(Boolean);
}

/** What a reader of a change must see, and what the base had as well. An item that fails the run is never old news. */
export function splitUnverified({ unverified }: Report, gate: Gate): Record<'current' | 'old', ReportedUnverified[]> {
  const isOld = (item: ReportedUnverified): boolean => item.age === 'old' && !failsGate(item, gate);
  const newFirst = unverified.toSorted((a, b) => Number(b.age === 'new') - Number(a.age === 'new'));
  return { current: newFirst.filter((item) => !isOld(item)), old: unverified.filter(isOld) };
}

export const oldUnverifiedLine = (count: number): string =>
  `${plural(count, 'older unverified item')}, which this change does not touch`;

/** The facts of a run as plain lines. */
export const factLines = (report: Report): string[] => {
  const { summary } = report;
  return [
    ...(summary.change
      ? [impactLine(report), ...coverageFall(report, String), ...changeLines(summary.change, String)]
      : []),
    ...(summary.existing ? [existingLine(summary)] : []),
    foundLine(summary),
    ...[objectsLine(summary)].filter(Boolean),
    argocdLine(summary),
  ];
};
