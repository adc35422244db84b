// Which of the head's findings the base has too. One is new when the base lacks it, when its severity rises, or when
// it breaks one more app.

import type { App } from '../argocd/application.ts';
import { cached, memoize } from '../common/memo.ts';
import { rankOf } from '../common/severity.ts';
import type { AppId } from '../impact/app-pairs.ts';
import type { CheckedSide } from './apps.ts';
import type { Finding } from './finding.ts';
import {
  inAnyFile,
  inMovedObject,
  inSameFile,
  inSameObject,
  type MatchKey,
  type SideContext,
  toSamePath,
} from './identity.ts';

export interface Comparison {
  readonly added: readonly Finding[];
  readonly existing: readonly Finding[];
  readonly fixed: readonly Finding[];
}

/** How the change moves files and apps. */
export interface Moves {
  readonly renames: ReadonlyMap<string, string>;
  readonly deleted: ReadonlySet<string>;
  readonly appIdOf: AppId;
}

/** A finding, and how much of it has been matched on the other side. */
interface FindingMatch {
  readonly finding: Finding;
  readonly context: SideContext;
  readonly unmatchedApps: Set<AppMatch>;
  matched: 'none' | 'part' | 'all';
}

/** One app of a finding. Findings split and merge in a refactor, so it is these that are paired. */
interface AppMatch {
  readonly parent: FindingMatch;
  readonly appId: string;
}

export function compare(
  headSide: CheckedSide,
  baseSide: CheckedSide,
  { renames, deleted, appIdOf }: Moves,
): Comparison {
  const head = startMatches(headSide, {
    model: headSide.model,
    pathInHead: (path) => path,
    mayHaveLeft: () => true,
    isLost: (path) => baseSide.model.checkout.kind(path) !== undefined,
  });
  const base = startMatches(baseSide, {
    model: baseSide.model,
    pathInHead: (path) => renames.get(path) ?? path,
    mayHaveLeft: (path) => deleted.has(path),
    isLost: () => false,
  });
  // What stayed in place is paired first, so that of a fault and its copy, the copy is the new one.
  pairUnchanged(head, base, appIdOf);
  for (const match of unmatched([...head, ...base])) splitByApp(match, appIdOf);
  pairByApp(head, base, inSameFile);
  pairWhole(head, base, inSameObject);
  pairByApp(head, base, toSamePath);
  pairByApp(head, base, inAnyFile);
  pairWhole(head, base, toSamePath);
  pairWhole(head, base, inMovedObject);

  const added = head.filter((match) => !isExisting(match));
  return {
    added: added.map(({ finding }) => finding),
    existing: head.filter(isExisting).map(({ finding }) => finding),
    fixed: fixedOf(base, added, new Set(headSide.model.apps.map(appIdOf))),
  };
}

function startMatches({ findings }: CheckedSide, context: SideContext): FindingMatch[] {
  return findings.map((finding) => ({ finding, context, unmatchedApps: new Set(), matched: 'none' }));
}

function splitByApp(parent: FindingMatch, appIdOf: AppId): void {
  for (const app of parent.finding.apps) parent.unmatchedApps.add({ parent, appId: appIdOf(app) });
}

/** A warning about how a kustomization is written breaks no app, however many load it. */
const breaksApps = ({ apps, severity, kustomization }: Finding): boolean =>
  apps.length > 0 && (severity === 'error' || kustomization === undefined);

const isExisting = ({ matched, finding }: FindingMatch): boolean =>
  matched === 'all' || (matched === 'part' && !breaksApps(finding));

/** Hands out each item once, for its own severity or a lower one. Of equal items, the last one added comes first. */
class Pool<T> {
  /** For each key, one stack for each rank of severity. */
  private readonly stacks = new Map<string, T[][]>();

  add(key: string, rank: number, item: T): void {
    cached(this.stacks, key, () => [[], [], []])[rank]?.push(item);
  }

  take(key: string, rank: number): T | undefined {
    const atLeastAsSevere = this.stacks.get(key)?.slice(rank);
    return atLeastAsSevere?.find(({ length }) => length > 0)?.pop();
  }
}

function markMatched(app: AppMatch): void {
  const { parent } = app;
  parent.unmatchedApps.delete(app);
  parent.matched = parent.unmatchedApps.size === 0 ? 'all' : 'part';
}

/** Each match with its key, leaving out those that have none. */
function keyed(matches: readonly FindingMatch[], matchKey: MatchKey): [string, FindingMatch][] {
  return matches.flatMap((match): [string, FindingMatch][] => {
    const key = matchKey(match.finding, match.context);
    return key === undefined ? [] : [[key, match]];
  });
}

const notFullyMatched = (matches: readonly FindingMatch[]): FindingMatch[] =>
  matches.filter(({ matched }) => matched !== 'all');
const unmatched = (matches: readonly FindingMatch[]): FindingMatch[] =>
  matches.filter(({ matched }) => matched === 'none');

/** Pairs the findings that break the same apps in the same file. Each may have thousands, so that is done in one step. */
function pairUnchanged(head: readonly FindingMatch[], base: readonly FindingMatch[], appIdOf: AppId): void {
  const numbers = new Map<string, number>();
  const numberOf = memoize((apps: readonly App[]): number =>
    cached(numbers, JSON.stringify(apps.map(appIdOf)), () => numbers.size),
  );
  const withSameApps: MatchKey = (finding, context) =>
    finding.apps.length > 0 ? `${inSameFile(finding, context)}\n${numberOf(finding.apps)}` : undefined;
  pairByKey(head, base, withSameApps);
}

/** Pairs each app of a finding with the same app of a base finding that has the same key. */
function pairByApp(head: readonly FindingMatch[], base: readonly FindingMatch[], matchKey: MatchKey): void {
  const pool = new Pool<AppMatch>();
  for (const [key, { unmatchedApps, finding }] of keyed(notFullyMatched(base), matchKey).reverse()) {
    for (const app of unmatchedApps) pool.add(`${key}\n${app.appId}`, rankOf(finding), app);
  }
  for (const [key, { unmatchedApps, finding }] of keyed(notFullyMatched(head), matchKey)) {
    for (const app of unmatchedApps) {
      const onBase = pool.take(`${key}\n${app.appId}`, rankOf(finding));
      if (!onBase) continue;
      markMatched(app);
      markMatched(onBase);
    }
  }
}

/** Pairs the findings that break no app by their key alone. */
function pairWhole(head: readonly FindingMatch[], base: readonly FindingMatch[], matchKey: MatchKey): void {
  const waiting = unmatched(head).filter(({ finding }) => !breaksApps(finding));
  if (waiting.length > 0) pairByKey(waiting, base, matchKey);
}

function pairByKey(waiting: readonly FindingMatch[], base: readonly FindingMatch[], matchKey: MatchKey): void {
  const pool = new Pool<FindingMatch>();
  for (const [key, match] of keyed(unmatched(base), matchKey).reverse()) pool.add(key, rankOf(match.finding), match);
  for (const [key, match] of keyed(waiting, matchKey)) {
    const onBase = pool.take(key, rankOf(match.finding));
    if (!onBase) continue;
    match.matched = 'all';
    onBase.matched = 'all';
  }
}

/** The base's unmatched findings. One that is still there, only worse or under a renamed app, is not fixed. */
function fixedOf(
  base: readonly FindingMatch[],
  added: readonly FindingMatch[],
  appsInHead: ReadonlySet<string>,
): Finding[] {
  // Severity plays no part here, so all go in at one rank.
  const successors = new Pool<FindingMatch>();
  const stillBroken = new Set<string>();
  for (const [key, match] of keyed(added, inSameFile)) {
    successors.add(key, 0, match);
    for (const { appId } of match.unmatchedApps) stillBroken.add(`${key}\n${appId}`);
  }
  const fixed: Finding[] = [];
  for (const [key, { finding, unmatchedApps }] of keyed(unmatched(base), inSameFile)) {
    const fixesAnApp = [...unmatchedApps].some(
      ({ appId }) => appsInHead.has(appId) && !stillBroken.has(`${key}\n${appId}`),
    );
    if (fixesAnApp || !successors.take(key, 0)) fixed.push(finding);
  }
  return fixed;
}
