import { assumptionIn, basisOf, type Source } from '../../argocd/application.ts';
import { looksLikeGlob, type ValueFile, type ValueFileOutcome } from '../../argocd/source/value-files.ts';
import type { Span } from '../../common/file.ts';
import type { Model } from '../../load/model.ts';
import { joinPath, relativePath } from '../../tree/paths.ts';
import { getRaw } from '../../yaml/edit.ts';
import { isTrue } from '../../yaml/node.ts';
import { type Diagnostic, errorIf } from '../diagnostic.ts';
import { defineRule } from '../rule.ts';
import { consequence } from '../shared/sources.ts';

type NotFound = Extract<ValueFileOutcome, { from: string }>;

const WORDS: Readonly<Record<NotFound['kind'], { problem: string; quote: string }>> = {
  absent: { problem: 'does not exist', quote: 'no such file or directory' },
  directory: { problem: 'is a folder', quote: 'is a directory' },
  outside: { problem: 'leaves the repository', quote: 'resolved to outside repository root' },
  'no-match': { problem: 'matches no file', quote: 'matched no files' },
};

const USE_A_REF = 'Add this repository as a second source with "ref: values", and start the path with $values/. ';

const isFileHere = (path: string, { file }: Span, { checkout }: Model): boolean =>
  [joinPath('', path), joinPath(file.path, `../${path}`)].some((meant) => checkout.kind(meant) === 'file');

function inDownloadedChart(source: Source, { node: at, outcome, parameter }: ValueFile, model: Model): Diagnostic[] {
  const text = getRaw(at);
  if (outcome.kind === 'outside-chart') {
    const help = USE_A_REF + consequence(source.app, WORDS.outside.quote);
    return [{ at, sources: [source], message: `"${text}" leaves the downloaded chart`, help }];
  }
  if (outcome.kind !== 'in-registry' || joinPath('', outcome.path) === 'values.yaml' || text.startsWith('$')) return [];
  if (parameter === undefined && isTrue(source.tooling.settings, 'helm', 'ignoreMissingValueFiles')) return [];
  if (model.isUnchanged(source) || !isFileHere(outcome.path, at, model)) return [];
  const message = `"${text}" is a file of this repository, but is looked up inside the downloaded chart`;
  const help = USE_A_REF + consequence(source.app, WORDS.absent.quote);
  return [{ at, sources: [source], severity: 'warning', message, help }];
}

/** How the entry would name another path of its tree. */
function speller(text: string, from: string): (path: string) => string {
  const root = /^(\$[^/]*)?\//.exec(text)?.[0];
  return (path) => (root ? root + path : relativePath(from, path));
}

function misconceptionIn({ node, ref, parameter }: ValueFile, { tree, path, from, kind }: NotFound): string {
  const text = getRaw(node);
  const belowRef = ref?.folder?.kind === 'found' ? joinPath(ref.folder.path, path) : undefined;
  if (belowRef !== undefined && tree.kind(belowRef) === 'file')
    return `A ref starts at the repository's root, not at its source's path: write "${speller(text, from)(belowRef)}". `;
  if (!ref && /^\$[a-z]/.test(text)) return 'A ref works only under "sources". ';
  if (kind !== 'absent' || !looksLikeGlob(text)) return '';
  return parameter === undefined ? 'Patterns need Argo CD 3.4. ' : 'A file parameter is never a pattern. ';
}

function inTree(source: Source, valueFile: ValueFile, outcome: NotFound, model: Model): Diagnostic {
  const { node: at, ref } = valueFile;
  const { tree, path, from, kind } = outcome;
  const { revision } = ref ?? source;
  const text = getRaw(at);
  const where = revision.kind === 'found' && kind !== 'outside' ? ` at ${revision.label}` : '';
  const isMeantHere = tree.origin.download !== undefined && isFileHere(text, at, model);
  const advice = isMeantHere ? USE_A_REF : misconceptionIn(valueFile, outcome);
  const isIgnored = tree === model.checkout && model.ignoredPaths.has(path);
  const problem = kind === 'directory' && looksLikeGlob(text) ? `matches the folder ${path}` : WORDS[kind].problem;
  const mayBeTypo = kind === 'absent' && !advice && !text.includes('$', 1);
  return {
    at,
    sources: [source],
    unverified: ref && assumptionIn(basisOf(ref)),
    severity: errorIf(!isIgnored),
    message: `"${text}" ${isIgnored ? 'is ignored by git, so it ' : ''}${problem}${where}`,
    help: advice + consequence(source.app, WORDS[kind].quote),
    missingPath: mayBeTypo ? { tree, path, wants: 'file', spell: speller(text, from) } : undefined,
  };
}

export const helmValuesMissing = defineRule({
  id: 'helm/values-missing',
  severity: 'error',
  summary: 'Every value file and file parameter must resolve to a file.',
  details:
    "A path starts at the app's folder, or with a slash at the root; `$ref/` starts at the root of that source, whatever its `path`. For a chart from a registry the file is looked up inside the chart, so naming a file of this repository is a fault: a warning if the chart was not downloaded. So is a missing file that git ignores.",
  dependsOnArgoVersion: true,
  hidesAppsIn: ({ missingPath }) => missingPath?.path,
  *check(model) {
    for (const source of model.sources) {
      // Where the folder is no chart, that is the fault.
      if (source.folder?.kind === 'found' && !source.contents.chart) continue;
      for (const valueFile of source.valueFiles) {
        const { outcome } = valueFile;
        if ('from' in outcome) yield inTree(source, valueFile, outcome, model);
        else yield* inDownloadedChart(source, valueFile, model);
      }
    }
  },
});
