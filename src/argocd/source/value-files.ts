// Where each of a Helm source's value files and file parameters is looked up.

import { unique } from '../../common/collections.ts';
import { type TreeFile, textOf } from '../../common/file.ts';
import type { UnverifiedReason } from '../../common/unverified.ts';
import { unquote } from '../../common/words.ts';
import { urlScheme } from '../../golang/git-url.ts';
import { compileGlob, mayReachFolder } from '../../golang/glob.ts';
import { baseName, dirName, foldersAbove, isWithin, joinPath, relativePath } from '../../tree/paths.ts';
import { contentsBelow, PAST_SEARCH_LIMIT, readFileAt, type SkippedFolder } from '../../tree/read.ts';
import type { Downloaded } from '../../tree/registry/pull.ts';
import type { Tree } from '../../tree/tree.ts';
import { getRaw, newText, withText } from '../../yaml/edit.ts';
import { get, getItems, getString, isText, isTrue, type Node } from '../../yaml/node.ts';
import { hasPlaceholder, unfilledPlaceholder } from '../../yaml/placeholder.ts';
import type { Source } from '../application.ts';
import type { Declaration } from '../declaration.ts';
import type { Feature } from '../version.ts';
import { isInRegistry, isPulledByHelm } from './registry.ts';
import { rendersNothing } from './spec.ts';

/** A source whose tree, folder and tool are known, before any of its files is read. */
export interface LocatedSource extends Omit<Source, 'app' | 'valueFiles' | 'contents'> {
  readonly app: Declaration;
}

export type ValueFileOutcome =
  | { readonly kind: 'found'; readonly tree: Tree; readonly paths: readonly string[] }
  | {
      readonly kind: 'absent' | 'outside' | 'directory' | 'no-match';
      readonly tree: Tree;
      readonly path: string;
      readonly from: string;
    }
  /** The loader adds `downloaded`, for the schemes that Helm itself gets. */
  | { readonly kind: 'url'; readonly scheme: string; readonly url: string; readonly downloaded?: Downloaded }
  | { readonly kind: 'unknown-ref'; readonly name: string }
  /** Inside a chart that is not downloaded. */
  | { readonly kind: 'in-registry'; readonly path: string }
  /** It leaves such a chart. */
  | { readonly kind: 'outside-chart' }
  /** Its repository or folder was not found, which is said there. */
  | { readonly kind: 'blocked' }
  | { readonly kind: 'unverified'; readonly why: UnverifiedReason };

export interface ValueFile {
  readonly node: Node;
  /** The name of a file parameter. Undefined for a value file. */
  readonly parameter?: string;
  /** The source that `$name/` refers to. */
  readonly ref?: LocatedSource;
  readonly outcome: ValueFileOutcome;
  /** Where a set's parameter gives its name: the files that it may be, each of which must parse. */
  readonly candidates?: ValueFile | undefined;
}

/** Replaces Argo CD's build variables. Undefined if one that is used is not known. */
export function substitute(text: string, source: LocatedSource, appName = source.app.name): string | undefined {
  if (!text.includes('$')) return text;
  const { app } = source;
  const variables: Record<string, Node | undefined> = {
    NAME: appName,
    NAMESPACE: get(app.spec, 'destination', 'namespace'),
    PROJECT_NAME: get(app.spec, 'project'),
    SOURCE_PATH: source.path,
    SOURCE_REPO_URL: source.repoURL,
    SOURCE_TARGET_REVISION: source.targetRevision,
  };
  let isKnown = true;
  const result = text.replace(/\$(?:\{(\w+)\}|(\w+)|\$)/g, (whole, braced?: string, bare?: string) => {
    const name = braced ?? bare ?? '';
    const node = name.startsWith('ARGOCD_APP_') ? variables[name.slice('ARGOCD_APP_'.length)] : undefined;
    // Any other capital or braced name may be another tool's placeholder. To Argo CD it is empty.
    const mayBePlaceholder = /^[A-Z]/.test(name) || braced !== undefined;
    if (node ? !isText(node) || node.assumption : mayBePlaceholder) isKnown = false;
    return whole === '$$' ? '$' : getRaw(node);
  });
  return isKnown ? result : undefined;
}

export const looksLikeGlob = (text: string): boolean => /[*?[]/.test(text);

export function valueFilesOf(
  source: LocatedSource,
  siblings: readonly LocatedSource[],
  may: (feature: Feature) => boolean,
): ValueFile[] {
  const helm = get(source.tooling.settings, 'helm');
  if (!helm || rendersNothing(source)) return [];
  const list = get(helm, 'valueFiles');
  const values = (list?.kind === 'unknown' ? [list] : getItems(list)).flatMap((node): ValueFile[] => {
    const entry = entryOf(node, source, siblings, () => may('valueFileGlobs'));
    if (!entry) return [];
    const { outcome } = entry;
    const isMissing = outcome.kind === 'absent' || outcome.kind === 'no-match';
    const isForgiven = isMissing && isTrue(helm, 'ignoreMissingValueFiles') && may('ignoreMissingValueFiles');
    return [isForgiven ? { ...entry, outcome: { kind: 'found', tree: outcome.tree, paths: [] } } : entry];
  });
  const parameters = getItems(helm, 'fileParameters').flatMap((item): ValueFile[] => {
    const entry = entryOf(get(item, 'path'), source, siblings, () => false);
    return entry ? [{ ...entry, parameter: getString(item, 'name') }] : [];
  });
  return [...values, ...parameters];
}

/** Under `sources`, all that stands between a leading `$` and the first slash, unless another tool will replace it. */
function refNameIn(text: string): string | undefined {
  const name = /^\$([^/]*)/.exec(text)?.[1];
  if (name === undefined || /^\{ARGOCD_APP_\w+\}/.test(name)) return name;
  return /^[{(]/.test(name) || hasPlaceholder(name) ? undefined : name;
}

function entryOf(
  node: Node | undefined,
  source: LocatedSource,
  siblings: readonly LocatedSource[],
  takesGlobs: () => boolean,
): ValueFile | undefined {
  if (node?.kind === 'unknown') {
    // With a parameter for a folder, it could be any file at all.
    const pattern = unquote(textOf(node)).replace(/\{\{[^}]*\}\}/g, '*');
    const isInOneFolder = /^[^*\s]*\/[^/\s]*\*[^/\s]*\.ya?ml$|^[\w.-]+\*[^/\s]*\.ya?ml$/.test(pattern);
    const candidates = isInOneFolder ? entryOf(newText(node, pattern), source, siblings, () => true) : undefined;
    return { node, outcome: { kind: 'unverified', why: node.why }, candidates };
  }
  if (!isText(node)) return undefined;
  const name = source.isInList ? refNameIn(node.value) : undefined;
  const ref = name ? siblings.find((sibling) => getRaw(sibling.ref) === name) : undefined;
  if (name !== undefined && !ref) {
    const why = siblings.map((sibling) => sibling.ref).find((named) => named?.kind === 'unknown')?.why;
    return { node, outcome: why ? { kind: 'unverified', why } : { kind: 'unknown-ref', name } };
  }
  const written = ref ? node.value.slice(`$${name}`.length) || '/' : node.value;
  const text = substitute(written, source);
  if (text === undefined || hasPlaceholder(text))
    return { node, ref, outcome: { kind: 'unverified', why: unfilledPlaceholder(node.value) } };
  const find = (path: string): ValueFileOutcome =>
    locate(path, ref ?? source, ref !== undefined, looksLikeGlob(path) && takesGlobs());
  const outcome = find(text);
  const qualified = outcome.kind === 'found' ? text : (substitute(written, source, qualifiedName(source)) ?? text);
  const second = qualified === text ? outcome : find(qualified);
  return { node, ref, outcome: second.kind === 'found' ? second : outcome };
}

/** The name of an app outside Argo CD's own namespace. Which namespace that is, the repository seldom shows. */
function qualifiedName({ app: { name, namespace } }: LocatedSource): Node | undefined {
  if (namespace?.kind === 'unknown' || !isText(name)) return name;
  return /^(argocd)?$/.test(getRaw(namespace)) ? name : withText(name, `${getRaw(namespace)}_${name.value}`);
}

/** A chart is unpacked into a folder of its name, which is then the root. Undefined for a path that leaves it. */
function pathInChart(text: string, { chart }: LocatedSource): string | undefined {
  const root = baseName(getRaw(chart));
  const path = joinPath(root, text);
  return isWithin(path, root) ? relativePath(root, path) : undefined;
}

function locate(written: string, owner: LocatedSource, isRef: boolean, isGlob: boolean): ValueFileOutcome {
  const { revision, folder } = owner;
  const scheme = urlScheme(written);
  if (scheme) return { kind: 'url', scheme, url: written };
  if (isRef && isInRegistry(owner)) return { kind: 'blocked' };
  const text = isPulledByHelm(owner) ? pathInChart(written, owner) : written;
  if (text === undefined) return { kind: 'outside-chart' };
  if (revision.kind === 'registry') return { kind: 'in-registry', path: written };
  if (revision.kind !== 'found') return { kind: 'blocked' };
  const start = isRef || text.startsWith('/') ? { tree: revision.tree, path: '' } : folder?.kind === 'found' && folder;
  if (!start) return { kind: 'blocked' };
  const { tree, path: from } = start;
  const path = joinPath(from, text.replace(/^\/+/, ''));
  const found = tree.lookup(path);
  if (found.kind === 'submodule' || (found.kind === 'outside' && tree !== revision.tree)) {
    const message = `"${text}" lies across the edge of a submodule`;
    return { kind: 'unverified', why: { reason: 'submodule', message } };
  }
  if (found.kind === 'outside') return { kind: 'outside', tree, path, from };
  if (found.kind === 'file') return { kind: 'found', tree, paths: [found.path] };
  if (!isGlob) return { kind: found.kind === 'directory' ? 'directory' : 'absent', tree, path, from };
  const { paths, folder: matchedFolder, unsearched } = filesMatching(tree, path);
  // Argo CD hands Helm whatever matches.
  if (matchedFolder !== undefined) return { kind: 'directory', tree, path: matchedFolder, from };
  if (unsearched) {
    const { reason } = unsearched;
    const cause = reason === 'submodule' ? 'is in a submodule' : PAST_SEARCH_LIMIT;
    const message = `"${text}" may match files in "${unsearched.path}", which ${cause}`;
    return { kind: 'unverified', why: { reason, message } };
  }
  return paths.length > 0 ? { kind: 'found', tree, paths } : { kind: 'no-match', tree, path, from };
}

interface Matches {
  readonly paths: readonly string[];
  /** A folder that the pattern matches. */
  readonly folder?: string | undefined;
  /** A folder that may hold more matches, by its path from the root. */
  readonly unsearched?: SkippedFolder | undefined;
}

function filesMatching(tree: Tree, pattern: string): Matches {
  const fixed = dirName(pattern.slice(0, pattern.search(/[*?[{]/)));
  const start = tree.lookup(fixed);
  if (start.kind !== 'directory') return { paths: [] };
  const matches = compileGlob(pattern, 'doublestar');
  const contents = contentsBelow(tree, start.path);
  const files = [...contents.files].map(([below, path]) => ({ name: joinPath(fixed, below), path }));
  const skipped = contents.skipped.map(({ path, reason }) => ({ path: joinPath(fixed, path), reason }));
  const folders = unique([...files.map(({ name }) => name), ...skipped.map(({ path }) => path)].flatMap(foldersAbove));
  return {
    paths: files.filter(({ name }) => matches(name)).map(({ path }) => path),
    folder: folders.find((one) => one !== '' && matches(one)),
    unsearched: skipped.find(({ path }) => mayReachFolder(pattern, path, 'doublestar')),
  };
}

/** Undefined unless it leads to files, or to none and is forgiven for that. */
export async function readValueFile({ outcome }: ValueFile): Promise<(TreeFile | undefined)[] | undefined> {
  if (outcome.kind === 'url') return outcome.downloaded?.status === 'found' ? [outcome.downloaded.file] : undefined;
  return outcome.kind === 'found'
    ? Promise.all(outcome.paths.map((path) => readFileAt(outcome.tree, path)))
    : undefined;
}

/** Why its URL was not downloaded, if it has one. */
export function whyNotDownloaded({ outcome }: ValueFile): UnverifiedReason | undefined {
  if (outcome.kind !== 'url') return undefined;
  const { downloaded, url } = outcome;
  if (!downloaded) return { reason: 'remote-file', message: `${url} is not read` };
  return downloaded.status === 'unverified' ? downloaded.why : undefined;
}
