import { branchNameOf } from '../argocd/application.ts';
import type { LintOptions } from '../common/options.ts';
import { findRoot } from '../tree/checkout/root.ts';
import { Git, lines } from '../tree/git/git.ts';

/** What is really checked out, which need not be what the event names. Without git, nothing is known. */
export interface Checkout {
  readonly commit?: string;
  readonly parents: readonly string[];
  readonly branch?: string;
  readonly origin?: string;
}

export async function inspectCheckout(options: LintOptions): Promise<Checkout> {
  const { location } = await findRoot(options);
  if (!location) return { parents: [] };
  const git = new Git();
  const ask = async (...args: string[]): Promise<string[]> => lines(await git.run(args, location.call));
  const [[commit], object, [ref], [origin]] = await Promise.all([
    ask('rev-parse', '--verify', '--quiet', 'HEAD'),
    // In a shallow clone only the raw commit still names its parents.
    ask('cat-file', 'commit', 'HEAD'),
    ask('symbolic-ref', '--quiet', 'HEAD'),
    ask('config', '--get', 'remote.origin.url'),
  ]);
  const parents = object.slice(0, object.indexOf('')).flatMap((line) => /^parent (\w+)$/.exec(line)?.[1] ?? []);
  return { commit, parents, branch: ref && branchNameOf(ref), origin };
}
