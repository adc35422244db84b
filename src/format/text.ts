import { groupBy } from '../common/collections.ts';
import { inline, logLine, logLines } from '../common/printable.ts';
import { REASONS, type Reason } from '../common/unverified.ts';
import { clip } from '../common/words.ts';
import type { Gate } from '../config/settings.ts';
import type { Report, ReportedFinding, ReportedUnverified } from '../report/report.ts';
import { failsGate, verdict } from '../report/verdict.ts';
import { frame } from './frame.ts';
import { deletionLines, diffOfApp, type ImpactGroup, impactGroups, linesOfImpact, titleOfGroup } from './impact.ts';
import {
  byReason,
  detailsOf,
  factLines,
  HANDFUL,
  MESSAGE_LENGTH,
  oldUnverifiedLine,
  onBranch,
  splitUnverified,
  where,
} from './parts.ts';

export interface TextOptions {
  readonly gate: Gate;
  readonly color: boolean;
  /** Whether to print each app's rendered diff. */
  readonly showsDiff?: boolean;
}

const STYLES = {
  error: '1;31',
  warning: '1;33',
  notice: '1;36',
  passed: '1;32',
  gutter: '34',
  strong: '1',
  dim: '2',
  added: '32',
  removed: '31',
};
type Paint = (style: keyof typeof STYLES, text: string) => string;

const EXAMPLES = 3;

export function formatText(report: Report, { gate, color, showsDiff = false }: TextOptions): string {
  const paint: Paint = (style, text) => (color ? `\x1b[${STYLES[style]}m${text}\x1b[0m` : text);
  const { passed, headline } = verdict(report, gate);
  const { current, old } = splitUnverified(report, gate);
  const paragraphs = [
    ...findingParagraphs(report.findings, paint),
    deletionLines(report, String).map((line) => `${paint('warning', 'deleted')}: ${inline(line)}`),
    ...impactGroups(report).map((group) => impactParagraph(group, showsDiff, paint)),
    ...byReason(current).map(([reason, items]) => unverifiedGroup(reason, items, gate, paint)),
    old.length > 0 ? [paint('dim', `${oldUnverifiedLine(old.length)}. --format json lists them.`)] : [],
    report.summary.notes.map((note) => `${paint('strong', 'note')}: ${inline(note)}`),
    [...factLines(report).map(inline), paint(passed ? 'passed' : 'error', headline)],
  ];
  return paragraphs
    .filter((lines) => lines.length)
    .map((lines) => `${lines.join('\n')}\n`)
    .join('\n');
}

function findingParagraphs(findings: readonly ReportedFinding[], paint: Paint): string[][] {
  const kindOf = ({ severity, rule }: ReportedFinding): string => `${severity} ${rule}`;
  const groups = groupBy(findings, kindOf);
  return findings.flatMap((finding) => {
    const group = groups.get(kindOf(finding)) ?? [];
    if (finding.severity === 'error' || group.length <= HANDFUL) return [inFull(finding, [], paint)];
    return finding === group[0] ? [inFull(finding, group.slice(1), paint)] : [];
  });
}

/** A finding with its code frame, and a short list of the others of its rule that are folded into it. */
function inFull(finding: ReportedFinding, others: readonly ReportedFinding[], paint: Paint): string[] {
  const { severity, rule, message, file, line, column, excerpt } = finding;
  const margin = ' '.repeat(String(line).length);
  const lines = [
    `${paint(severity, `${severity}[${rule}]`)}: ${paint('strong', inline(clip(message, MESSAGE_LENGTH)))}`,
    `${margin}${paint('gutter', '-->')} ${inline(`${file}:${line}:${column}${onBranch(finding)}`)}`,
  ];
  if (excerpt?.trim()) {
    const { code, indent, carets } = frame(excerpt, finding);
    const bar = paint('gutter', `${margin} |`);
    lines.push(bar, `${paint('gutter', `${line} |`)} ${code}`);
    lines.push(`${bar} ${' '.repeat(indent)}${paint(severity, '^'.repeat(carets))}`);
  }
  const detail = (label: string, [first, ...rest]: readonly string[]): void => {
    lines.push(`${margin} ${paint('gutter', '=')} ${paint('strong', label)}: ${first}`);
    for (const text of rest) lines.push(`${margin}   ${' '.repeat(label.length + 2)}${text}`.trimEnd());
  };
  for (const [label, text] of detailsOf(finding)) detail(label, logLines(text));
  if (others.length) detail('also', [`${others.length} more of this rule`, ...examples(others, paint)]);
  return lines;
}

function impactParagraph(group: ImpactGroup, showsDiff: boolean, paint: Paint): string[] {
  const [app] = group;
  const { apps, where: destination } = titleOfGroup(group, String);
  const styles: Record<string, keyof typeof STYLES> = { '+': 'added', '-': 'removed', '#': 'strong', '@': 'gutter' };
  const painted = (line: string): string => {
    const style = styles[line.charAt(0)];
    // The margin keeps a runner from taking a line for a command.
    return `  | ${style ? paint(style, logLine(line)) : logLine(line)}`;
  };
  return [
    `${paint('strong', app.change)}: ${inline(destination ? `${apps} (${destination})` : apps)}`,
    ...linesOfImpact(group, String).map((line) => `  ${logLine(line)}`),
    ...(showsDiff ? diffOfApp(app).map(painted) : []),
  ];
}

function unverifiedGroup(reason: Reason, items: readonly ReportedUnverified[], gate: Gate, paint: Paint): string[] {
  const { title, help } = REASONS[reason];
  const style = items.some((item) => failsGate(item, gate)) ? 'error' : 'strong';
  return [
    `${paint(style, `unverified[${reason}]`)}: ${title} (${items.length})`,
    ...examples(items, paint).map((line) => `  ${line}`),
    `  ${paint('gutter', '=')} ${paint('strong', 'help')}: ${help}`,
  ];
}

function examples(items: readonly (ReportedFinding | ReportedUnverified)[], paint: Paint): string[] {
  // A line that says "1 more" would take the room of that one.
  const shown = items.length <= EXAMPLES + 1 ? items : items.slice(0, EXAMPLES);
  const lines = shown.map((item) => {
    const isNew = 'age' in item && item.age === 'new';
    return logLine(`${where(item)}: ${isNew ? '(new) ' : ''}${clip(item.message, 300)}`);
  });
  const rest = items.length - shown.length;
  return rest ? [...lines, paint('dim', `and ${rest} more, which --format json lists`)] : lines;
}
