import { LIMITS } from '../../common/limits.ts';
import { isUnverified, type UnverifiedReason } from '../../common/unverified.ts';
import { kindOfMode, type TreeEntry } from '../listing/entry.ts';
import type { Objects } from './objects.ts';

export interface FolderEntry extends TreeEntry {
  readonly id: string;
  folder?: CommitFolder;
}

/** One tree object, shared by every commit that has it. */
export interface CommitFolder {
  readonly entries: ReadonlyMap<string, FolderEntry>;
  /** The number of paths below it, and how many of them are links. */
  readonly size: number;
  readonly links: number;
}

export const INCOMPLETE: UnverifiedReason = {
  reason: 'revision',
  message: "the commit's folders are not in the local clone",
};
/** A few tree objects that name each other can stand for billions of paths. */
const MAX_PATHS = 2_000_000;
const TOO_MANY: UnverifiedReason = { reason: 'limit', message: `the commit is over the limit of ${MAX_PATHS} paths` };
const TOO_DEEP: UnverifiedReason = {
  reason: 'limit',
  message: `folders nest beyond the limit of ${LIMITS.nesting} levels`,
};

/** Each entry is `MODE NAME\0` and a binary id. */
function parseTree(content: Buffer, idBytes: number): Map<string, FolderEntry> {
  const entries = new Map<string, FolderEntry>();
  for (let offset = 0; offset < content.length; ) {
    const space = content.indexOf(0x20, offset);
    const end = content.indexOf(0, offset);
    if (space < 0 || end < space) break;
    const name = content.toString('utf8', space + 1, end);
    const kind = kindOfMode(content.toString('latin1', offset, space));
    offset = end + 1 + idBytes;
    // Git would not check these out, and a path made from one could leave the tree.
    if (/^\.{0,2}$|\//.test(name)) continue;
    entries.set(name, { kind, id: content.toString('hex', end + 1, offset), folder: undefined });
  }
  return entries;
}

/** Reads each tree object once, a level at a time, so that many commits cost only what differs between them. */
export class Folders {
  readonly #objects: Objects;
  readonly #loading = new Map<string, Promise<CommitFolder | UnverifiedReason>>();
  readonly #loaded = new Map<string, CommitFolder>();

  constructor(objects: Objects) {
    this.#objects = objects;
  }

  async load(id: string, depth = 0): Promise<CommitFolder | UnverifiedReason> {
    if (depth > LIMITS.nesting) return TOO_DEEP;
    const loading = this.#loading.get(id) ?? this.#read(id, depth);
    this.#loading.set(id, loading);
    const folder = await loading;
    // A fetch may yet bring it.
    if (folder === INCOMPLETE) this.#loading.delete(id);
    return folder;
  }

  async #read(id: string, depth: number): Promise<CommitFolder | UnverifiedReason> {
    const object = await this.#objects.object(id);
    if (!object) return INCOMPLETE;
    const entries = parseTree(object.content, id.length / 2);
    const unread = [...entries.values()].filter((entry) => entry.kind === 'directory' && !this.#loaded.has(entry.id));
    const why = (await Promise.all(unread.map((entry) => this.load(entry.id, depth + 1)))).find(isUnverified);
    if (why) return why;

    let size = entries.size;
    let links = 0;
    for (const [name, entry] of entries) {
      if (entry.kind === 'symlink') links++;
      if (entry.kind !== 'directory') continue;
      entry.folder = this.#loaded.get(entry.id);
      // A checkout has no empty folders.
      if (!entry.folder?.entries.size) entries.delete(name);
      size += entry.folder?.size ?? 0;
      links += entry.folder?.links ?? 0;
    }
    if (size > MAX_PATHS) return TOO_MANY;
    const folder = { entries, size, links };
    this.#loaded.set(id, folder);
    return folder;
  }
}
