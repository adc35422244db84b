import type { Change } from '../../common/options.ts';
import { isUnverified, type UnverifiedReason } from '../../common/unverified.ts';
import { type Git, lines } from '../git/git.ts';
import type { Commit } from '../git/objects.ts';
import type { Repository } from '../git/repository.ts';
import { ALL_HISTORY } from '../remote/remote.ts';

interface BasePoint {
  readonly commit: string;
  readonly behind: boolean;
}

const DEPTHS = [32, 256, 2048, ALL_HISTORY];

const badRevision = (message: string): UnverifiedReason => ({ reason: 'revision', message });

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
  if (ends.size === 0 || (found && tips.includes(found))) return { found, ends: [] };
  const newer = await git.run(['rev-list', ...tips, ...(found ? [`^${found}`] : [])], call);
  // The walk fails when another fetch has just brought a commit without its parents.
  return { found, ends: newer.ok ? lines(newer).filter((id) => ends.has(id)) : [...ends] };
}

async function mergeBase(git: Git, self: Repository, head: string, tip: string): Promise<string | UnverifiedReason> {
  const tipCommit = await self.commit(tip);
  if (tipCommit === 'absent') return badRevision(`the remote no longer has commit ${tip}`);
  if (isUnverified(tipCommit)) return tipCommit;
  if (tipCommit.parents.includes(head)) return head;

  let best = await search(git, self, [head, tip]);
  for (const depth of DEPTHS) {
    if (best.ends.length === 0) break;
    const fetched = await self.remote?.deepen(best.ends, depth);
    if (fetched !== 'fetched') {
      const { reason, message } = typeof fetched === 'object' ? fetched : badRevision('it could not be deepened');
      return best.found ?? { reason, message: `the clone is too shallow to show the merge base, and ${message}` };
    }
    best = await search(git, self, [head, tip]);
  }
  return best.found ?? badRevision('the checkout and the base branch share no history');
}

/** The commit that a change is compared with. */
export async function findBase(
  git: Git,
  self: Repository,
  head: Commit,
  change: Change,
): Promise<BasePoint | UnverifiedReason> {
  const stated = isTestMerge(head, change) ? head.parents[0] : change.baseCommit;
  if (stated !== undefined) {
    return /^[0-9a-f]{40,64}$/.test(stated)
      ? { commit: stated, behind: false }
      : badRevision('the base is no commit id');
  }
  const tip = await tipOf(self, change.base);
  if (typeof tip !== 'string') return tip;
  const commit = tip === head.id || head.parents.includes(tip) ? tip : await mergeBase(git, self, head.id, tip);
  return typeof commit === 'string' ? { commit, behind: commit !== tip } : commit;
}
