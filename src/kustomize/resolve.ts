// Where one entry leads: inline text, a file, a folder, or another repository.

import { isUnverified, type UnverifiedReason } from '../common/unverified.ts';
import { isWithin, joinPath } from '../tree/paths.ts';
import { whyUnreadable } from '../tree/read.ts';
import type { ChartSource, Downloaded } from '../tree/registry/pull.ts';
import type { Tree } from '../tree/tree.ts';
import type { Resolution } from '../tree/workspace-types.ts';
import { hasPlaceholder, unfilledPlaceholder } from '../yaml/placeholder.ts';
import { parseEmbedded } from '../yaml/read.ts';
import { kustomizationFilesIn } from './file.ts';
import type { Absence, Entry, Reference, Target } from './kustomization.ts';
import { readObjects } from './objects.ts';
import { KSOPS_FILES } from './references.ts';
import { misreadAsGit, misreadAsLocal } from './remote-misreading.ts';
import { isCertainlyFileUrl, looksLikeFileUrl } from './remote-spelling.ts';
import { type GitBase, isHttpUrl, type KustomizeMajor, parseGitBase } from './remote-url.ts';

/** The world outside one tree. */
export interface Remotes extends ChartSource {
  download(url: string): Promise<Downloaded>;
  kustomizeMajor(): KustomizeMajor;
  clone(url: string, ref: string): Promise<Resolution>;
  /** Follows a path into any submodules on its way. */
  enter(tree: Tree, path: string): Promise<{ tree: Tree; path: string } | UnverifiedReason>;
}

/** The folder that a kustomization's paths start from. */
export interface LoaderRoot {
  readonly tree: Tree;
  readonly directory: string;
  readonly remotes: Remotes;
  /** The target for a folder that has a kustomization. */
  folderAt(tree: Tree, directory: string): Target;
}

const unverified = (why: UnverifiedReason): Target => ({ kind: 'unverified', why });
const takesFolder = ({ role }: Reference): boolean => role !== 'patch' && role !== 'data';

/** Spelt out, since a spread that adds a key gives each object a shape of its own in V8, which slows every reader. */
const entryOf = ({ field, role, node, path }: Reference, target: Target, remote?: GitBase): Entry => ({
  field,
  role,
  node,
  path,
  target,
  remote,
});

export async function resolveEntry(root: LoaderRoot, reference: Reference): Promise<Entry> {
  const { path } = reference;
  const { tree, directory } = root;
  if (reference.mayBeInline && /\n|^\s*\{/.test(path)) {
    const yaml = parseEmbedded(reference.node);
    const { objects, problem, invalid } = readObjects(yaml);
    // Text that is not quite an object is a file name to kustomize, and fails as one. We name the real cause.
    if (objects.length > 0 || problem || invalid || !/\{/.test(path))
      return entryOf(reference, { kind: 'inline', yaml });
  }
  const joined = joinPath(directory, path);
  const found = path.startsWith('/') ? undefined : tree.lookup(joined).kind;
  if (found !== 'file' && /[:@]|github\.com|_git\//i.test(path)) {
    const remote = await resolveRemote(root, reference);
    if (remote) return remote;
  }
  if (found === undefined || found === 'missing') {
    if (hasPlaceholder(path)) return entryOf(reference, unverified(unfilledPlaceholder(path)));
    // Asking for the version can cost a second pass, so a plain file name does not.
    const misreading =
      takesFolder(reference) && /:|\.\w+\//.test(path)
        ? misreadAsLocal(path, root.remotes.kustomizeMajor())
        : undefined;
    if (misreading) return entryOf(reference, { kind: 'misread', misreading });
  }
  if (found === undefined) return entryOf(reference, { kind: 'missing', why: 'absolute', tree, path });
  return entryOf(reference, await resolvePath(root, reference, tree, joined));
}

async function resolvePath(
  root: LoaderRoot,
  reference: Reference,
  start: Tree,
  joined: string,
  isClone = false,
): Promise<Target> {
  const here = start.lookup(joined);
  const entered = here.kind === 'submodule' ? await root.remotes.enter(start, joined) : { tree: start, path: joined };
  if (isUnverified(entered)) return unverified(entered);
  const { tree, path } = entered;
  const found = here.kind === 'submodule' ? tree.lookup(path) : here;
  const missing = (why: Absence): Target => ({ kind: 'missing', why, tree, path });
  if (found.kind === 'file') {
    if (isClone || reference.role === 'component') return missing('is-file');
    const file = await tree.read(found.path);
    if (isUnverified(file)) return unverified(file);
    const isForPlugin = reference.field === KSOPS_FILES;
    // A generator only copies a file's bytes, whatever they are.
    const unreadable = reference.field === 'files' || isForPlugin ? undefined : whyUnreadable(file);
    if (unreadable) return unverified(unreadable);
    const isOutsideRoot = !isForPlugin && !isWithin(tree === start ? found.path : joined, root.directory);
    return { kind: 'file', file, isOutsideRoot };
  }
  if (found.kind === 'outside' && tree.origin.kind === 'foreign' && !isClone) {
    return unverified({
      reason: 'submodule',
      message: 'the path leaves a repository that may be a submodule of another',
    });
  }
  if (found.kind !== 'directory')
    return missing(found.kind === 'outside' || found.kind === 'loop' ? found.kind : 'absent');
  if (!takesFolder(reference)) return missing('is-directory');
  if (!isClone && tree === start && isWithin(root.directory, found.path)) return missing('contains-root');
  if (kustomizationFilesIn(tree, found.path).length === 0) return missing('no-kustomization');
  return root.folderAt(tree, found.path);
}

async function resolveRemote(root: LoaderRoot, reference: Reference): Promise<Entry | undefined> {
  const { path } = reference;
  const major = root.remotes.kustomizeMajor();
  const remote = takesFolder(reference) ? parseGitBase(path, major) : undefined;
  if (!remote && !isHttpUrl(path)) return undefined;
  if (hasPlaceholder(path)) return entryOf(reference, unverified(unfilledPlaceholder(path)));
  if (reference.role !== 'component' && looksLikeFileUrl(path, remote))
    return entryOf(reference, await resolveUrl(root, path, remote));
  if (!remote) return undefined;
  const misreading = misreadAsGit(path, remote, major);
  const misread = misreading && entryOf(reference, { kind: 'misread', misreading });
  if (misreading?.certainty === 'certain') return misread;
  const target = await resolveClone(root, reference, remote);
  const isProven = target.kind === 'ref-missing' || target.kind === 'missing';
  const stands = isProven || (misreading?.certainty === 'likely' && target.kind !== 'directory');
  return misread && stands ? misread : entryOf(reference, target, remote);
}

async function resolveUrl(root: LoaderRoot, url: string, asBase: GitBase | undefined): Promise<Target> {
  // Kustomize clones what it cannot download, so an answer proves nothing about a URL that may be a repository's.
  if (asBase && !isCertainlyFileUrl(url))
    return unverified({ reason: 'remote-file', message: `${url} is not downloaded, since it may be a repository` });
  const downloaded = await root.remotes.download(url);
  if (downloaded.status === 'unverified') return unverified(downloaded.why);
  return downloaded.status === 'found'
    ? { kind: 'file', file: downloaded.file, isOutsideRoot: false }
    : { kind: 'url-missing' };
}

async function resolveClone(root: LoaderRoot, reference: Reference, remote: GitBase): Promise<Target> {
  const resolution = await root.remotes.clone(remote.cloneUrl, remote.ref);
  if (resolution.status === 'unverified') return unverified(resolution.why);
  if (resolution.status === 'missing') return { kind: 'ref-missing', refs: resolution.refs };
  const { tree } = resolution;
  const found = tree.lookup(remote.path);
  if (found.kind === 'submodule' && !remote.submodules) {
    // A folder that may not be read looks like a submodule too, until it is entered.
    const entered = await root.remotes.enter(tree, found.path);
    if (isUnverified(entered)) return unverified(entered);
    return { kind: 'missing', why: found.rest === '' ? 'no-kustomization' : 'absent', tree, path: remote.path };
  }
  return resolvePath(root, reference, tree, remote.path, true);
}
