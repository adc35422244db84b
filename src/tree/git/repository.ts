import { unique } from '../../common/collections.ts';
import { cached } from '../../common/memo.ts';
import { isUnverified, type UnverifiedReason } from '../../common/unverified.ts';
import type { Location } from '../checkout/root.ts';
import type { Remote } from '../remote/remote.ts';
import type { Resolution, RevisionRules } from '../workspace-types.ts';
import type { Clone, LocalRefs } from './clone.ts';
import { CommitTree } from './commit-tree.ts';
import { Folders, INCOMPLETE } from './folders.ts';
import type { Git } from './git.ts';
import { type Commit, Objects } from './objects.ts';
import { isFullCommit, isRange, isShortCommit, matchRef, type RefMatch, type Refs, shortNames } from './refs.ts';

interface RepositoryParts {
  readonly kind: 'revision' | 'foreign';
  /** Free of credentials. Absent for a checkout that has no URL. */
  readonly url?: string;
  readonly remote?: Remote;
  /** Its refs stand in for the remote's when that may not be contacted. */
  readonly clone?: Clone;
  /** The user chose the clone, so it is asked before the remote. */
  readonly isMapped?: boolean;
  /** More clones that may hold its objects. */
  readonly locations?: readonly Location[];
  readonly defaultBranch?: string;
  /** By commit. Two routes to one repository share it. */
  readonly trees: Map<string, CommitTree>;
}

const unverified = (why: UnverifiedReason): Resolution => ({ status: 'unverified', why });
const missing = (refs: Refs): Resolution => ({ status: 'missing', refs: shortNames(refs) });
export const badRevision = (message: string): UnverifiedReason => ({ reason: 'revision', message });
const NO_REMOTE = badRevision('the local clone lacks the revision, and has no https or ssh remote to ask');

/** Turns revisions into trees, from local objects where it can. */
export class Repository {
  readonly url: string | undefined;
  readonly remote: Remote | undefined;
  readonly clone: Clone | undefined;
  readonly objects: Objects;
  readonly #parts: RepositoryParts;
  readonly #folders: Folders;
  readonly #resolutions = new Map<string, Promise<Resolution>>();

  constructor(git: Git, parts: RepositoryParts) {
    const { url, remote, clone, locations = [] } = parts;
    this.url = url;
    this.remote = remote;
    this.clone = clone;
    this.objects = new Objects(git, unique([...locations, ...(clone ? [clone.location] : [])]), remote);
    this.#parts = parts;
    this.#folders = new Folders(this.objects);
  }

  resolve(revision: string, rules: RevisionRules): Promise<Resolution> {
    const key = JSON.stringify([revision, rules.of === 'argocd' && [rules.ranges, rules.tagPrefix]]);
    return cached(this.#resolutions, key, () =>
      isFullCommit(revision) ? this.#resolveCommit(revision.toLowerCase()) : this.#resolveName(revision, rules),
    );
  }

  /** A commit with its root tree, fetched if need be. `absent` is the remote's word that there is none. */
  async commit(id: string): Promise<Commit | 'absent' | UnverifiedReason> {
    const [commit, tree] = this.#hasClone
      ? await Promise.all([this.objects.commit(id), this.objects.object(`${id}^{tree}`)])
      : [];
    return commit && tree ? commit : this.#fetch(id);
  }

  get #hasClone(): boolean {
    return this.clone !== undefined || Boolean(this.#parts.locations?.length);
  }

  async #fetch(id: string): Promise<Commit | 'absent' | UnverifiedReason> {
    const { remote } = this;
    if (!remote || remote.refusal) return remote?.refusal ?? NO_REMOTE;
    const fetched = await remote.fetchCommit(id);
    if (typeof fetched !== 'string') return fetched;
    // Some servers refuse an id in the same words whether they lack it or only serve what a ref names.
    if (fetched !== 'fetched') await remote.fetchHistory();
    const commit = await this.objects.commit(id);
    if (commit) return commit;
    return fetched === 'absent' ? 'absent' : badRevision(`${this.url} would not send commit ${id}`);
  }

  /** The refs of a mapped clone that has every branch and tag, and so can prove a revision missing. */
  async #completeRefs(): Promise<LocalRefs | undefined> {
    const refs = this.#parts.isMapped ? await this.clone?.refs() : undefined;
    return refs?.complete ? refs : undefined;
  }

  async #resolveCommit(id: string): Promise<Resolution> {
    const localRefs = await this.#completeRefs();
    if (localRefs && !(await this.objects.commit(id)) && (await this.objects.lacks(id))) return missing(localRefs);
    const commit = await this.commit(id);
    if (commit !== 'absent') return this.#open(commit);
    const refs = await this.remote?.refs();
    if (!refs) return unverified(NO_REMOTE);
    return isUnverified(refs) ? unverified(refs) : missing(refs);
  }

  async #resolveName(revision: string, rules: RevisionRules): Promise<Resolution> {
    const { remote } = this;
    const isLocalFirst = this.#parts.isMapped || !remote || remote.refusal;
    const local = isLocalFirst ? await this.#resolveLocally(revision, rules) : undefined;
    if (local) return local;
    if (!remote) return unverified(NO_REMOTE);

    const refs = await remote.refs();
    if (isUnverified(refs)) return unverified(refs);
    const match = matchRef(refs, revision, rules);
    if (match) return this.#openRef(match);
    return isShortCommit(revision, rules) ? this.#resolveShort(revision.toLowerCase(), remote, refs) : missing(refs);
  }

  async #resolveLocally(revision: string, rules: RevisionRules): Promise<Resolution | undefined> {
    const refs = await this.clone?.refs();
    // A shallow clone has few tags, and the highest of those need not be the highest there is.
    if (!refs || (this.clone?.isShallow && isRange(revision, rules))) return undefined;
    if (revision === '' || revision === 'HEAD') {
      const branch = this.#parts.defaultBranch ?? refs.head ?? refs.guess;
      const commit = branch && refs.commits.get(`refs/heads/${branch}`);
      return commit ? this.#openRef({ commit }) : undefined;
    }
    const match = matchRef(refs, revision, rules);
    if (match) return this.#openRef(match);
    if (isShortCommit(revision, rules)) {
      const commit = await this.objects.commit(revision);
      if (commit) return this.#open(commit);
      if (!(await this.objects.lacks(revision))) return undefined;
    }
    // No clone has refs such as those of pull requests.
    const isElsewhere = /^(?:refs\/(?!heads\/|tags\/)|(?:pull|merge-requests|changes)\/)/.test(revision);
    return !isElsewhere && (await this.#completeRefs()) ? missing(refs) : undefined;
  }

  /** Argo CD fetches every branch and tag, and then checks the abbreviation out. */
  async #resolveShort(prefix: string, remote: Remote, refs: Refs): Promise<Resolution> {
    const tip = [...refs.commits.values()].find((id) => id.startsWith(prefix));
    if (tip) return this.#openRef({ commit: tip });
    const local = await this.objects.commit(prefix);
    if (local) return this.#open(local);
    const history = await remote.fetchHistory();
    const commit = await this.objects.commit(prefix);
    if (commit) return this.#open(commit);
    if (history === 'fetched' && (await this.objects.lacks(prefix))) return missing(refs);
    return unverified(typeof history === 'string' ? badRevision(`"${prefix}" names no single known commit`) : history);
  }

  async #openRef({ commit: id, tag }: RefMatch): Promise<Resolution> {
    const commit = await this.commit(id);
    // The ref was listed a moment ago, so it has moved rather than gone.
    if (commit === 'absent') return unverified(badRevision(`${this.url} no longer has commit ${id}`));
    const resolution = await this.#open(commit);
    return tag && resolution.status === 'found' ? { ...resolution, tag } : resolution;
  }

  async #open(commit: Commit | UnverifiedReason): Promise<Resolution> {
    if (isUnverified(commit)) return unverified(commit);
    let root = await this.#folders.load(commit.tree);
    if (root === INCOMPLETE) {
      const fetched = await this.#fetch(commit.id);
      root = fetched !== 'absent' && isUnverified(fetched) ? fetched : await this.#folders.load(commit.tree);
    }
    if (isUnverified(root)) return unverified(root);
    const { kind, trees } = this.#parts;
    const tree = await CommitTree.open({ kind, commit: commit.id }, root, this.objects);
    return isUnverified(tree) ? unverified(tree) : { status: 'found', tree: cached(trees, commit.id, () => tree) };
  }
}
