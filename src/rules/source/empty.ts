import { revisionLabel } from '../../argocd/application.ts';
import type { ManifestFile } from '../../argocd/source/manifest-file.ts';
import { dirName, joinPath } from '../../tree/paths.ts';
import type { Tree } from '../../tree/tree.ts';
import { getRaw } from '../../yaml/edit.ts';
import { get, getString, isTrue, type Node } from '../../yaml/node.ts';
import { defineRule } from '../rule.ts';
import { plainDirectories } from '../shared/sources.ts';

const mayYield = ({ objects, problem, invalid, unreadable }: ManifestFile): boolean =>
  objects.length > 0 || Boolean(problem ?? invalid ?? unreadable);

function likelyCause(tree: Tree, folder: string, settings: Node | undefined): string {
  const pattern = getString(settings, 'include') || getString(settings, 'exclude');
  if (pattern) return `"${pattern}" is matched against the whole path below the folder. `;
  const names = tree.children(folder);
  const marker = names.find((name) => /^(chart|kustomization)\.ya?ml$/i.test(name));
  if (marker && settings) return `With "directory" set, ${marker} is read as a plain file. `;
  if (marker) return `Argo CD looks for Chart.yaml or kustomization.yaml, not ${marker}. `;
  const kinds = names.map((name) => tree.kind(joinPath(folder, name)));
  if (kinds.includes('directory') && !isTrue(settings, 'recurse'))
    return 'Its subfolders are read only with directory.recurse. ';
  return kinds.includes('symlink') ? 'A link to a folder is not followed. ' : '';
}

export const sourceEmpty = defineRule({
  id: 'source/empty',
  severity: 'warning',
  summary: 'A directory app should yield at least one manifest.',
  details:
    'To Argo CD an empty app is a success. It does not look into subfolders without `recurse`, and never into a link to a folder.',
  *check(model) {
    for (const [{ files, jsonnetFiles, loops, unread }, sources] of plainDirectories(model)) {
      if (unread.length > 0 || loops.length > 0 || jsonnetFiles.length > 0 || files.some(mayYield)) continue;
      for (const source of sources) {
        const { folder, path, ref, tooling } = source;
        // The path of a source with a ref often only says where its value files are.
        if (!path || ref || folder?.kind !== 'found') continue;
        const isExplicit = tooling.keys.length > 0;
        const advice = likelyCause(
          folder.tree,
          folder.path,
          isExplicit ? get(tooling.settings, 'directory') : undefined,
        );
        yield {
          at: path,
          sources: [source],
          wouldBeFixedBy: (file) =>
            dirName(file) === folder.path && /(\.(ya?ml|json|jsonnet)|Kustomization)$/.test(file),
          message: `"${getRaw(path)}" holds no manifests at ${revisionLabel(source)}`,
          help: `${advice}Argo CD would show the app as synced, with no resources.`,
        };
      }
    }
  },
});
