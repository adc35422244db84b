import { revisionLabel } from '../../argocd/application.ts';
import { joinPath } from '../../tree/paths.ts';
import { writtenAt } from '../../yaml/edit.ts';
import { isTrue, stringAt } from '../../yaml/node.ts';
import { defineRule } from '../rule.ts';
import { isRenderedByPlugin } from '../shared/sources.ts';

export const sourceEmpty = defineRule({
  id: 'source/empty',
  severity: 'warning',
  summary: 'A directory app should yield at least one manifest.',
  details:
    'To Argo CD an empty app is a success. It does not look into subfolders without `recurse`, and never into a link to a folder.',
  *check(model) {
    for (const source of model.sources) {
      const { contents, folder, path, ref, tooling } = source;
      const { directory } = contents;
      if (
        !directory ||
        !path ||
        ref ||
        folder?.kind !== 'found' ||
        directory.unread.length > 0 ||
        isRenderedByPlugin(source, model)
      )
        continue;
      if (directory.files.some(({ objects, problem, invalid }) => objects.length > 0 || problem || invalid)) continue;
      const kinds = folder.tree.children(folder.path).map((name) => folder.tree.kind(joinPath(folder.path, name)));
      const include = stringAt(tooling.settings, 'directory', 'include');
      const advice = include
        ? `"${include}" is matched against the whole path below the folder. `
        : kinds.includes('directory') && !isTrue(tooling.settings, 'directory', 'recurse')
          ? 'Its subfolders are read only with directory.recurse. '
          : kinds.includes('symlink')
            ? 'A link to a folder is not followed. '
            : '';
      const message = `"${writtenAt(path)}" holds no manifests at ${revisionLabel(source)}`;
      yield {
        at: path,
        sources: [source],
        message,
        help: `${advice}Argo CD would show the app as synced, with no resources.`,
      };
    }
  },
});
