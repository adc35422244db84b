import { plural } from '../common/words.ts';
import type { Gate } from '../config/settings.ts';
import type { AppImpact } from './impact.ts';
import type { Report, ReportedUnverified, Summary } from './report.ts';

export interface Verdict {
  readonly passed: boolean;
  /** "Failed: 2 new errors, 1 new warning; checked 41 and rendered 38 of 45 sources". It holds no text from the repository. */
  readonly headline: string;
}

const failsAs = (word: Gate['failOnUnverified'][number], { reason, neverFails, age }: ReportedUnverified): boolean =>
  word === 'new' ? age === 'new' : word === reason && !neverFails;

export const failsGate = (item: ReportedUnverified, gate: Gate): boolean =>
  gate.failOnUnverified.some((word) => failsAs(word, item));

export function verdict(report: Report, gate: Gate): Verdict {
  const { errors, warnings } = report.summary;
  const failing = { error: errors, warning: errors + warnings, never: 0 }[gate.failOn];
  const passed = failing === 0 && !report.unverified.some((item) => failsGate(item, gate));
  return { passed, headline: `${passed ? 'Passed' : 'Failed'}: ${tally(report, gate)}; ${coverage(report.summary)}` };
}

/** The counts, with the setting that decided the verdict where it is not the default. */
export function tally({ summary, unverified, impact = [] }: Report, gate: Gate): string {
  const { errors, warnings, notices } = summary;
  const prefix = summary.change ? 'new ' : '';
  const settingIf = (failOn: Gate['failOn']): string => (gate.failOn === failOn ? ` (fail-on: ${failOn})` : '');
  const parts = [errors > 0 ? plural(errors, `${prefix}error`) + settingIf('never') : `no ${prefix}errors`];
  if (warnings > 0) parts.push(plural(warnings, `${prefix}warning`) + settingIf('warning'));
  if (notices > 0) parts.push(plural(notices, `${prefix}notice`));
  // With a base, an item that the base has too is counted only if it fails the run.
  const isCounted = (item: ReportedUnverified): boolean =>
    item.age === undefined || item.age === 'new' || failsGate(item, gate);
  const counted = unverified.filter(isCounted);
  if (counted.length > 0) {
    const failing = gate.failOnUnverified.filter((word) => counted.some((item) => failsAs(word, item)));
    const setting = failing.length > 0 ? ` (fail-on-unverified: ${failing.join(', ')})` : '';
    parts.push(`${counted.length} ${counted.every(({ age }) => age === 'new') ? prefix : ''}unverified${setting}`);
  }
  return [parts.join(', '), ...deletionTally(impact)].join('; ');
}

function deletionTally(impact: readonly AppImpact[]): string[] {
  const apps = impact.filter(({ deleted }) => deleted).length;
  const data = impact.flatMap(({ objects }) => objects).filter(({ deleted, holdsData }) => deleted && holdsData).length;
  const parts = [
    ...(apps > 0 ? [plural(apps, 'app')] : []),
    ...(data > 0 ? [`${plural(data, 'object')} with data`] : []),
  ];
  return parts.length > 0 ? [`deletes ${parts.join(' and ')}`] : [];
}

export function coverage({ checked, rendered, unchanged, sources }: Summary): string {
  const skipped = unchanged > 0 ? ` (${unchanged} unchanged)` : '';
  return `checked ${checked} and rendered ${rendered} of ${sources} sources${skipped}`;
}
