import { plural } from '../common/words.ts';
import type { Gate } from '../config/settings.ts';
import type { Report, Summary } from './report.ts';

export interface Verdict {
  readonly passed: boolean;
  /** "Failed: 2 new errors, 1 new warning; checked 41 of 45 sources". It holds no text from the repository. */
  readonly headline: string;
}

export function verdict(report: Report, gate: Gate): Verdict {
  const { errors, warnings } = report.summary;
  const failing = { error: errors, warning: errors + warnings, never: 0 }[gate.failOn];
  const passed = failing === 0 && !report.unverified.some(({ reason }) => gate.failOnUnverified.includes(reason));
  return { passed, headline: `${passed ? 'Passed' : 'Failed'}: ${tally(report, gate)}; ${coverage(report.summary)}` };
}

/** The counts, with the setting that decided the verdict where it is not the default. */
export function tally({ summary, unverified }: Report, gate: Gate): string {
  const { errors, warnings, notices } = summary;
  const added = summary.change ? 'new ' : '';
  const because = (decides: boolean): string => (decides ? ` (fail-on: ${gate.failOn})` : '');
  const barred = gate.failOnUnverified.filter((reason) => unverified.some((item) => item.reason === reason));
  return [
    errors ? plural(errors, `${added}error`) + because(gate.failOn === 'never') : `no ${added}errors`,
    warnings && plural(warnings, `${added}warning`) + because(gate.failOn === 'warning'),
    notices && plural(notices, `${added}notice`),
    unverified.length &&
      `${unverified.length} unverified${barred.length ? ` (fail-on-unverified: ${barred.join(', ')})` : ''}`,
  ]
    .filter(Boolean)
    .join(', ');
}

export const coverage = ({ checked, sources }: Summary): string => `checked ${checked} of ${sources} sources`;
