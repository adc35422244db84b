// Runs the rules on a model, and grades and places what they say.

import { type App, basisOf, doubtIn, type Source } from '../argocd/application.ts';
import { unique } from '../common/collections.ts';
import type { Spot } from '../common/file.ts';
import { rankOf, type Severity } from '../common/severity.ts';
import type { Doubt } from '../common/unverified.ts';
import { type Config, isIgnored } from '../config/config.ts';
import type { Model } from '../load/model.ts';
import { RULES } from '../rules/index.ts';
import type { Draft, Rule } from '../rules/rule.ts';
import type { Node } from '../yaml/node.ts';
import { describeElsewhere, placesOf } from './place.ts';
import { type Standing, standingOf } from './standing.ts';
import { type Open, undecidedIn } from './undecided.ts';
import { mayQuoteForeign, WITHHELD } from './withheld.ts';

/** A finding that still has its nodes and apps. */
export interface Judged extends Draft {
  readonly rule: string;
  readonly severity: Severity;
  readonly apps: readonly App[];
  readonly sources: readonly Source[];
  /** Its rule, field and value: what stays the same when the text around it changes. */
  readonly identity: string;
}

export interface Judgement {
  readonly findings: readonly Judged[];
  readonly open: readonly Open[];
}

function identityOf({ id }: Rule, { at, detail = '' }: Draft): string {
  const node = at as Spot & Partial<Node>;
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

function doubtOf(draft: Draft, ofOverlay: Doubt | undefined): Doubt | undefined {
  if (draft.doubt) return draft.doubt;
  const assumed = draft.standsAlone ? [] : (draft.sources ?? []).map((source) => doubtIn(basisOf(source)));
  const doubt = doubtIn([draft.at as Node]) ?? (assumed.every(Boolean) ? assumed[0] : undefined) ?? ofOverlay;
  return doubt && { reason: doubt.reason, message: `${draft.message}, but ${doubt.message}` };
}

/** Why a fault is at most a warning. */
const EXCUSES: Partial<Record<Standing['state'], string>> = {
  elsewhere: 'apps load this folder only at another revision',
  excluded: 'the app that loads this folder leaves this file out',
  pruned: 'not every Argo CD reads the tool settings of a drySource',
};

function severityOf(rule: Rule, draft: Draft, { state }: Standing, { rules, unloaded }: Config): Severity | 'off' {
  const chosen = rules.get(rule.id) ?? draft.severity ?? rule.severity;
  const ceiling = EXCUSES[state] ? 'warning' : state === 'unloaded' ? unloaded : 'error';
  return ceiling === 'off' || (ceiling === 'warning' && chosen === 'error') ? ceiling : chosen;
}

/** A fault in another tree, as it is told on the line that leads to it. Another repository's text is never quoted. */
function relayed(rule: Rule, draft: Draft): Partial<Draft> {
  const where = describeElsewhere(draft.at);
  const cleared = { fix: undefined, missing: undefined, related: [] };
  if (draft.at.file.place.kind !== 'foreign') return { ...cleared, message: `in ${where}: ${draft.message}` };
  return {
    ...cleared,
    message: `what this loads is broken, in ${where}`,
    help: `${rule.summary} Correct it there, or use another revision.`,
  };
}

const withheld = ({ summary }: Rule): Partial<Draft> => ({
  message: `the fault is in ${WITHHELD}, which is not quoted`,
  help: `${summary} Check the files that the generator reads.`,
  fix: undefined,
  cause: undefined,
});

export function judge(model: Model, config: Config): Judgement {
  const findings: Judged[] = [];
  const open = [...undecidedIn(model)];
  for (const rule of RULES) {
    if (config.rules.get(rule.id) === 'off') continue;
    for (const draft of rule.check(model)) {
      const standing = standingOf(draft, model);
      const severity = severityOf(rule, draft, standing, config);
      const doubt = doubtOf(draft, (draft.severity ?? rule.severity) === 'error' ? standing.doubt : undefined);
      if (severity === 'off') continue;
      if (doubt) {
        if (rule.severity === 'error') open.push({ ...draft, doubt });
        continue;
      }
      for (const placed of placesOf(draft, model)) {
        const isRelayed = placed.at !== draft.at;
        // Of another tree, only what breaks a build here is our concern.
        if (isRelayed && (draft.severity ?? rule.severity) !== 'error') continue;
        const sources = placed.sources ?? [];
        const apps = unique([...(placed.apps ?? []), ...sources.map(({ app }) => app)]);
        const excuse = severity === 'warning' && rule.severity === 'error' && EXCUSES[standing.state];
        const text = {
          message: draft.message + (excuse ? ` (${excuse})` : ''),
          ...(mayQuoteForeign(draft, model) && withheld(rule)),
          ...(isRelayed && relayed(rule, draft)),
        };
        findings.push({
          ...placed,
          ...text,
          rule: rule.id,
          severity,
          apps,
          sources,
          identity: identityOf(rule, draft),
        });
      }
    }
  }
  const quotable = open.map((item) =>
    mayQuoteForeign(item, model)
      ? { ...item, doubt: { ...item.doubt, message: `${WITHHELD} could not be checked` } }
      : item,
  );
  const placedOpen = quotable.flatMap((item) =>
    placesOf(item, model).map((placed) => {
      const isForeign = item.at.file.place.kind === 'foreign';
      const message = isForeign ? 'something that it loads could not be checked' : item.doubt.message;
      return placed.at === item.at
        ? item
        : { ...placed, doubt: { ...item.doubt, message: `in ${describeElsewhere(item.at)}: ${message}` } };
    }),
  );
  const isShown = ({ at }: { readonly at: Spot }): boolean => !isIgnored(config, at.file.path);
  return { findings: withoutRepeats(findings.filter(isShown)), open: placedOpen.filter(isShown) };
}

/** One value that several overlays or rows carry is one finding, with all their apps. */
function withoutRepeats(findings: readonly Judged[]): Judged[] {
  const merged = new Map<string, { finding: Judged; apps: Set<App>; sources: Set<Source> }>();
  for (const finding of findings) {
    const { file, start } = finding.at;
    const key = `${file.path} ${file.place.commit} ${start} ${finding.identity}`;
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
