// Applies inline suppressions, and finds those that hide nothing.

import type { FileText } from '../common/file.ts';
import { memoize } from '../common/memo.ts';
import { didYouMean, nearest } from '../common/suggest.ts';
import type { Config } from '../config/config.ts';
import { covers, findSuppressions, type Suppression } from '../config/suppressions.ts';
import { configUnusedSuppression } from '../rules/config/unused-suppression.ts';
import { RULES } from '../rules/index.ts';
import { positionOf } from '../yaml/position.ts';
import type { Finding, RuleResults } from './run-rules.ts';

export const suppressionsIn = memoize(findSuppressions);

export interface Suppressed {
  readonly findings: readonly Finding[];
  readonly hidden: readonly Finding[];
}

/** `files` are those that were read, where a suppression may stand with no finding near it. */
export function suppress({ findings, open }: RuleResults, files: readonly FileText[], config: Config): Suppressed {
  const used = new Set<Suppression>();
  const isHidden = ({ at, rule }: Finding): boolean => {
    const candidates = suppressionsIn(at.file);
    const covering =
      candidates.length > 0 ? candidates.filter((suppression) => covers(suppression, rule, positionOf(at).line)) : [];
    for (const suppression of covering) used.add(suppression);
    return covering.length > 0;
  };
  const hidden = new Set(findings.filter(isHidden));
  const { id, severity: usual } = configUnusedSuppression;
  const severity = config.rules.get(id) ?? usual;
  const ids = RULES.map((rule) => rule.id);
  const mayBeNeeded = ({ at, line, rules }: Suppression): boolean =>
    rules.some((rule) => config.rules.get(rule) === 'off' || rule === 'source/tracks-pr-branch') ||
    open.some(
      (item) => item.at.file === at.file && (line === 'file' || Math.abs(positionOf(item.at).line - line) <= 3),
    );
  const unused = files
    .flatMap(suppressionsIn)
    .filter((suppression) => !used.has(suppression) && !mayBeNeeded(suppression));
  const notices = unused.flatMap(({ at, rules }): Finding[] => {
    const unknown = rules.find((rule) => !rule.endsWith('/*') && !ids.includes(rule));
    const message = unknown
      ? `"${unknown}" is not a rule, so this suppression hides nothing`
      : 'this suppression hides nothing';
    const help = (unknown && didYouMean(nearest(unknown, ids))) || 'Remove it.';
    return severity === 'off'
      ? []
      : [{ rule: id, severity, at, message, help, apps: [], sources: [], identity: JSON.stringify([id, rules]) }];
  });
  return { findings: [...findings.filter((finding) => !hidden.has(finding)), ...notices], hidden: [...hidden] };
}
