import { batched } from '../../common/async.ts';
import { unique } from '../../common/collections.ts';
import { cached, lazy } from '../../common/memo.ts';
import type { UnverifiedReason } from '../../common/unverified.ts';
import type { Location } from '../checkout/root.ts';
import { MAX_FILE_BYTES, TOO_LARGE } from '../listing/entry.ts';
import type { Remote } from '../remote/remote.ts';
import { readShallow } from './clone.ts';
import { type Git, type GitCall, type GitResult, lines } from './git.ts';

export interface Commit {
  readonly id: string;
  readonly tree: string;
  /** As recorded, whether or not a shallow clone has them. */
  readonly parents: readonly string[];
}

/** The blobs that are likely to be read next, should a fetch be needed anyway. */
type Prefetch = () => readonly string[];

interface GitObject {
  readonly id: string;
  readonly content: Buffer;
}

const NOT_HERE: UnverifiedReason = { reason: 'unreadable', message: 'the content is not in the local clone' };

/** `cat-file --batch` answers each name in turn, with `ID TYPE SIZE` and the content, or with `NAME missing`. */
function parseBatch(names: readonly string[], output: Buffer): Map<string, GitObject> {
  const objects = new Map<string, GitObject>();
  let offset = 0;
  for (const name of names) {
    const end = output.indexOf(0x0a, offset);
    if (end < 0) break;
    const [id = '', , size] = output.toString('latin1', offset, end).split(' ');
    offset = end + 1;
    if (size === undefined) continue;
    const content = output.subarray(offset, offset + Number(size));
    if (content.length === Number(size)) objects.set(name, { id, content });
    offset += Number(size) + 1;
  }
  return objects;
}

/**
 * The objects of one repository: those of its local clones, and those fetched. They are read through a scratch
 * repository that borrows them, so a clone's configuration plays no part and a partial clone fetches nothing.
 */
export class Objects {
  readonly #git: Git;
  readonly #clones: readonly Location[];
  readonly #remote: Remote | undefined;
  readonly #reader = lazy(() => this.#borrow());
  readonly #blobs = new Map<string, Promise<Buffer | UnverifiedReason>>();
  readonly #offered = new Set<Prefetch>();

  constructor(git: Git, clones: readonly Location[], remote?: Remote) {
    this.#git = git;
    this.#clones = clones;
    this.#remote = remote;
  }

  run(args: readonly string[], input?: string): Promise<GitResult> {
    return this.#git.run(args, { ...this.#reader(), input });
  }

  /** An object that is at hand. Names must be ours or checked: an id, perhaps with a `^{TYPE}`. */
  readonly object = batched(async (asked: string[]) => {
    const names = unique(asked);
    const { stdout } = await this.run(['cat-file', '--batch', '--buffer'], `${names.join('\n')}\n`);
    const objects = parseBatch(names, stdout);
    return (name) => objects.get(name);
  });

  /** The commit that is at hand for an id, full or abbreviated, of a commit or a tag. */
  async commit(id: string): Promise<Commit | undefined> {
    const object = await this.object(`${id}^{commit}`);
    if (!object) return undefined;
    const header = object.content.toString('latin1').split('\n\n', 1)[0] ?? '';
    const [tree, ...parents] = header.match(/(?<=^(?:tree|parent) )[0-9a-f]+$/gm) ?? [];
    return tree ? { id: object.id, tree, parents } : undefined;
  }

  /** True only when git says so: not when the id is ambiguous, or when git fails. */
  async lacks(id: string): Promise<boolean> {
    return lines(await this.run(['cat-file', '--batch-check'], `${id}\n`))[0] === `${id} missing`;
  }

  /** Fetched if need be, together with every other blob that is asked for meanwhile. */
  blob(id: string, ...prefetches: Prefetch[]): Promise<Buffer | UnverifiedReason> {
    return cached(this.#blobs, id, () => this.#readTogether({ id, prefetches }));
  }

  /** A repository for walking history, and the commits whose parents it lacks. */
  async graph(): Promise<{ call: GitCall; ends: ReadonlySet<string> }> {
    const listed = [...this.#clones.flatMap(({ shallow }) => readShallow(shallow)), ...(this.#remote?.shallow ?? [])];
    const ends = new Set(listed);
    // A commit that is shallow in one clone or fetch may have its parents in another.
    await Promise.all(
      [...ends].map(async (id) => {
        const parents = await Promise.all(
          ((await this.commit(id))?.parents ?? []).map((parent) => this.commit(parent)),
        );
        if (parents.every(Boolean)) ends.delete(id);
      }),
    );
    return { call: this.#borrow({ shallow: [...ends].map((id) => `${id}\n`).join('') }), ends };
  }

  #borrow(files: Record<string, string> = {}): GitCall {
    const stores = [...this.#clones.map(({ objects }) => objects), ...(this.#remote ? [this.#remote.store()] : [])];
    const hash = this.#clones[0]?.hash ?? this.#remote?.hash;
    return this.#git.repository({ ...files, 'objects/info/alternates': `${stores.join('\n')}\n` }, hash);
  }

  /** The size of each of these that is at hand. */
  async #sizes(ids: readonly string[]): Promise<Map<string, number>> {
    const sizes = new Map<string, number>();
    if (ids.length === 0) return sizes;
    for (const line of lines(await this.run(['cat-file', '--batch-check', '--buffer'], `${ids.join('\n')}\n`))) {
      const [id = '', , size] = line.split(' ');
      if (size !== undefined) sizes.set(id, Number(size));
    }
    return sizes;
  }

  /** Returns why a blob may still be missing afterwards. */
  async #fetchBlobs(ids: readonly string[], prefetches: readonly Prefetch[]): Promise<UnverifiedReason> {
    const remote = this.#remote;
    if (!remote || remote.refusal) return remote?.refusal ?? NOT_HERE;
    const fresh = unique(prefetches).filter((list) => !this.#offered.has(list));
    for (const list of fresh) this.#offered.add(list);
    const extra = unique(fresh.flatMap((list) => list()));
    const atHand = await this.#sizes(extra);
    const fetched = await remote.fetchBlobs(unique([...ids, ...extra.filter((id) => !atHand.has(id))]));
    return typeof fetched === 'string' ? NOT_HERE : fetched;
  }

  readonly #readTogether = batched(async (wanted: { id: string; prefetches: Prefetch[] }[]) => {
    const ids = wanted.map(({ id }) => id);
    let sizes = await this.#sizes(ids);
    let why = NOT_HERE;
    const lacking = wanted.filter(({ id }) => !sizes.has(id));
    if (lacking.length > 0) {
      why = await this.#fetchBlobs(
        lacking.map(({ id }) => id),
        lacking.flatMap(({ prefetches }) => prefetches),
      );
      if (this.#remote && !this.#remote.refusal) sizes = await this.#sizes(ids);
    }
    const contents = new Map<string, Buffer | UnverifiedReason>();
    await Promise.all(
      [...sizes].map(async ([id, size]) => {
        contents.set(id, size > MAX_FILE_BYTES ? TOO_LARGE : ((await this.object(id))?.content ?? NOT_HERE));
      }),
    );
    return ({ id }) => contents.get(id) ?? why;
  });
}
