// Applies suppression comments, and hands those that hide nothing to the rule that reports them.

import type { FileText } from '../common/file.ts';
import { memoize } from '../common/memo.ts';
import type { Config } from '../config/config.ts';
import { covers, findSuppressions, type Suppression } from '../config/suppressions.ts';
import type { Model } from '../load/model.ts';
import { RULE_IDS, RULES } from '../rules/index.ts';
import { positionOf } from '../yaml/position.ts';
import { textOfFile } from '../yaml/read.ts';
import type { Finding, RuleResults, UnverifiedItem } from './finding.ts';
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

  const unused = filesRead(model, config)
    .flatMap(suppressionsIn)
    .filter((suppression) => !used.has(suppression) && !mayBeNeeded(suppression, unverified, config));
  const aboutUnused = RULES.flatMap((rule) => {
    const diagnostics = [...(rule.checkUnusedSuppressions?.(unused, RULE_IDS) ?? [])];
    return diagnostics.flatMap((diagnostic) => resultsOf(rule, diagnostic, model, config).findings);
  });
  return { findings: [...visible, ...aboutUnused], hidden, unverified };
}

function suppressionsCovering({ at, rule }: Finding): Suppression[] {
  return suppressionsIn(at.file).filter((suppression) => covers(suppression, rule.id, positionOf(at).line));
}

/** How near to an unverified line a suppression may be meant for it. */
const NEARBY_LINES = 3;

/** Whether it may hide a finding in another run: with a rule switched on, on a change, or with more to check. */
function mayBeNeeded(
  { at, line, rules: ids }: Suppression,
  unverified: readonly UnverifiedItem[],
  config: Config,
): boolean {
  const named = RULES.filter(({ id }) => ids.includes(id));
  if (named.some(({ id, needsChange }) => needsChange || config.rules.get(id) === 'off')) return true;
  const inFile = unverified.filter((item) => item.at.file === at.file);
  return inFile.some((item) => line === 'file' || Math.abs(positionOf(item.at).line - line) <= NEARBY_LINES);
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
