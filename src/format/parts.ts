// What the formats say alike. Nothing here is escaped: that is each format's job.

import { groupBy } from '../common/collections.ts';
import type { Reason } from '../common/unverified.ts';
import { clip, plural, someOf } from '../common/words.ts';
import type { ChangeSummary, ReportedFinding, ReportedUnverified, Summary } from '../report/report.ts';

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
export function objectsLine({ objects: { validated, withoutSchema, withCelRules } }: Summary): string {
  if (validated + withoutSchema === 0) return '';
  return [
    `Validated ${validated} of ${plural(validated + withoutSchema, 'object')}`,
    withoutSchema ? `no CRD or schema is in sight for ${withoutSchema}` : '',
    withCelRules ? `the CEL rules for ${withCelRules} were not evaluated` : '',
  ]
    .filter(Boolean)
    .join('; ');
}

export const existingLine = ({ existing }: Summary): string =>
  `${plural(existing, 'existing finding')}, which the base has too and which cannot fail the run`;

/** What a change does besides its new findings. `name` shows a branch, a commit or an app. */
export function changeLines(change: ChangeSummary, name: (text: string) => string): string[] {
  const { base, commit, behind, fixed, addedApps, removedApps } = change;
  const apps = (verb: string, names: readonly string[]): string =>
    names.length ? `${verb} ${plural(names.length, 'app')}: ${someOf(names, APPS_SHOWN, name)}` : '';
  return [
    `Compared with ${name(base)} at ${name(commit.slice(0, 7))}${behind ? ', which has since moved on' : ''}`,
    fixed ? `Fixes ${plural(fixed, 'finding')}` : '',
    apps('Adds', addedApps),
    apps('Removes', removedApps),
  ].filter(Boolean);
}

/** The facts of a run as plain lines. */
export const factLines = (summary: Summary): string[] => [
  ...(summary.change ? changeLines(summary.change, String) : []),
  ...(summary.existing ? [existingLine(summary)] : []),
  foundLine(summary),
  ...[objectsLine(summary)].filter(Boolean),
  argocdLine(summary),
];
