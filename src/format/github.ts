import { logLine } from '../common/printable.ts';
import type { Severity } from '../common/severity.ts';
import { REASONS } from '../common/unverified.ts';
import { clip, plural } from '../common/words.ts';
import type { Gate } from '../config/settings.ts';
import type { Report, ReportedFinding, ReportedUnverified } from '../report/report.ts';
import { failsGate, verdict } from '../report/verdict.ts';
import { workflowCommand } from './escape.ts';
import { byReason, describeFinding, factLines, MESSAGE_LENGTH, where } from './parts.ts';

/** The runner keeps this many annotations of each severity from a step, and this much of a message. */
const PER_SEVERITY = 10;
const ANNOTATION_LENGTH = 4000;

/** Workflow commands for as many findings as the runner keeps, and a plain log line for every one. */
export function formatGithub(report: Report, { gate }: { readonly gate: Gate }): string {
  const lines: string[] = [];
  const seen: Record<Severity, number> = { error: 0, warning: 0, notice: 0 };
  const emit = (severity: Severity, label: string, item: ReportedFinding | ReportedUnverified, text: string): void => {
    // The log shows a command's message but not its file.
    lines.push(logLine(`${where(item)}: ${label}: ${clip(item.message, MESSAGE_LENGTH)}`));
    if (++seen[severity] > PER_SEVERITY) return;
    const title = 'rule' in item ? item.rule : label;
    const message = clip(item.branch ? `${where(item)}: ${text}` : text, ANNOTATION_LENGTH);
    lines.push(workflowCommand(severity, { title, ...anchor(item, report) }, message));
  };

  for (const finding of report.findings) {
    emit(finding.severity, `${finding.severity}[${finding.rule}]`, finding, describeFinding(finding));
  }
  for (const [reason, items] of byReason(report.unverified)) {
    const { title, help } = REASONS[reason];
    const label = `unverified[${reason}]`;
    const failing = items.filter((item) => failsGate(item, gate));
    if (failing.length < items.length) lines.push(`${label}: ${title} (${items.length - failing.length}). ${help}`);
    for (const item of failing) emit('error', label, item, `${clip(item.message, MESSAGE_LENGTH)}\nhelp: ${help}`);
  }
  const over = Object.values(seen).reduce((sum, count) => sum + Math.max(count - PER_SEVERITY, 0), 0);
  if (over) lines.push(`${plural(over, 'item')} not annotated: GitHub keeps ${PER_SEVERITY} of each severity.`);
  lines.push(...report.summary.notes.map((note) => logLine(`note: ${note}`)));
  lines.push(...factLines(report).map(logLine), verdict(report, gate).headline);
  return `${lines.join('\n')}\n`;
}

/** Where an annotation is drawn, in the pull request's own text. A file on another branch has no such place. */
function anchor(item: ReportedFinding | ReportedUnverified, { run }: Report): Record<string, string | number> {
  if (item.branch) return {};
  const { file } = item;
  const line = run.headLine?.(file, item.line) ?? item.line;
  if (!('column' in item)) return { file, line };
  if (item.endLine > item.line) {
    return { file, line, endLine: Math.max(run.headLine?.(file, item.endLine) ?? item.endLine, line) };
  }
  return { file, line, endLine: line, col: item.column, endColumn: item.endColumn };
}
