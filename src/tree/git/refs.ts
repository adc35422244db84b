import { unique } from '../../common/collections.ts';
import { isConstraint, isVersion, maxSatisfying } from '../../golang/semver.ts';
import type { RevisionRules } from '../workspace-types.ts';

/** A repository's refs, as its remote names them. */
export interface Refs {
  /** `HEAD` and full names, each with the commit that it leads to. */
  readonly commits: ReadonlyMap<string, string>;
  /** The branch that `HEAD` names. */
  readonly head?: string;
}

export interface RefMatch {
  readonly commit: string;
  /** The tag that a version range chose. */
  readonly tag?: string;
}

export const isFullCommit = (revision: string): boolean => /^[0-9a-f]{40}$/i.test(revision);

/** Whether the rules take a revision that is no ref for an abbreviated commit. `git fetch` never does. */
export function isShortCommit(revision: string, rules: RevisionRules): boolean {
  return rules.of === 'argocd' && /^[0-9a-f]{7,}$/i.test(revision);
}

export function isRange(revision: string, rules: RevisionRules): boolean {
  if (rules.of === 'git' || !rules.ranges || revision === '' || revision === 'HEAD') return false;
  return isVersion(revision) ? rules.ranges === 'exact-too' : isConstraint(revision);
}

function namesUnder({ commits }: Refs, prefix: string): string[] {
  return [...commits.keys()].filter((name) => name.startsWith(prefix)).map((name) => name.slice(prefix.length));
}

export function shortNames(refs: Refs): string[] {
  return unique([...namesUnder(refs, 'refs/heads/'), ...namesUnder(refs, 'refs/tags/')]);
}

/** The refs that a name may mean, in order of precedence. */
function candidates(revision: string, rules: RevisionRules): string[] {
  if (rules.of === 'git') {
    // What git fetches is a refspec, `+SOURCE:DESTINATION`.
    const name = revision.replace(/^\+|:.*/gs, '') || 'HEAD';
    const prefixes = ['', 'refs/', 'refs/tags/', 'refs/heads/', 'refs/remotes/'];
    return [...prefixes.map((prefix) => prefix + name), `refs/remotes/${name}/HEAD`];
  }
  const name = (rules.tagPrefix && isVersion(revision) ? rules.tagPrefix : '') + (revision || 'HEAD');
  // go-git shortens `refs/pull/7/head` to `pull/7/head`, but `refs/heads/main` only to `main`.
  const other = /^(?:heads|tags|remotes)\//.test(name) ? [] : [`refs/${name}`];
  return [name, `refs/heads/${name}`, `refs/tags/${name}`, `refs/remotes/${name}`, ...other];
}

/** Mirrors `lsRemote` in Argo CD's util/git/client.go, or git's own rules for a fetch. */
export function matchRef(refs: Refs, revision: string, rules: RevisionRules): RefMatch | undefined {
  if (rules.of === 'argocd' && isRange(revision, rules)) {
    const prefix = rules.tagPrefix ?? '';
    const version = maxSatisfying(namesUnder(refs, `refs/tags/${prefix}`), revision);
    const commit = version && refs.commits.get(`refs/tags/${prefix}${version}`);
    if (commit) return { commit, tag: prefix + version };
  }
  const commit = candidates(revision, rules)
    .map((name) => refs.commits.get(name))
    .find(Boolean);
  return commit ? { commit } : undefined;
}

/** Reads `git ls-remote --symref`, where an annotated tag is followed by its commit as `NAME^{}`. */
export function parseAdvertisement(lines: readonly string[]): Refs {
  const commits = new Map<string, string>();
  let head: string | undefined;
  for (const line of lines) {
    const [value = '', name = ''] = line.split('\t');
    if (/^[0-9a-f]{40,64}$/.test(value)) commits.set(name.endsWith('^{}') ? name.slice(0, -3) : name, value);
    else if (name === 'HEAD') head = /^ref: refs\/heads\/(.+)/.exec(value)?.[1];
  }
  return { commits, head };
}
