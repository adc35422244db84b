// The files of a directory app.

import type { Fault } from '../../common/fault.ts';
import type { TreeFile } from '../../common/file.ts';
import { isUnverified, type UnverifiedReason } from '../../common/unverified.ts';
import { compileGlob } from '../../golang/glob.ts';
import { whyUnreadable } from '../../tree/read.ts';
import type { Tree } from '../../tree/tree.ts';
import { unknownIn } from '../../yaml/edit.ts';
import { get, getString, isTrue, type Node } from '../../yaml/node.ts';
import { textOfFile } from '../../yaml/read.ts';
import type { Feature } from '../version.ts';
import { type ManifestFile, readManifestFile } from './manifest-file.ts';
import { selectFiles } from './selection.ts';

export interface SelectedJsonnet {
  /** Its path from the app's folder, which for a link is not the file's own. */
  readonly name: string;
  readonly file: TreeFile;
}

export interface DirectoryContents {
  readonly files: readonly ManifestFile[];
  readonly jsonnetFiles: readonly SelectedJsonnet[];
  /** Links that lead round in a circle. Each fails the app. */
  readonly loops: readonly Fault[];
  /** What is selected but was not read. */
  readonly unread: readonly UnverifiedReason[];
}

/** Reads the files that a directory app selects. `may`: whether this Argo CD may have a feature. */
export async function readDirectory(
  tree: Tree,
  folder: string,
  settings: Node | undefined,
  may: (feature: Feature) => boolean,
): Promise<DirectoryContents> {
  const unknown = ['recurse', 'include', 'exclude'].map((key) => unknownIn(get(settings, key))).find(Boolean);
  if (unknown) return { files: [], jsonnetFiles: [], loops: [], unread: [unknown.why] };

  const { files: selected, submodules, loops } = selectFiles(tree, folder, settings);
  const unread = submodules.map(
    (name): UnverifiedReason => ({ reason: 'submodule', message: `the files in the submodule ${name} are not read` }),
  );
  const files: ManifestFile[] = [];
  const jsonnetFiles: SelectedJsonnet[] = [];
  const reads = selected.map(async ({ name, path }) => ({ name, file: await tree.read(path) }));
  for (const { name, file } of await Promise.all(reads)) {
    if (isUnverified(file)) unread.push(file);
    else if (textOfFile(file).text.includes(SKIP_MARKER) && may('skipFileRendering')) continue;
    else if (file.path.endsWith('.jsonnet') && !whyUnreadable(file)) jsonnetFiles.push({ name, file });
    else files.push(readManifestFile(file));
  }
  return { files, jsonnetFiles, loops: loops.map((path) => loopAt(tree, path)), unread };
}

function loopAt({ links, origin }: Tree, path: string): Fault {
  const target = links.get(path) ?? '';
  return {
    kind: 'invalid',
    at: { file: { path, origin, text: target }, start: 0, end: target.length },
    message: `a directory app follows this link to "${target}", which is a loop of links`,
    help: 'Remove it; directory.exclude does not help. Argo CD would report: failed to evaluate symlink',
  };
}

const SKIP_MARKER = '+argocd:skip-file-rendering';

/** Whether a file lies below a directory app's folder, and `exclude` or its own marker keeps it out. */
export function isExcluded(file: TreeFile, folder: string, settings: Node | undefined): boolean {
  const relative = folder ? file.path.slice(folder.length + 1) : file.path;
  if (relative.includes('/') && !isTrue(settings, 'recurse')) return false;
  const exclude = getString(settings, 'exclude');
  return textOfFile(file).text.includes(SKIP_MARKER) || (exclude !== '' && compileGlob(exclude, 'gobwas')(relative));
}
