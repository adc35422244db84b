// What the files under the config's `ignore` say about the others. They are read but not followed, so nothing is fetched.

import { declarationOf } from '../argocd/declaration.ts';
import { sourceKeysOf, sourceSpecsOf } from '../argocd/source/spec.ts';
import { isPresent } from '../common/collections.ts';
import type { TreeFile } from '../common/file.ts';
import { objectsIn } from '../kube/object.ts';
import { KUSTOMIZATION_NAMES, type KustomizationFile, readKustomizationFile } from '../kustomize/file.ts';
import { referencesOf } from '../kustomize/references.ts';
import { baseName, dirName, joinPath } from '../tree/paths.ts';
import { readFilesAt } from '../tree/read.ts';
import type { Tree } from '../tree/tree.ts';
import { getRaw } from '../yaml/edit.ts';
import { getItems, isText } from '../yaml/node.ts';
import { readYaml, textOfFile } from '../yaml/read.ts';

export interface IgnoredFiles {
  /** The files and folders that ignored kustomizations list as resources or components. */
  readonly resources: readonly string[];
  /** Those of them that an ignored overlay patches, each with that overlay's file. */
  readonly patched: ReadonlyMap<string, string>;
  /** The other files that they name, such as patches. */
  readonly parts: readonly string[];
  /** The folders that ignored apps load at another revision. */
  readonly pinned: readonly string[];
  /** Whether one of them declares an app, which may load any folder. */
  readonly hasApps: boolean;
}

type IsPinned = (url: string, revision: string) => boolean;

const PATCHING_FIELDS = 'patches patchesStrategicMerge patchesJson6902 replacements components transformers'.split(' ');

export const mayPatch = ({ node }: KustomizationFile): boolean =>
  PATCHING_FIELDS.some((field) => getItems(node, field).length > 0);

interface IgnoredKustomization extends Pick<IgnoredFiles, 'resources' | 'parts'> {
  readonly path: string;
  readonly isPatching: boolean;
}

function overlayOf(file: TreeFile): IgnoredKustomization {
  const own = readKustomizationFile(file);
  const resources: string[] = [];
  const parts: string[] = [];
  for (const { role, path } of referencesOf(own.node)) {
    const list = role === 'resource' || role === 'component' ? resources : parts;
    list.push(joinPath(dirName(file.path), path));
  }
  return { path: file.path, isPatching: mayPatch(own), resources, parts };
}

/** The folders of this repository that the apps in a file load at another revision. */
function pinnedBy(file: TreeFile, isPinned: IsPinned): string[] {
  if (!textOfFile(file).text.includes('targetRevision')) return [];
  const declarations = readYaml(file)
    .documents.flatMap(objectsIn)
    .map((object) => declarationOf(object))
    .filter(isPresent);
  return declarations
    .flatMap(({ spec }) => sourceSpecsOf(spec, sourceKeysOf(spec)[0]))
    .filter(({ path, targetRevision }) => isText(path) && isText(targetRevision))
    .filter(({ repoURL, targetRevision }) => isPinned(getRaw(repoURL).trim(), getRaw(targetRevision)))
    .map(({ path }) => joinPath('', getRaw(path)));
}

export async function readIgnored(tree: Tree, paths: readonly string[], isPinned: IsPinned): Promise<IgnoredFiles> {
  const files = await readFilesAt(tree, paths);
  const overlays = files.filter(({ path }) => KUSTOMIZATION_NAMES.includes(baseName(path))).map(overlayOf);
  const byFolder = new Map(overlays.map((overlay) => [dirName(overlay.path), overlay]));
  const patched = new Map<string, string>();
  for (const { path, resources } of overlays.filter(({ isPatching }) => isPatching)) {
    for (const resource of resources) patched.set(resource, path);
  }
  // A patch reaches down through the ignored kustomizations between it and a base. The loop also visits what it adds.
  for (const [folder, overlay] of patched) {
    for (const resource of byFolder.get(folder)?.resources ?? []) patched.set(resource, overlay);
  }
  return {
    resources: overlays.flatMap(({ resources }) => resources),
    patched,
    parts: overlays.flatMap(({ parts }) => parts),
    hasApps: files.some((file) => /^kind:\s*["']?Application(Set)?\b/m.test(textOfFile(file).text)),
    pinned: files.flatMap((file) => pinnedBy(file, isPinned)),
  };
}
