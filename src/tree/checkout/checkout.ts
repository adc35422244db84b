import type { Origin } from '../../common/file.ts';
import { lazy } from '../../common/memo.ts';
import { isUnverified, type UnverifiedReason } from '../../common/unverified.ts';
import type { GitConfig } from '../git/config.ts';
import type { Objects } from '../git/objects.ts';
import { MAX_LINK_BYTES } from '../listing/entry.ts';
import { ListedTree } from '../listing/listed-tree.ts';
import type { Disk } from './disk.ts';
import type { WorkEntry, WorkListing } from './list-files.ts';

const PLACE: Origin = { kind: 'checkout' };

/** The work tree. What a sparse checkout leaves off the disk comes from `objects`. */
export async function openCheckout(
  { entries, unlisted }: WorkListing,
  disk: Disk,
  objects: Objects,
  config: GitConfig,
): Promise<ListedTree> {
  const likelyNext = lazy(() =>
    [...entries].flatMap(([path, { sparse, id }]) => (sparse && id && /\.ya?ml$|Kustomization$/.test(path) ? id : [])),
  );
  const contentOf = (
    path: string,
    { sparse, id }: WorkEntry,
  ): Buffer | UnverifiedReason | Promise<Buffer | UnverifiedReason> =>
    sparse && id && !disk.stat(path) ? objects.blob(id, likelyNext) : disk.read(path);

  const links = new Map<string, string>();
  const linksAreFiles = config.values('core.symlinks').at(-1) === 'false';
  const readLink = async (path: string, entry: WorkEntry) => {
    const stats = disk.stat(path);
    if (stats?.isSymbolicLink()) return void links.set(path, disk.target(path));
    const target = stats && !linksAreFiles ? undefined : await contentOf(path, entry);
    if (!target) entries.set(path, { ...entry, kind: 'file' });
    else if (isUnverified(target)) {
      const why = { ...target, message: `the link "${path}" could not be read: ${target.message}` };
      entries.set(path, { ...entry, kind: 'submodule', why });
    } else links.set(path, target.toString('utf8', 0, MAX_LINK_BYTES));
  };
  const pending: Promise<void>[] = [];
  for (const [path, entry] of entries) if (entry.kind === 'symlink') pending.push(readLink(path, entry));
  await Promise.all(pending);

  return new ListedTree(PLACE, { entries, links, unlisted }, (path, entry) => {
    const asFile = (bytes: Buffer | UnverifiedReason) => (isUnverified(bytes) ? bytes : { path, origin: PLACE, bytes });
    const content = contentOf(path, entry);
    return content instanceof Promise ? content.then(asFile) : Promise.resolve(asFile(content));
  });
}
