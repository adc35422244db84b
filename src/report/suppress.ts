// Applies suppression comments, and hands those that hide nothing to the rule that reports them.

import { groupBy } from '../common/collections.ts';
import type { FileText } from '../common/file.ts';
import { memoize } from '../common/memo.ts';
import type { Config } from '../config/config.ts';
import { covers, findSuppressions, type Suppression } from '../config/suppressions.ts';
import type { Model } from '../load/model.ts';
import { RULE_IDS, RULES } from '../rules/index.ts';
import { positionOf } from '../yaml/position.ts';
import { textOfFile } from '../yaml/read.ts';
import type { Finding, RuleResults } from './finding.ts';
import { resultsOf } from './run-rules.ts';

export const suppressionsIn = memoize(findSuppressions);

export interface SuppressedResults extends RuleResults {
  /** The findings that a comment hides, which `findings` leaves out. */
  readonly hidden: readonly Finding[];
}

export function suppress({ findings, unverified }: RuleResults, model: Model, config: Config): SuppressedResults {
  const used = new Set<Suppression>();
  const visible: Finding[] = [];
  const hidden: Finding[] = [];
  for (const finding of findings) {
    const covering = suppressionsCovering(finding);
    for (const suppression of covering) used.add(suppression);
    (covering.length > 0 ? hidden : visible).push(finding);
  }

  const unverifiedByFile = groupBy(unverified, ({ at }) => at.file);
  const unverifiedLines = memoize(
    (file: FileText) => new Set(unverifiedByFile.get(file)?.map(({ at }) => positionOf(at).line)),
  );
  const unused = filesRead(model, config)
    .flatMap(suppressionsIn)
    .filter(
      (suppression) =>
        !used.has(suppression) && !mayBeNeeded(suppression, unverifiedLines(suppression.at.file), config),
    );
  const aboutUnused = RULES.flatMap((rule) => {
    const diagnostics = [...(rule.checkUnusedSuppressions?.(unused, RULE_IDS) ?? [])];
    return diagnostics.flatMap((diagnostic) => resultsOf(rule, diagnostic, model, config).findings);
  });
  return { findings: [...visible, ...aboutUnused], hidden, unverified };
}

const suppressionsByLine = memoize((file: FileText) => groupBy(suppressionsIn(file), ({ line }) => line));

function suppressionsCovering({ at, rule }: Finding): Suppression[] {
  const byLine = suppressionsByLine(at.file);
  if (byLine.size === 0) return [];
  const { line } = positionOf(at);
  const nearby = [...(byLine.get(line) ?? []), ...(byLine.get('file') ?? [])];
  return nearby.filter((suppression) => covers(suppression, rule.id, line));
}

/** How near to an unverified line a suppression may be meant for it. */
const NEARBY_LINES = [-3, -2, -1, 0, 1, 2, 3];

/** Whether it may hide a finding in another run: with a rule switched on, on a change, or with more to check. */
function mayBeNeeded({ line, rules: ids }: Suppression, unverifiedLines: ReadonlySet<number>, config: Config): boolean {
  const named = RULES.filter(({ id }) => ids.includes(id));
  if (named.some(({ id, needsChange }) => needsChange || config.rules.get(id) === 'off')) return true;
  if (line === 'file') return unverifiedLines.size > 0;
  return NEARBY_LINES.some((offset) => unverifiedLines.has(line + offset));
}

/** The files under review in which a suppression can take effect. */
function filesRead({ kustomizations, looseFiles, declarations, sources }: Model, config: Config): FileText[] {
  const files = new Set([...looseFiles.map(textOfFile), ...[...declarations, ...sources].map(({ node }) => node.file)]);
  for (const { kustomization, state } of kustomizations) {
    if (state === 'unloaded' && config.unloaded === 'off') continue;
    if (kustomization.file) files.add(kustomization.file.at.file);
    for (const { target, role } of kustomization.entries) {
      if (target.kind === 'file' && role !== 'data') files.add(textOfFile(target.file));
    }
  }
  return [...files].filter(({ origin }) => origin.kind === 'checkout');
}
