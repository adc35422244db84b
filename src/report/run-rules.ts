// Runs the rules on a model, and grades and places what they say.

import { type App, assumptionIn, basisOf, type Source } from '../argocd/application.ts';
import { unique } from '../common/collections.ts';
import type { Span } from '../common/file.ts';
import { rankOf, type Severity } from '../common/severity.ts';
import type { UnverifiedReason } from '../common/unverified.ts';
import { type Config, isIgnored } from '../config/config.ts';
import type { Model } from '../load/model.ts';
import { RULES } from '../rules/index.ts';
import type { Diagnostic, Rule } from '../rules/rule.ts';
import type { Node } from '../yaml/node.ts';
import { describeElsewhere, placesOf } from './place.ts';
import { type Reachability, reachabilityOf } from './reachability.ts';
import { type Open, undecidedIn } from './unverified.ts';
import { mayQuoteForeign, WITHHELD } from './withheld.ts';

/** A finding that still has its nodes and apps. */
export interface Finding extends Diagnostic {
  readonly rule: string;
  readonly severity: Severity;
  readonly apps: readonly App[];
  readonly sources: readonly Source[];
  /** Its rule, field and value: what stays the same when the text around it changes. */
  readonly identity: string;
}

export interface RuleResults {
  readonly findings: readonly Finding[];
  readonly open: readonly Open[];
}

function identityOf({ id }: Rule, { at, detail = '' }: Diagnostic): string {
  const node = at as Span & Partial<Node>;
  const { file, start, end, keyStart = -1, keyEnd = -1 } = node;
  const field = keyStart < 0 ? '' : file.text.slice(keyStart, keyEnd);
  const value =
    node.kind === 'scalar'
      ? (node as { text: string }).text
      : node.kind || detail
        ? ''
        : file.text.slice(start, end).split('\n', 1)[0];
  return JSON.stringify([id, field, value, detail]);
}

function doubtOf(diagnostic: Diagnostic, ofOverlay: UnverifiedReason | undefined): UnverifiedReason | undefined {
  if (diagnostic.unverified) return diagnostic.unverified;
  const assumed = diagnostic.standsAlone
    ? []
    : (diagnostic.sources ?? []).map((source) => assumptionIn(basisOf(source)));
  const why = assumptionIn([diagnostic.at as Node]) ?? (assumed.every(Boolean) ? assumed[0] : undefined) ?? ofOverlay;
  return why && { reason: why.reason, message: `${diagnostic.message}, but ${why.message}` };
}

/** Why a fault is at most a warning. */
const SEVERITY_CAPS: Partial<Record<Reachability['state'], string>> = {
  elsewhere: 'apps load this folder only at another revision',
  excluded: 'the app that loads this folder leaves this file out',
  pruned: 'not every Argo CD reads the tool settings of a drySource',
};

function severityOf(
  rule: Rule,
  diagnostic: Diagnostic,
  { state }: Reachability,
  { rules, unloaded }: Config,
): Severity | 'off' {
  const chosen = rules.get(rule.id) ?? diagnostic.severity ?? rule.severity;
  const ceiling = SEVERITY_CAPS[state] ? 'warning' : state === 'unloaded' ? unloaded : 'error';
  return ceiling === 'off' || (ceiling === 'warning' && chosen === 'error') ? ceiling : chosen;
}

/** A fault in another tree, as it is told on the line that leads to it. Another repository's text is never quoted. */
function relayed(rule: Rule, diagnostic: Diagnostic): Partial<Diagnostic> {
  const where = describeElsewhere(diagnostic.at);
  const cleared = { fix: undefined, missing: undefined, related: [] };
  if (diagnostic.at.file.origin.kind !== 'foreign')
    return { ...cleared, message: `in ${where}: ${diagnostic.message}` };
  return {
    ...cleared,
    message: `what this loads is broken, in ${where}`,
    help: `${rule.summary} Correct it there, or use another revision.`,
  };
}

const withheld = ({ summary }: Rule): Partial<Diagnostic> => ({
  message: `the fault is in ${WITHHELD}, which is not quoted`,
  help: `${summary} Check the files that the generator reads.`,
  fix: undefined,
  cause: undefined,
});

export function runRules(model: Model, config: Config): RuleResults {
  const findings: Finding[] = [];
  const open = [...undecidedIn(model)];
  for (const rule of RULES) {
    if (config.rules.get(rule.id) === 'off') continue;
    for (const diagnostic of rule.check(model)) {
      const reachability = reachabilityOf(diagnostic, model);
      const severity = severityOf(rule, diagnostic, reachability, config);
      const why = doubtOf(
        diagnostic,
        (diagnostic.severity ?? rule.severity) === 'error' ? reachability.why : undefined,
      );
      if (severity === 'off') continue;
      if (why) {
        if (rule.severity === 'error') open.push({ ...diagnostic, why });
        continue;
      }
      for (const placed of placesOf(diagnostic, model)) {
        const isRelayed = placed.at !== diagnostic.at;
        // Of another tree, only what breaks a build here is our concern.
        if (isRelayed && (diagnostic.severity ?? rule.severity) !== 'error') continue;
        const sources = placed.sources ?? [];
        const apps = unique([...(placed.apps ?? []), ...sources.map(({ app }) => app)]);
        const excuse = severity === 'warning' && rule.severity === 'error' && SEVERITY_CAPS[reachability.state];
        const text = {
          message: diagnostic.message + (excuse ? ` (${excuse})` : ''),
          ...(mayQuoteForeign(diagnostic, model) && withheld(rule)),
          ...(isRelayed && relayed(rule, diagnostic)),
        };
        findings.push({
          ...placed,
          ...text,
          rule: rule.id,
          severity,
          apps,
          sources,
          identity: identityOf(rule, diagnostic),
        });
      }
    }
  }
  const quotable = open.map((item) =>
    mayQuoteForeign(item, model)
      ? { ...item, why: { ...item.why, message: `${WITHHELD} could not be checked` } }
      : item,
  );
  const placedOpen = quotable.flatMap((item) =>
    placesOf(item, model).map((placed) => {
      const isForeign = item.at.file.origin.kind === 'foreign';
      const message = isForeign ? 'something that it loads could not be checked' : item.why.message;
      return placed.at === item.at
        ? item
        : { ...placed, why: { ...item.why, message: `in ${describeElsewhere(item.at)}: ${message}` } };
    }),
  );
  const isShown = ({ at }: { readonly at: Span }): boolean => !isIgnored(config, at.file.path);
  return { findings: withoutRepeats(findings.filter(isShown)), open: placedOpen.filter(isShown) };
}

/** One value that several overlays or rows carry is one finding, with all their apps. */
function withoutRepeats(findings: readonly Finding[]): Finding[] {
  const merged = new Map<string, { finding: Finding; apps: Set<App>; sources: Set<Source> }>();
  for (const finding of findings) {
    const { file, start } = finding.at;
    const key = `${file.path} ${file.origin.commit} ${start} ${finding.identity}`;
    const old = merged.get(key);
    const rise = old ? rankOf(finding) - rankOf(old.finding) : 1;
    const entry = rise > 0 || !old ? { finding, apps: new Set<App>(), sources: new Set<Source>() } : old;
    merged.set(key, entry);
    if (rise < 0) continue;
    for (const app of finding.apps) entry.apps.add(app);
    for (const source of finding.sources) entry.sources.add(source);
  }
  return [...merged.values()].map(({ finding, apps, sources }) => ({
    ...finding,
    apps: [...apps],
    sources: [...sources],
  }));
}
