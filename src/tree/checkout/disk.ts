import {
  accessSync,
  closeSync,
  constants,
  fstatSync,
  lstatSync,
  openSync,
  readlinkSync,
  readSync,
  type Stats,
} from 'node:fs';
import { sep } from 'node:path';
import { cached } from '../../common/memo.ts';
import type { UnverifiedReason } from '../../common/unverified.ts';
import { MAX_FILE_BYTES, NOT_A_FILE, TOO_LARGE } from '../listing/entry.ts';
import { dirName } from '../paths.ts';

/** Follows no link, and does not wait on a named pipe. */
const FLAGS = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;

function readAll(descriptor: number): Buffer | UnverifiedReason {
  const stats = fstatSync(descriptor);
  if (!stats.isFile()) return NOT_A_FILE;
  if (stats.size > MAX_FILE_BYTES) return TOO_LARGE;
  const bytes = Buffer.allocUnsafe(stats.size);
  for (let filled = 0; filled < bytes.length; ) {
    const count = readSync(descriptor, bytes, filled, bytes.length - filled, filled);
    if (count === 0) return bytes.subarray(0, filled);
    filled += count;
  }
  return bytes;
}

const codeOf = (error: unknown): string => (error as NodeJS.ErrnoException).code ?? 'unknown cause';
const unreadable = (what: string, code: string): UnverifiedReason => ({
  reason: 'unreadable',
  message: `${what} could not be read (${code})`,
});

/** The codes by which the system says that nothing is at a path. Any other leaves it open. */
const ABSENT = ['ENOENT', 'ENOTDIR', 'ENAMETOOLONG', 'ELOOP'];

/** The files below one folder. Git's listing may be stale, so no link on the way to a file is followed. */
export class Disk {
  readonly root: string;
  readonly #realFolders = new Map<string, boolean>([['', true]]);

  constructor(root: string) {
    this.root = root;
  }

  stat(path: string): Stats | undefined {
    if (!this.#isRealFolder(dirName(path))) return undefined;
    try {
      return lstatSync(this.root + sep + path, { throwIfNoEntry: false });
    } catch {
      return undefined;
    }
  }

  /** The code of the error that keeps `stat` from telling whether anything is at a path, if there is one. */
  obstacle(path: string): string | undefined {
    const folder = dirName(path);
    if (!this.#isRealFolder(folder)) return this.obstacle(folder);
    try {
      lstatSync(this.root + sep + path, { throwIfNoEntry: false });
      return undefined;
    } catch (error) {
      return ABSENT.includes(codeOf(error)) ? undefined : codeOf(error);
    }
  }

  /** Why the names in a folder cannot be listed, if they cannot. */
  whyUnlisted(folder: string): UnverifiedReason | undefined {
    try {
      accessSync(this.root + sep + folder, constants.R_OK);
      return undefined;
    } catch (error) {
      return unreadable(`the folder "${folder || '.'}"`, codeOf(error));
    }
  }

  /** The target of a path that `stat` found to be a link. */
  target(path: string): string {
    return readlinkSync(this.root + sep + path).replaceAll(sep, '/');
  }

  read(path: string): Buffer | UnverifiedReason {
    if (!this.#isRealFolder(dirName(path))) {
      const code = this.obstacle(path);
      return code ? unreadable('the file', code) : NOT_A_FILE;
    }
    let descriptor: number | undefined;
    try {
      if (constants.O_NOFOLLOW === undefined && this.stat(path)?.isSymbolicLink()) return NOT_A_FILE;
      descriptor = openSync(this.root + sep + path, FLAGS);
      return readAll(descriptor);
    } catch (error) {
      return codeOf(error) === 'ELOOP' ? NOT_A_FILE : unreadable('the file', codeOf(error));
    } finally {
      if (descriptor !== undefined) closeSync(descriptor);
    }
  }

  #isRealFolder(path: string): boolean {
    return cached(this.#realFolders, path, () => this.stat(path)?.isDirectory() ?? false);
  }
}
