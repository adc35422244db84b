import type { Gate } from '../../src/config/settings.ts';
import type { Report, ReportedFinding, ReportedUnverified, Summary } from '../../src/report/report.ts';

export const gate: Gate = { failOn: 'error', failOnUnverified: [] };

export const finding = (changes: Partial<ReportedFinding> = {}): ReportedFinding => ({
  rule: 'source/path-missing',
  severity: 'error',
  message: '"services/chekout" does not exist at main',
  help: 'Did you mean "services/checkout"?',
  file: 'apps/shop.yaml',
  line: 14,
  column: 11,
  endLine: changes.line ?? 14,
  endColumn: 27,
  apps: ['shop'],
  related: [],
  fix: null,
  excerpt: '    path: services/chekout',
  ...changes,
});

export const unverified = (changes: Partial<ReportedUnverified> = {}): ReportedUnverified => ({
  reason: 'offline',
  message: 'https://github.com/acme/charts was not fetched',
  file: 'apps/db.yaml',
  line: 9,
  ...changes,
});

export const many = <T>(length: number, make: (number: number) => T): T[] =>
  Array.from({ length }, (_, index) => make(index + 1));

/** A report whose counts agree with its lists. */
export function report(parts: Partial<Omit<Report, 'summary'>> & { summary?: Partial<Summary> } = {}): Report {
  const { findings = [], existing = [], unverified = [] } = parts;
  const count = (severity: string) => findings.filter((found) => found.severity === severity).length;
  return {
    version: 1,
    sources: [],
    run: { root: '/checkout', helmMilliseconds: 0 },
    ...parts,
    findings,
    existing,
    unverified,
    summary: {
      errors: count('error'),
      warnings: count('warning'),
      notices: count('notice'),
      existing: existing.length,
      suppressed: 0,
      unverified: unverified.length,
      apps: 3,
      kustomizations: 1,
      checked: 3,
      rendered: 2,
      unchanged: 0,
      sources: 4,
      objects: { validated: 0, withoutSchema: 0, fragments: 0, withCelRules: 0 },
      argocd: { version: '3.1', from: 'the config file' },
      change: null,
      notes: [],
      ...parts.summary,
    },
  };
}

export const change = { base: 'main', commit: 'c0ffee1234', behind: false, fixed: 0, addedApps: [], removedApps: [] };

/** A report with this text in every field that a repository can fill. */
export function reportFullOf(text: string): Report {
  const at = { file: text, line: 1, column: 1, endLine: 1, endColumn: 2 };
  const filled = finding({
    ...at,
    message: text,
    help: `${text}\n${text}\n  ${text}`,
    cause: `"${text}"`,
    excerpt: text,
    apps: [text],
    related: [{ ...at, message: text }],
    fix: { ...at, original: text, replacement: text },
  });
  return report({
    findings: [filled, { ...filled, branch: text }, ...many(7, () => ({ ...filled, severity: 'warning' as const }))],
    existing: [filled],
    unverified: [unverified({ file: text, message: text, branch: text })],
    sources: [
      { app: text, file: text, line: 1, repoURL: text, revision: text, path: text, status: 'ok', rendered: 'full' },
    ],
    summary: {
      notes: [text],
      argocd: { version: text, from: text },
      change: { ...change, base: text, addedApps: [text], removedApps: [text] },
    },
  });
}
