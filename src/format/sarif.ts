import { gzipSync } from 'node:zlib';
import { jsonText, logLines } from '../common/printable.ts';
import type { Severity } from '../common/severity.ts';
import { REASONS } from '../common/unverified.ts';
import { clip, plural, someOf } from '../common/words.ts';
import type { Report, ReportedFinding } from '../report/report.ts';
import { coverage } from '../report/verdict.ts';
import type { Position } from '../yaml/position.ts';
import { urlPath } from './escape.ts';
import { argocdLine, byReason, describeFinding, MESSAGE_LENGTH, where } from './parts.ts';
import { PRODUCT } from './product.ts';

export interface SarifOptions {
  readonly rules: readonly { id: string; severity: Severity; summary: string; details: string }[];
}

/** What code scanning accepts. */
const LIMIT = { results: 25_000, gzippedBytes: 10_000_000, description: 1024, related: 99 };
const LEVELS = { error: 'error', warning: 'warning', notice: 'note' } as const;

export function formatSarif(report: Report, options: SarifOptions): string {
  for (let most = LIMIT.results; ; most = Math.floor(most / 2)) {
    const text = jsonText(sarifLog(report, options, most));
    const fits = Buffer.byteLength(text) < LIMIT.gzippedBytes || gzipSync(text).length < LIMIT.gzippedBytes;
    if (fits || most === 0) return text;
  }
}

function sarifLog(report: Report, { rules }: SarifOptions, most: number): object {
  const { summary } = report;
  // Code scanning closes an alert that an upload lacks, so existing findings are results too.
  const all = [...report.findings, ...report.existing];
  const existing = new Set(report.existing);
  const here = all.filter(({ branch }) => !branch);
  const baselineStateOf = (finding: ReportedFinding): string | undefined => {
    if (!summary.change) return undefined;
    return existing.has(finding) ? 'unchanged' : 'new';
  };
  const results = here
    .slice(0, most)
    .map((finding) => ({ ...result(finding), baselineState: baselineStateOf(finding) }));
  const toolExecutionNotifications = [
    ...[coverage(summary), argocdLine(summary), ...summary.notes].map((text) => notification('note', text)),
    ...(here.length > most
      ? [notification('warning', `${plural(here.length - most, 'finding')} left out to fit code scanning's limits`)]
      : []),
    // A result must sit in the analysed commit, which a file on another branch does not.
    ...all
      .filter(({ branch }) => branch)
      .slice(0, most)
      .map((it) => notification(LEVELS[it.severity], `${where(it)}: ${it.rule}: ${describeFinding(it)}`)),
    ...byReason(report.unverified).map(([reason, items]) => {
      const { title, help } = REASONS[reason];
      return notification('note', `Unverified (${reason}). ${title}: ${someOf(items.map(where), 20)}. ${help}`);
    }),
  ];
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: PRODUCT.name, semanticVersion: PRODUCT.version, rules: rules.map(descriptor) } },
        columnKind: 'unicodeCodePoints',
        invocations: [{ executionSuccessful: true, toolExecutionNotifications }],
        results,
      },
    ],
  };
}

function descriptor({ id, severity, summary, details }: SarifOptions['rules'][number]): object {
  const full = details || summary;
  return {
    id,
    shortDescription: { text: clip(summary, LIMIT.description) },
    fullDescription: { text: clip(full, LIMIT.description) },
    help: { text: full, markdown: full },
    defaultConfiguration: { level: LEVELS[severity] },
  };
}

function result(finding: ReportedFinding): object {
  const related = finding.related.slice(0, LIMIT.related);
  return {
    ruleId: finding.rule,
    level: LEVELS[finding.severity],
    message: message(describeFinding(finding)),
    locations: [location(finding)],
    relatedLocations: related.length
      ? related.map((at, id) => ({ id, ...location(at), message: message(clip(at.message, MESSAGE_LENGTH)) }))
      : undefined,
  };
}

const notification = (level: string, text: string): object => ({ level, message: message(text) });

/** In a SARIF message, brackets make a link and braces a placeholder. */
const message = (text: string): object => ({
  text: logLines(text)
    .join('\n')
    .replace(/[\\[\]]/g, '\\$&')
    .replace(/[{}]/g, '$&$&'),
});

function location({ file, line, column, endLine, endColumn }: Position): object {
  return {
    physicalLocation: {
      artifactLocation: { uri: urlPath(file), uriBaseId: '%SRCROOT%' },
      region: { startLine: line, startColumn: column, endLine, endColumn },
    },
  };
}
