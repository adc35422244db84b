import { basisOf, doubtIn } from '../../argocd/application.ts';
import { joinPath } from '../../tree/paths.ts';
import { writtenAt } from '../../yaml/edit.ts';
import { isTrue } from '../../yaml/node.ts';
import { defineRule, errorIf } from '../rule.ts';
import { relativePath } from '../shared/paths.ts';
import { consequence } from '../shared/sources.ts';

export const helmValuesMissing = defineRule({
  id: 'helm/values-missing',
  severity: 'error',
  summary: 'Every value file and file parameter must resolve to a file.',
  details:
    "A path starts at the app's folder, or with a slash at the root; `$ref/` starts at the root of that source, whatever its `path`. For a chart from a registry the file is looked up inside the chart, so naming a file of this repository is a warning.",
  *check({ sources, checkout, ignoredPaths }) {
    for (const source of sources) {
      // Where the folder is no chart, that is the fault.
      if (source.folder?.kind === 'found' && !source.contents.chart) continue;
      for (const { node: at, outcome, ref } of source.valueFiles) {
        const text = writtenAt(at);
        if (outcome.kind === 'in-registry') {
          const isLocal =
            outcome.path !== 'values.yaml' &&
            !text.startsWith('$') &&
            [joinPath('', outcome.path.replace(/^\//, '')), joinPath(at.file.path, `../${outcome.path}`)].some(
              (path) => checkout.kind(path) === 'file',
            );
          if (!isLocal || isTrue(source.tooling.settings, 'helm', 'ignoreMissingValueFiles')) continue;
          const help = `Add this repository as a second source with "ref: values", and start the path with $values/. ${consequence(source.app, 'no such file or directory')}`;
          yield {
            at,
            sources: [source],
            severity: 'warning',
            message: `"${text}" is a file of this repository, but is looked up inside the downloaded chart`,
            help,
          };
        }
        if (!('from' in outcome)) continue;
        const { tree, path, from, kind } = outcome;
        const { revision } = ref ?? source;
        const where = revision.kind === 'found' ? revision.label : '';
        const problems = {
          absent: `does not exist at ${where}`,
          directory: `is a folder at ${where}`,
          outside: 'leaves the repository',
          'no-match': `matches no file at ${where}`,
        };
        const quotes = {
          absent: 'no such file or directory',
          directory: 'is a directory',
          outside: 'resolved to outside repository root',
          'no-match': 'matched no files',
        };
        const prefix =
          ref || text.startsWith('$') ? text.slice(0, text.indexOf('/') + 1) : text.startsWith('/') ? '/' : undefined;
        const spell = (other: string): string => (prefix ? prefix + other : relativePath(from, other));
        const belowRef = ref?.folder?.kind === 'found' ? joinPath(ref.folder.path, path) : undefined;
        const isBelowRef = belowRef !== undefined && tree.kind(belowRef) === 'file';
        const advice = isBelowRef
          ? `A ref starts at the repository's root, not at its source's path: write "${spell(belowRef)}". `
          : !ref && /^\$[a-z]/.test(text)
            ? 'A ref works only under "sources". '
            : '';
        yield {
          at,
          sources: [source],
          doubt: ref && doubtIn(basisOf(ref)),
          severity: errorIf(!(tree === checkout && ignoredPaths.has(path))),
          message: `"${text}" ${problems[kind]}`,
          help: advice + consequence(source.app, quotes[kind]),
          missing:
            kind === 'absent' && !advice && !text.includes('$', 1) ? { tree, path, wants: 'file', spell } : undefined,
        };
      }
    }
  },
});
