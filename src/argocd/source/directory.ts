// Which files a directory app selects, and how Argo CD reads each of them.

import type { Fault } from '../../common/fault.ts';
import type { Span, TreeFile } from '../../common/file.ts';
import { memoize } from '../../common/memo.ts';
import { isUnverified, type UnverifiedReason } from '../../common/unverified.ts';
import { compileGlob } from '../../golang/glob.ts';
import { type KubeObject, objectsIn } from '../../kube/object.ts';
import { isWithin } from '../../tree/paths.ts';
import { whyUnreadable } from '../../tree/read.ts';
import type { Tree } from '../../tree/tree.ts';
import type { Problem } from '../../yaml/document.ts';
import { unknownIn } from '../../yaml/edit.ts';
import { get, getString, isTrue, type Node } from '../../yaml/node.ts';
import { readYaml, textOfFile } from '../../yaml/read.ts';
import type { Feature } from '../version.ts';

export interface ManifestFile {
  readonly file: TreeFile;
  readonly objects: readonly KubeObject[];
  /** Why Argo CD fails on it, or why that cannot be told. */
  readonly problem?: Problem;
  /** It parses, or is JSON, but is no manifest. */
  readonly invalid?: Fault;
  /** Git holds something else than its content. */
  readonly unreadable?: UnverifiedReason;
}

export interface DirectoryContents {
  readonly files: readonly ManifestFile[];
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
  if (unknown) return { files: [], unread: [unknown.why] };

  const { paths, submodules } = selectFiles(tree, folder, settings);
  const unread = submodules.map(
    (name): UnverifiedReason => ({ reason: 'submodule', message: `the files in the submodule ${name} are not read` }),
  );
  const manifestPaths = paths.filter((path) => !path.endsWith('.jsonnet'));
  if (manifestPaths.length < paths.length)
    unread.push({ reason: 'jsonnet', message: `the Jsonnet in "${folder}" is not evaluated` });

  const files: ManifestFile[] = [];
  for (const file of await Promise.all(manifestPaths.map((path) => tree.read(path)))) {
    if (isUnverified(file)) unread.push(file);
    else if (!textOfFile(file).text.includes(SKIP_MARKER) || !may('skipFileRendering'))
      files.push(readManifestFile(file));
  }
  return { files, unread };
}

function selectFiles(
  tree: Tree,
  folder: string,
  settings: Node | undefined,
): { paths: string[]; submodules: string[] } {
  const [include, exclude] = ['include', 'exclude']
    .map((key) => getString(settings, key))
    .map((text) => (text ? compileGlob(text, 'gobwas') : undefined));
  const takesAll = isTrue(settings, 'disableExtensionFilter');
  const recurses = isTrue(settings, 'recurse');
  const paths: string[] = [];
  const submodules: string[] = [];
  const folders = [folder];
  for (const directory of folders) {
    for (const name of tree.children(directory)) {
      const path = directory ? `${directory}/${name}` : name;
      const kind = tree.kind(path);
      if (recurses && kind === 'directory') folders.push(path);
      if (recurses && kind === 'submodule') submodules.push(path);
      if (!takesAll && !/\.(ya?ml|json|jsonnet)$/.test(name)) continue;
      const relative = folder ? path.slice(folder.length + 1) : path;
      const found = tree.lookup(path);
      if (found.kind === 'file' && !exclude?.(relative) && (!include || include(relative))) paths.push(found.path);
    }
  }
  return { paths, submodules };
}

const SKIP_MARKER = '+argocd:skip-file-rendering';

/** Whether a directory app would select a file, were it not for `exclude` or the file's own marker. */
export function isLeftOut(file: TreeFile, folder: string, settings: Node | undefined): boolean {
  if (!isWithin(file.path, folder)) return false;
  const relative = folder ? file.path.slice(folder.length + 1) : file.path;
  if (relative.includes('/') && !isTrue(settings, 'recurse')) return false;
  const exclude = getString(settings, 'exclude');
  return textOfFile(file).text.includes(SKIP_MARKER) || (exclude !== '' && compileGlob(exclude, 'gobwas')(relative));
}

const readManifestFile = memoize((file: TreeFile): ManifestFile => {
  const unreadable = whyUnreadable(file);
  if (unreadable) return { file, objects: [], unreadable };
  return file.path.endsWith('.json') ? readJson(file) : readDocuments(file);
});

const UNMARSHAL = 'Failed to unmarshal';
const NO_KIND = `${UNMARSHAL} ... Object 'Kind' is missing`;

const notAManifest = (at: Span, content: string, quote: string): Fault => ({
  kind: 'invalid',
  at,
  message: `a directory app reads this file as a manifest, but it holds ${content}`,
  help: `Correct or move the file, or leave it out with directory.exclude. Argo CD would report: ${quote}`,
});

function readDocuments(file: TreeFile): ManifestFile {
  const { file: fileText, documents } = readYaml(file);
  const objects: KubeObject[] = [];
  let isFirst = true;
  for (const document of documents) {
    const { problem, shape, id, at } = document;
    if (shape === 'empty' && !problem) continue;
    if (!problem && id.kind) {
      for (const object of objectsIn(document)) objects.push(object);
      isFirst = false;
      continue;
    }
    // A file that starts badly is taken for something else than a manifest, unless it has these three words.
    const isMeant = !isFirst || ['apiVersion:', 'kind:', 'metadata:'].every((word) => fileText.text.includes(word));
    if (!isMeant) return { file, objects };
    const later = documents.slice(documents.indexOf(document) + 1).flatMap(objectsIn);
    const invalid =
      shape === 'map'
        ? notAManifest(at, 'a document with no kind', NO_KIND)
        : notAManifest(at, 'a document that is not a mapping', UNMARSHAL);
    return { file, objects: [...objects, ...later], ...(problem ? { problem } : { invalid }) };
  }
  return { file, objects };
}

function readJson(file: TreeFile): ManifestFile {
  const fileText = textOfFile(file);
  const invalid = (content: string, quote: string, start = 0): ManifestFile => ({
    file,
    objects: [],
    invalid: notAManifest({ file: fileText, start, end: fileText.text.length }, content, quote),
  });
  const [document] = readYaml(file).documents;
  if (document?.problem?.kind === 'limit') return { file, objects: [], problem: document.problem };
  try {
    const kind: unknown = JSON.parse(fileText.text)?.kind;
    if (typeof kind !== 'string' || kind === '') return invalid('JSON that is not an object with a kind', NO_KIND);
  } catch (error) {
    const position = Number(/position (\d+)/.exec(String(error))?.[1] ?? 0);
    return invalid('text that is not one JSON value', UNMARSHAL, Math.min(position, fileText.text.trimEnd().length));
  }
  const problem = document?.problem && {
    ...document.problem,
    kind: 'limit' as const,
    message: 'the file is valid JSON in a form that is not read',
  };
  return { file, objects: document ? objectsIn(document) : [], problem };
}
