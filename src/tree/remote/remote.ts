import { join } from 'node:path';
import { batched } from '../../common/async.ts';
import { cached, lazy } from '../../common/memo.ts';
import { isUnverified, type UnverifiedReason } from '../../common/unverified.ts';
import { readShallow } from '../git/clone.ts';
import type { Setting } from '../git/git.ts';
import type { Refs } from '../git/refs.ts';
import type { Address } from '../repo-url.ts';
import { type Advertisement, listRemote } from './advertisement.ts';
import type { OwnRemote } from './credentials.ts';
import { explainFetch, isStalled, isTransientFetch, whyObjectRefused } from './errors.ts';
import type { Network } from './network.ts';

/** `absent`: the server says that it has no such object. `withheld`: it serves only what its refs name. */
type Fetched = 'fetched' | 'absent' | 'withheld' | UnverifiedReason;

/** What `--unshallow` means to git. */
export const ALL_HISTORY = 2 ** 31 - 1;
/** Commits of one repository share most of their trees, so a fetch of many costs little more than a fetch of one. */
const COMMITS_PER_FETCH = 32;
const SHA256_DIGITS = 64;
const BLOBLESS = '--filter=blob:none';
const EVERY_REF = ['+refs/heads/*:refs/heads/*', '+refs/tags/*:refs/tags/*'];
const FETCH_CONFIG: readonly Setting[] = [
  ['fetch.unpackLimit', '1'],
  ['fetch.writeCommitGraph', 'false'],
  ['core.fsync', 'none'],
];

/** A repository on a server. What is fetched from it lands in `store`. */
export class Remote {
  /** Fetched commits whose parents were left behind. */
  readonly shallow = new Set<string>();
  readonly store = lazy(() => join(this.#network.git.repository().cwd, 'objects'));
  /** Every commit that a branch or a tag leads to, with its trees. */
  readonly fetchHistory = lazy(() => this.#fetchEverything([BLOBLESS]));
  readonly #fetchWhole = lazy(() => this.#fetchEverything([]));
  readonly #advertisement = lazy(async () => {
    const answer = await this.#list();
    if (!isUnverified(answer)) this.#answer = answer;
    return answer;
  });
  readonly #commits = new Map<string, Promise<Fetched>>();
  readonly #network: Network;
  readonly #address: Address;
  readonly #own: OwnRemote | undefined;
  #hasStalled = false;
  #answer: Advertisement | undefined;

  constructor(network: Network, address: Address, own?: OwnRemote) {
    this.#network = network;
    this.#address = address;
    this.#own = own;
  }

  /** Why it may not be contacted, if there is a reason. */
  get refusal(): UnverifiedReason | undefined {
    return this.#network.refusal(this.#address, this.#own !== undefined);
  }

  /** What it listed, if it has been asked and has answered. */
  get answer(): Advertisement | undefined {
    return this.#answer;
  }

  /** How it names objects, as far as its answer shows. */
  get hash(): string {
    const [id] = this.#answer?.refs.commits.values() ?? [];
    return id?.length === SHA256_DIGITS ? 'sha256' : 'sha1';
  }

  async refs(): Promise<Refs | UnverifiedReason> {
    const answer = await this.#advertisement();
    return isUnverified(answer) ? answer : answer.refs;
  }

  /** One commit with its trees. */
  fetchCommit(id: string): Promise<Fetched> {
    return cached(this.#commits, id, () => this.#fetchTogether(id));
  }

  /** These commits, and their ancestors down to `depth`. */
  async deepen(ids: readonly string[], depth: number): Promise<Fetched> {
    const fetched = await this.#fetch(ids, [`--depth=${depth}`, BLOBLESS]);
    return fetched === 'withheld' || fetched === 'absent' ? this.fetchHistory() : fetched;
  }

  async fetchBlobs(ids: readonly string[]): Promise<Fetched> {
    const fetched = await this.#fetch(ids, [BLOBLESS]);
    return fetched === 'withheld' ? this.#fetchWhole() : fetched;
  }

  async #list(): Promise<Advertisement | UnverifiedReason> {
    const { refusal } = this;
    if (refusal) return refusal;
    this.#network.progress(`Fetching ${this.#address.url}`);
    const call = this.#network.git.repository();
    const [first = this.#address, second] = this.#network.routes(this.#address);
    const answer = await listRemote(this.#network, { address: first, call, own: this.#own });
    if (!isUnverified(answer) || !second) return answer;
    const retry = await listRemote(this.#network, { address: second, call, own: this.#own });
    return isUnverified(retry) && retry.reason !== 'private-repository' ? answer : retry;
  }

  readonly #fetchTogether = batched(async (ids: string[]) => {
    const outcomes = new Map<string, Fetched>();
    const fetchGroup = async (group: string[]): Promise<void> => {
      if (group.length <= COMMITS_PER_FETCH) {
        const fetched = await this.#fetch(group, ['--depth=1', BLOBLESS]);
        // One refused commit fails the whole fetch, so the halves are tried apart.
        if (group.length === 1 || (fetched !== 'absent' && fetched !== 'withheld')) {
          for (const id of group) outcomes.set(id, fetched);
          return;
        }
      }
      const half = group.length >> 1;
      await Promise.all([fetchGroup(group.slice(0, half)), fetchGroup(group.slice(half))]);
    };
    await fetchGroup(ids);
    return (id) => outcomes.get(id) ?? 'withheld';
  });

  #fetchEverything(flags: readonly string[]): Promise<Fetched> {
    // With a depth, git does not take the commits that are already in the store for proof of their history.
    return this.#fetch(EVERY_REF, [`--depth=${ALL_HISTORY}`, ...flags]);
  }

  async #fetch(wanted: readonly string[], flags: readonly string[]): Promise<Fetched> {
    const answer = await this.#advertisement();
    if (isUnverified(answer)) return answer;
    // Each fetch has a repository of its own, as two shallow ones cannot run in one. They share the store.
    const { cwd, env } = this.#network.git.repository({}, this.hash);
    const result = await this.#network.run(['fetch', '--no-tags', '--no-recurse-submodules', '--stdin', ...flags], {
      address: answer.address,
      own: this.#own,
      anonymous: answer.anonymous,
      isTransient: isTransientFetch,
      call: {
        cwd,
        env: { ...env, GIT_OBJECT_DIRECTORY: this.store() },
        config: FETCH_CONFIG,
        input: `${wanted.join('\n')}\n`,
      },
      skip: () => this.#hasStalled,
    });
    const isEverything = wanted === EVERY_REF;
    const shallow = readShallow(join(cwd, 'shallow'));
    for (const id of shallow) this.shallow.add(id);
    // A server that is itself shallow cannot show all history.
    if (result.ok) return isEverything && shallow.length > 0 ? 'withheld' : 'fetched';
    // All history may simply be too much for the limit, which says nothing of smaller fetches.
    if (isStalled(result) && !isEverything) this.#hasStalled = true;
    return whyObjectRefused(result) ?? explainFetch(this.#address.url, result);
  }
}
