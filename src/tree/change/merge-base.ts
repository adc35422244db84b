import type { Change } from '../../common/options.ts';
import { isUnverified, type UnverifiedReason } from '../../common/unverified.ts';
import { type Git, lines } from '../git/git.ts';
import type { Commit } from '../git/objects.ts';
import { badRevision, type Repository } from '../git/repository.ts';
import { ALL_HISTORY } from '../remote/remote.ts';

interface BasePoint {
  readonly commit: string;
  readonly behind: boolean;
  readonly note?: string;
}

const DEPTHS = [32, 256, 2048, ALL_HISTORY];

/** Whether `head` is the commit that GitHub makes to try a pull request on top of its base. */
export function isTestMerge(head: Commit, change: Change): boolean {
  return head.parents.length === 2 && head.parents[1] === change.headCommit;
}

/** The remote's answer, else the local clone's: a stale tip still gives a merge base, which is better than none. */
async function tipOf({ remote, clone }: Repository, branch: string): Promise<string | UnverifiedReason> {
  const name = `refs/heads/${branch}`;
  const refs = await remote?.refs();
  const advertised = refs && !isUnverified(refs) ? refs.commits.get(name) : undefined;
  const tip = advertised ?? (await clone?.refs())?.commits.get(name);
  if (tip) return tip;
  if (!refs || !isUnverified(refs)) return badRevision(`there is no branch "${branch}"`);
  return { reason: refs.reason, message: `the local clone has no branch "${branch}", and ${refs.message}` };
}

/** The best common ancestor at hand, and the ends of the history behind which a better one may lie. */
async function search(git: Git, self: Repository, tips: string[]): Promise<{ found?: string; ends: string[] }> {
  const { call, ends } = await self.objects.graph();
  const [found] = lines(await git.run(['merge-base', ...tips], call));
  // Nothing can be better than the base's tip, or than the only head.
  const isBest = found === tips[0] || (tips.length === 2 && found === tips[1]);
  if (ends.size === 0 || isBest) return { found, ends: [] };
  const newer = await git.run(['rev-list', ...tips, ...(found ? [`^${found}`] : [])], call);
  // The walk fails when another fetch has just brought a commit without its parents.
  return { found, ends: newer.ok ? lines(newer).filter((id) => ends.has(id)) : [...ends] };
}

/** With several `heads`, git gives the merge base of the tip and of a merge of them all. */
async function mergeBase(git: Git, self: Repository, heads: string[], tip: string): Promise<string | UnverifiedReason> {
  const tipCommit = await self.commit(tip);
  if (tipCommit === 'absent') return badRevision(`the remote no longer has commit ${tip}`);
  if (isUnverified(tipCommit)) return tipCommit;
  const [head = ''] = heads;
  if (heads.length === 1 && tipCommit.parents.includes(head)) return head;

  let best = await search(git, self, [tip, ...heads]);
  for (const depth of DEPTHS) {
    if (best.ends.length === 0) break;
    const fetched = await self.remote?.deepen(best.ends, depth);
    if (fetched !== 'fetched') {
      const { reason, message } = typeof fetched === 'object' ? fetched : badRevision('it could not be deepened');
      return best.found ?? { reason, message: `the clone is too shallow to show the merge base, and ${message}` };
    }
    best = await search(git, self, [tip, ...heads]);
  }
  return best.found ?? badRevision('the checkout and the base branch share no history');
}

function statedPoint(commit: string): BasePoint | UnverifiedReason {
  return /^[0-9a-f]{40,64}$/.test(commit) ? { commit, behind: false } : badRevision('the base is no commit id');
}

/** The commit that a change is compared with. `merging` are the commits that an unfinished merge brings in. */
export async function findBase(
  git: Git,
  self: Repository,
  head: Commit,
  change: Change,
  merging: readonly string[],
): Promise<BasePoint | UnverifiedReason> {
  if (isTestMerge(head, change)) return statedPoint(head.parents[0] ?? '');
  const point = await forkPoint(git, self, head, change.base, merging);
  if (change.baseCommit === undefined) return point;

  // A queue can merge a whole group on its last entry's check, so that entry is compared with the branch itself.
  if (!isUnverified(point) && point.commit !== head.id) return point;
  // The group has been merged since, or the branch is out of reach.
  const ahead = statedPoint(change.baseCommit);
  if (!isUnverified(point) || isUnverified(ahead)) return ahead;
  return { ...ahead, note: `What the entries ahead in the merge queue break is not reported: ${point.message}.` };
}

async function forkPoint(
  git: Git,
  self: Repository,
  head: Commit,
  branch: string,
  merging: readonly string[],
): Promise<BasePoint | UnverifiedReason> {
  const tip = await tipOf(self, branch);
  if (typeof tip !== 'string') return tip;
  const heads = [head.id, ...merging];
  const holdsTip = heads.includes(tip) || head.parents.includes(tip);
  const commit = holdsTip ? tip : await mergeBase(git, self, heads, tip);
  return typeof commit === 'string' ? { commit, behind: commit !== tip } : commit;
}
