import { revisionLabel } from '../../argocd/application.ts';
import { baseName, dirName } from '../../tree/paths.ts';
import { isText } from '../../yaml/node.ts';
import { defineRule } from '../rule.ts';
import { consequence } from '../shared/sources.ts';
import { missingLiteralFolder, whereMissingForEveryRow } from './path-missing/every-row.ts';

/** A likelier cause than a typo, where the value shows one. */
function misconceptionIn(path: string): string {
  if (path !== path.trim()) return 'It starts or ends with white space; a block scalar keeps its last line break. ';
  if (/[*?]/.test(path)) return 'A path is no pattern: use directory.include, or an ApplicationSet. ';
  if (path.includes('\\')) return 'Separate folders with "/". ';
  return path.startsWith('$') ? 'A ref works only in value files and file parameters. ' : '';
}

export const sourcePathMissing = defineRule({
  id: 'source/path-missing',
  severity: 'error',
  summary: 'A source path must be a folder of the repository at the target revision.',
  details:
    'Paths are case-sensitive and relative to the root, and git has no empty folders. A missing path that git ignores is only a warning, since something else may be meant to write it.',
  *check(model) {
    const { sources, ignoredPaths, checkout } = model;
    for (const source of sources) {
      const ofTemplate = missingLiteralFolder(source);
      if (ofTemplate) yield ofTemplate;
      const { folder, path: at, app } = source;
      if (!folder || folder.kind === 'found' || folder.kind === 'unverified' || !isText(at)) continue;
      const { tree, path, kind } = folder;
      const say = (problem: string, quote: string, advice = '') => ({
        at,
        sources: [source],
        message: `"${at.value}" ${problem}`,
        help: advice + consequence(app, quote),
      });
      const where = revisionLabel(source);
      if (kind === 'absolute') yield say('is absolute', 'app path is absolute', `Write "${path || '.'}". `);
      else if (kind === 'outside') yield say('leaves the repository', 'app path outside root');
      else if (kind === 'file') {
        const advice = `Write "${dirName(path) || '.'}", with directory.include: ${baseName(path)}. `;
        yield say(`is a file at ${where}, not a folder`, 'app path is not a directory', advice);
      } else if (tree === checkout && ignoredPaths.has(path)) {
        yield {
          ...say(`is ignored by git, so it does not exist at ${where}`, 'app path does not exist'),
          severity: 'warning',
        };
      } else {
        const isOnlyHere = tree.origin.kind === 'revision' && checkout.lookup(path).kind === 'directory';
        const advice = isOnlyHere
          ? 'The checkout has it, but the app tracks another revision. '
          : misconceptionIn(at.value);
        const isInSubmodule = source.revision.kind === 'found' && source.revision.tree !== tree;
        const spell = (other: string): string =>
          (at.value.startsWith('./') ? './' : '') + other + (at.value.endsWith('/') ? '/' : '');
        const missingPath =
          isOnlyHere || isInSubmodule ? undefined : ({ tree, path, wants: 'directory', spell } as const);
        yield {
          ...say(`does not exist at ${where}`, 'app path does not exist', advice),
          missingPath,
          ...whereMissingForEveryRow(source, model),
        };
      }
    }
  },
});
