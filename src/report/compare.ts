// Which of the head's findings the base has too.

import { cached } from '../common/memo.ts';
import { rankOf } from '../common/severity.ts';
import type { AppId, CheckedSide } from './apps.ts';
import {
  type Context,
  inAnyFile,
  inMovedObject,
  inSameFile,
  inSameObject,
  type KeyOf,
  toSamePath,
} from './identity.ts';
import type { Finding } from './run-rules.ts';

export interface Comparison {
  readonly fresh: readonly Finding[];
  readonly existing: readonly Finding[];
  readonly fixed: readonly Finding[];
}

export interface Moves {
  readonly renames: ReadonlyMap<string, string>;
  readonly deleted: ReadonlySet<string>;
  readonly idOf: AppId;
}

/** A finding, and how much of it has been found on the other side. */
interface FindingMatch {
  readonly finding: Finding;
  readonly context: Context;
  /** Those that have not been found yet. */
  readonly shares: Set<AppMatch>;
  matched: 'none' | 'part' | 'all';
}

/** One app of a finding. Findings split and merge in a refactor, so it is these that are paired. */
interface AppMatch {
  readonly account: FindingMatch;
  readonly app: string;
}

function accountsOf({ findings }: CheckedSide, context: Context, idOf: AppId): FindingMatch[] {
  return findings.map((finding) => {
    const account: FindingMatch = { finding, context, shares: new Set(), matched: 'none' };
    for (const app of finding.apps) account.shares.add({ account, app: idOf(app) });
    return account;
  });
}

/** A warning about how something is written breaks no app, however many load it. */
const breaksApps = ({ apps, severity, state }: Finding): boolean =>
  apps.length > 0 && (severity === 'error' || state === undefined);

/** Hands out each of the base's items once, to a finding of the same or a lower severity. */
class Pool<T> {
  private readonly stacks = new Map<string, T[][]>();

  add(key: string, rank: number, item: T): void {
    cached(this.stacks, key, () => [[], [], []])[rank]?.push(item);
  }

  take(key: string, rank: number): T | undefined {
    const stacks = this.stacks.get(key)?.slice(rank);
    return stacks?.find(({ length }) => length > 0)?.pop();
  }
}

function markMatched(share: AppMatch): void {
  const { account } = share;
  account.shares.delete(share);
  account.matched = account.shares.size === 0 ? 'all' : 'part';
}

const keyed = (accounts: readonly FindingMatch[], keyOf: KeyOf): [string, FindingMatch][] =>
  accounts.flatMap((account): [string, FindingMatch][] => {
    const key = keyOf(account.finding, account.context);
    return key === undefined ? [] : [[key, account]];
  });

const unsettled = (accounts: readonly FindingMatch[]): FindingMatch[] =>
  accounts.filter(({ matched }) => matched !== 'all');
const untouched = (accounts: readonly FindingMatch[]): FindingMatch[] =>
  accounts.filter(({ matched }) => matched === 'none');

function pairByApp(head: readonly FindingMatch[], base: readonly FindingMatch[], keyOf: KeyOf): void {
  const pool = new Pool<AppMatch>();
  for (const [key, { shares, finding }] of keyed(unsettled(base), keyOf).reverse()) {
    for (const share of shares) pool.add(`${key}\n${share.app}`, rankOf(finding), share);
  }
  for (const [key, { shares, finding }] of keyed(unsettled(head), keyOf)) {
    for (const share of shares) {
      const before = pool.take(`${key}\n${share.app}`, rankOf(finding));
      if (before) [share, before].forEach(markMatched);
    }
  }
}

function pairWhole(head: readonly FindingMatch[], base: readonly FindingMatch[], keyOf: KeyOf): void {
  const waiting = untouched(head).filter(({ finding }) => !breaksApps(finding));
  if (waiting.length === 0) return;
  const pool = new Pool<FindingMatch>();
  for (const [key, account] of keyed(untouched(base), keyOf).reverse()) pool.add(key, rankOf(account.finding), account);
  for (const [key, account] of keyed(waiting, keyOf)) {
    const before = pool.take(key, rankOf(account.finding));
    if (before) for (const paired of [account, before]) paired.matched = 'all';
  }
}

/** What is still there, only worse or under a renamed app, is not also fixed. */
function fixedOf(
  base: readonly FindingMatch[],
  fresh: readonly FindingMatch[],
  appsInHead: ReadonlySet<string>,
): Finding[] {
  const remaining = new Pool<FindingMatch>();
  const broken = new Set<string>();
  for (const [key, account] of keyed(fresh, inSameFile)) {
    remaining.add(key, 0, account);
    for (const { app } of account.shares) broken.add(`${key}\n${app}`);
  }
  return keyed(untouched(base), inSameFile).flatMap(([key, { finding, shares }]) => {
    const isMended = [...shares].some(({ app }) => appsInHead.has(app) && !broken.has(`${key}\n${app}`));
    return isMended || !remaining.take(key, 0) ? [finding] : [];
  });
}

/** A finding is new when the base lacks it, when its severity rises, or when it breaks one more app. */
export function compare(headSide: CheckedSide, baseSide: CheckedSide, { renames, deleted, idOf }: Moves): Comparison {
  const headContext: Context = {
    model: headSide.model,
    pathInHead: (path) => path,
    mayHaveLeft: () => true,
    isLost: (path) => baseSide.model.checkout.kind(path) !== undefined,
  };
  const baseContext: Context = {
    model: baseSide.model,
    pathInHead: (path) => renames.get(path) ?? path,
    mayHaveLeft: (path) => deleted.has(path),
    isLost: () => false,
  };
  const head = accountsOf(headSide, headContext, idOf);
  const base = accountsOf(baseSide, baseContext, idOf);
  // What stayed in place is paired first, so that of a fault and its copy, the copy is the new one.
  pairByApp(head, base, inSameFile);
  pairWhole(head, base, inSameObject);
  pairByApp(head, base, toSamePath);
  pairByApp(head, base, inAnyFile);
  pairWhole(head, base, toSamePath);
  pairWhole(head, base, inMovedObject);

  const isOld = ({ matched, finding }: FindingMatch): boolean =>
    matched === 'all' || (matched === 'part' && !breaksApps(finding));
  const fresh = head.filter((account) => !isOld(account));
  return {
    fresh: fresh.map(({ finding }) => finding),
    existing: head.filter(isOld).map(({ finding }) => finding),
    fixed: fixedOf(base, fresh, new Set(headSide.model.apps.map(idOf))),
  };
}
