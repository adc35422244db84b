// A tar archive as a tree. It is read in memory, so nothing in it can reach the disk.

import { gunzipSync } from 'node:zlib';
import { Parser } from 'tar/parse';
import type { Origin } from '../../common/file.ts';
import { LIMITS, MEGABYTE } from '../../common/limits.ts';
import type { UnverifiedReason } from '../../common/unverified.ts';
import type { TreeEntry } from '../listing/entry.ts';
import { ListedTree } from '../listing/listed-tree.ts';
import { foldersAbove, joinPath } from '../paths.ts';
import type { Tree } from '../tree.ts';

export interface ArchiveEntry {
  readonly path: string;
  /** The tar library's name for it, such as `File` or `SymbolicLink`. */
  readonly type: string;
  readonly target: string;
  readonly bytes: Buffer;
}

const BROKEN: UnverifiedReason = { reason: 'unreadable', message: 'the download is not a sound tar archive' };
const ESCAPES: UnverifiedReason = { reason: 'unreadable', message: 'the archive holds a path outside its own root' };
const TOO_LARGE: UnverifiedReason = {
  reason: 'limit',
  message: `the archive unpacks to more than ${LIMITS.chartMegabytes} MB or ${LIMITS.archiveEntries} files`,
};

const isGzip = (bytes: Buffer): boolean => bytes.toString('hex', 0, 2) === '1f8b';
const isZstd = (bytes: Buffer): boolean => bytes.toString('hex', 0, 4) === '28b52ffd';

export function unpack(archive: Buffer): ArchiveEntry[] | UnverifiedReason {
  const entries: (Omit<ArchiveEntry, 'bytes'> & { chunks: Buffer[] })[] = [];
  let isSound = true;
  const parser = new Parser({
    strict: true,
    onReadEntry(entry) {
      const chunks: Buffer[] = [];
      entries.push({ path: entry.path, type: entry.type, target: entry.linkpath ?? '', chunks });
      entry.on('data', (chunk) => chunks.push(chunk));
    },
  });
  parser.on('error', () => {
    isSound = false;
  });
  try {
    const tar = isGzip(archive) ? gunzipSync(archive, { maxOutputLength: LIMITS.chartMegabytes * MEGABYTE }) : archive;
    // The parser would unpack these by itself, with no limit.
    if (isGzip(tar) || isZstd(tar)) return BROKEN;
    parser.end(tar);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE' ? TOO_LARGE : BROKEN;
  }
  if (!isSound) return BROKEN;
  if (entries.length > LIMITS.archiveEntries) return TOO_LARGE;
  return entries.map(({ chunks, ...entry }) => ({ ...entry, bytes: Buffer.concat(chunks) }));
}

/** A chart's files lie in one folder, which becomes the root. */
export function treeOf(entries: readonly ArchiveEntry[], origin: Origin, isChart: boolean): Tree | UnverifiedReason {
  const pathOf = (written: string): string | undefined => {
    const parts = written.split(/[/\\]/).filter((part) => part !== '' && part !== '.');
    const leaves = /^([/\\]|[a-z]:)/i.test(written) || parts.includes('..') || parts.length > LIMITS.nesting;
    return leaves ? undefined : joinPath('', parts.slice(isChart ? 1 : 0).join('/'));
  };
  const files = new Map<string, Buffer>();
  const links = new Map<string, string>();
  for (const { path: written, type, target, bytes } of entries) {
    const path = pathOf(written);
    if (path === undefined) return ESCAPES;
    if (path === '') continue;
    // A symbolic link is followed only within the tree.
    if (type === 'SymbolicLink') links.set(path, target);
    else if (type.endsWith('File')) files.set(path, bytes);
    else if (type === 'Link') {
      const linked = files.get(pathOf(target) ?? '');
      if (linked) files.set(path, linked);
    }
  }
  const listed = new Map<string, TreeEntry>([
    ...[...files.keys()].map((path) => [path, { kind: 'file' }] as const),
    ...[...links.keys()].map((path) => [path, { kind: 'symlink' }] as const),
  ]);
  const liesBelowFile = (path: string): boolean => foldersAbove(path).some((folder) => listed.has(folder));
  if ([...listed.keys()].some(liesBelowFile)) return BROKEN;
  return new ListedTree(origin, { entries: listed, links }, async (path) => ({
    path,
    origin,
    bytes: files.get(path) as Buffer,
  }));
}
