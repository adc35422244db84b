import { groupBy } from '../common/collections.ts';
import { MEGABYTE } from '../common/limits.ts';
import type { Severity } from '../common/severity.ts';
import { REASONS, type Reason } from '../common/unverified.ts';
import { clip, plural, someOf } from '../common/words.ts';
import type { Gate } from '../config/settings.ts';
import type { Report, ReportedFinding, ReportedUnverified } from '../report/report.ts';
import { coverage, failsGate, tally, verdict } from '../report/verdict.ts';
import { markdownCode, markdownLink, markdownText } from './escape.ts';
import { fit, type Section } from './fit.ts';
import { coverageFall, impactLine } from './impact.ts';
import { impactSections } from './markdown-impact.ts';
import {
  APPS_SHOWN,
  appsLabel,
  argocdLine,
  byReason,
  changeLines,
  existingLine,
  type FileLine,
  foundLine,
  HANDFUL,
  HELP_LENGTH,
  MESSAGE_LENGTH,
  objectsLine,
  oldUnverifiedLine,
  RELATED_SHOWN,
  splitUnverified,
} from './parts.ts';
import { PRODUCT } from './product.ts';

type Link = (file: string, line: number, branch: string | undefined) => string | undefined;

export interface MarkdownOptions {
  readonly gate: Gate;
  /** The URL of a line. `branch` is set when the file is on another branch than the checkout. */
  readonly link?: Link;
  /** The URL of docs/rules.md. */
  readonly rulesPage?: string | undefined;
  /** Whether to fold each app's rendered diff under it. */
  readonly showsDiff?: boolean;
  /** The most UTF-8 bytes to write. The default is what a job summary holds. */
  readonly maxBytes?: number;
}

const HEADINGS: Record<Severity, string> = { error: 'Errors', warning: 'Warnings', notice: 'Notices' };

/** The job summary and the pull request comment. It stands alone, as annotations are capped and easy to miss. */
export function formatMarkdown(report: Report, options: MarkdownOptions): string {
  const { gate, link, showsDiff = false, maxBytes = MEGABYTE } = options;
  const { summary } = report;
  const outcome = verdict(report, gate).passed ? `✅ ${PRODUCT.name} passed` : `❌ ${PRODUCT.name} failed`;
  const ofChange = summary.change
    ? [`**${impactLine(report)}**`, ...coverageFall(report, markdownCode), ...changeLines(summary.change, markdownCode)]
    : [];
  const counts = [foundLine(summary), objectsLine(summary)].filter(Boolean).join('. ');
  const facts = `This run **${coverage(summary)}**. ${counts}.<br>${prose(argocdLine(summary))}.`;
  const lead = summary.change ? `${ofChange.join('. ')}.` : facts;
  const head = `## ${outcome}: ${tally(report, gate)}\n\n${lead}\n\n`;

  const { current, old } = splitUnverified(report, gate);
  const unverified = byReason(current).map(([reason, items]) => unverifiedSection(reason, items, gate, link));
  const sections: Section[] = [
    { noun: 'note', vital: true, items: summary.notes.map((note) => `> **Note:** ${prose(note)}\n\n`) },
    ...findingSections(report, 'error', options),
    ...unverified.filter(({ vital }) => vital),
    ...findingSections(report, 'warning', options),
    ...findingSections(report, 'notice', options),
    ...impactSections(report, showsDiff),
    ...unverified.filter(({ vital }) => !vital),
    {
      noun: 'unverified item',
      isBackground: true,
      ...folded(oldUnverifiedLine(old.length)),
      items: old.map((item) => shortItem(item, link, ` (${markdownCode(item.reason)})`)),
    },
    {
      noun: 'existing finding',
      isBackground: true,
      ...folded(existingLine(summary)),
      items: report.existing.map((it) => shortItem(it, link, ` (${it.severity}, ${ruleLink(it.rule, options)})`)),
    },
    { noun: 'note', vital: true, items: summary.change ? [`${facts}\n\n`] : [] },
  ];
  return fit(head, sections, maxBytes);
}

const ruleLink = (rule: string, { rulesPage }: MarkdownOptions): string =>
  markdownLink(markdownCode(rule), rulesPage && `${rulesPage}#${rule.replace('/', '')}`);

function findingSections({ findings }: Report, severity: Severity, options: MarkdownOptions): Section[] {
  const own = findings.filter((finding) => finding.severity === severity);
  const common = { noun: severity, heading: `### ${HEADINGS[severity]}\n\n` };
  const inFull = (group: readonly ReportedFinding[]): string[] => group.map((finding) => fullItem(finding, options));
  if (severity === 'error') return [{ ...common, vital: true, items: inFull(own) }];
  const groups = [...groupBy(own, ({ rule }) => rule)];
  return [
    { ...common, items: inFull(groups.flatMap(([, group]) => (group.length > HANDFUL ? [] : group))) },
    ...groups
      .filter(([, group]) => group.length > HANDFUL)
      .map(([rule, group]) => ({
        ...common,
        ...folded(`${plural(group.length, severity)} of <code>${rule}</code>`),
        items: inFull(group),
      })),
  ];
}

function unverifiedSection(
  reason: Reason,
  items: readonly ReportedUnverified[],
  gate: Gate,
  link: Link | undefined,
): Section {
  const { title, help } = REASONS[reason];
  const vital = items.some((item) => failsGate(item, gate));
  const isNew = ({ age }: ReportedUnverified): boolean => age === 'new';
  const { open, close } = folded(`${title} (${items.length}) · <code>${reason}</code>`, vital || items.some(isNew));
  return {
    noun: 'unverified item',
    vital,
    heading: vital
      ? '### Unverified, and set to fail the run\n\n'
      : '### Unverified\n\nThese could not be checked, and do not fail the run.\n\n',
    open: `${open}${prose(help)}\n\n`,
    close,
    items: items.map((item) => shortItem(item, link, isNew(item) ? ' (new)' : '')),
  };
}

/** `summary` is HTML, and so must hold no text from the repository. */
const folded = (summary: string, expanded = false): { open: string; close: string } => ({
  open: `<details${expanded ? ' open' : ''}><summary>${summary}</summary>\n\n`,
  close: '\n</details>\n\n',
});

function fullItem(finding: ReportedFinding, options: MarkdownOptions): string {
  const { link } = options;
  const { apps, cause, help, related, fix } = finding;
  const helpLines = clip(help, HELP_LENGTH).trim().split(/\r?\n/);
  const details = [
    [appsLabel(finding), someOf(apps, APPS_SHOWN, markdownCode)],
    ['cause', prose(cause ?? '')],
    ['help', helpLines.map(helpLine).join('<br>')],
    ...related.slice(0, RELATED_SHOWN).map((at) => ['related', `${place(at, link)}: ${prose(at.message)}`]),
    ['related', related.length > RELATED_SHOWN ? `${related.length - RELATED_SHOWN} more` : ''],
    ['fix', fix && !finding.branch ? `\`--fix\` writes ${markdownCode(clip(fix.replacement, MESSAGE_LENGTH))}` : ''],
  ];
  const list = details.flatMap(([label = '', text]) =>
    text ? [`   - **${label.replace(/^./, (first) => first.toUpperCase())}:** ${text}\n`] : [],
  );
  // Markdown numbers the items itself.
  return `1. **${prose(finding.message.trim())}**<br>${place(finding, link)} · ${ruleLink(finding.rule, options)}\n${list.join('')}\n`;
}

/** An indented line of help is a snippet. */
function helpLine(line: string): string {
  const code = line.trimStart();
  return code && code !== line ? '&nbsp;'.repeat(line.length - code.length) + markdownCode(code) : prose(line);
}

const shortItem = (item: ReportedFinding | ReportedUnverified, link: Link | undefined, suffix = ''): string =>
  `- ${place(item, link)}: ${prose(item.message)}${suffix}\n`;

function place({ file, line, branch }: FileLine, link: Link | undefined): string {
  const label = markdownLink(markdownCode(`${file}:${line}`), link?.(file, line, branch));
  return branch ? `${label} on branch ${markdownCode(branch)}` : label;
}

/** Quoted values and flags become code, to be copied exactly. Two spans never touch: their fences would merge. */
const prose = (text: string): string =>
  clip(text, MESSAGE_LENGTH)
    .split(/((?<!\S)--[a-z][a-z-]*(?![a-z"-])|(?<!")"[^"]+")/)
    .map((part, index) => (index % 2 ? markdownCode(part.replace(/^"|"$/g, '')) : markdownText(part)))
    .join('');
