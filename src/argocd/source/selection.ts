// Which files a directory app selects (getPotentiallyValidManifests).

import { cached, lazy, memoize } from '../../common/memo.ts';
import { compileGlob } from '../../golang/glob.ts';
import { TextIndex } from '../../golang/glob-index.ts';
import type { Tree } from '../../tree/tree.ts';
import { getString, isTrue, type Node } from '../../yaml/node.ts';

export interface Selection {
  /** In the order of the walk. `name` is the path from the folder, and `path` is where that leads. */
  readonly files: readonly { readonly name: string; readonly path: string }[];
  readonly submodules: readonly string[];
  /** Argo CD follows a link before it looks at `include` and `exclude`, so no pattern spares these. */
  readonly loops: readonly string[];
}

/** All that lies below a folder and has a manifest's name. */
interface Candidates extends Pick<Selection, 'submodules' | 'loops'> {
  /** Where each file leads, by its path from the folder. */
  readonly files: ReadonlyMap<string, string>;
  readonly index: () => TextIndex;
}

/** Thousands of apps may share a folder, each with an `include` of its own, so it is walked once. */
const walks = memoize((_: Tree) => new Map<string, Candidates>());

export function selectFiles(tree: Tree, folder: string, settings: Node | undefined): Selection {
  const [recurses, takesAll] = [isTrue(settings, 'recurse'), isTrue(settings, 'disableExtensionFilter')];
  const { files, index, submodules, loops } = cached(walks(tree), `${recurses} ${takesAll} ${folder}`, () =>
    candidatesIn(tree, folder, recurses, takesAll),
  );
  const [include, exclude] = [getString(settings, 'include'), getString(settings, 'exclude')];
  const included = include ? index().mayMatch(include).filter(compileGlob(include, 'gobwas')) : [...files.keys()];
  const selected = included.filter((relative) => !exclude || !compileGlob(exclude, 'gobwas')(relative));
  return { files: selected.map((name) => ({ name, path: files.get(name) ?? name })), submodules, loops };
}

function candidatesIn(tree: Tree, folder: string, recurses: boolean, takesAll: boolean): Candidates {
  const files = new Map<string, string>();
  const submodules: string[] = [];
  const loops: string[] = [];
  const folders = [folder];
  for (const directory of folders) {
    for (const name of tree.children(directory)) {
      const path = directory ? `${directory}/${name}` : name;
      const kind = tree.kind(path);
      if (recurses && kind === 'directory') folders.push(path);
      if (recurses && kind === 'submodule') submodules.push(path);
      if (!takesAll && !/\.(ya?ml|json|jsonnet)$/.test(name)) continue;
      const found = tree.lookup(path);
      if (found.kind === 'file') files.set(folder ? path.slice(folder.length + 1) : path, found.path);
      if (found.kind === 'loop') loops.push(path);
    }
  }
  // The links of one loop are one fault, and Argo CD stops at the first.
  return { files, submodules, loops: loops.slice(0, 1), index: lazy(() => new TextIndex([...files.keys()])) };
}
