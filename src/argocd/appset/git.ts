import type { Span } from '../../common/file.ts';
import { didYouMean, nearest } from '../../common/suggest.ts';
import type { UnverifiedReason } from '../../common/unverified.ts';
import { dirName } from '../../tree/paths.ts';
import type { Tree } from '../../tree/tree.ts';
import { getRaw, newText, unknownIn } from '../../yaml/edit.ts';
import { get, getItems, getString, isText, isTrue, type Node } from '../../yaml/node.ts';
import { unlessPlaceholder } from '../../yaml/placeholder.ts';
import { assumptionIn } from '../application.ts';
import { fieldOf } from '../source/spec.ts';
import { gravestOf } from './assumption.ts';
import { type SetContext, spend, stop, stopIfCertain } from './context.ts';
import { directoryRow, fileRows } from './git-rows.ts';
import { type Pattern, searchDirectories, searchFiles } from './git-search.ts';
import { noteMatches } from './no-match.ts';
import { openRow, type Row } from './row.ts';

const PATHS_PER_STEP = 64;

/** The rows of the folders or files that a git generator's patterns match. */
export async function gitRows(git: Node, context: SetContext): Promise<Row[]> {
  const unverified = (at: Span, why: UnverifiedReason): Row[] => {
    context.unverified.push({ at, why });
    return [openRow(why)];
  };
  const [repoURL, revisionNode] = [fieldOf(git, 'repoURL'), fieldOf(git, 'revision')];
  const unknown = ['directories', 'files'].map((key) => unknownIn(unlessPlaceholder(get(git, key)))).find(Boolean);
  if (unknown) return unverified(unknown, unknown.why);
  const byDirectory = getItems(git, 'directories').length > 0;
  const patterns: Pattern[] = [];
  for (const item of getItems(git, byDirectory ? 'directories' : 'files')) {
    const path = fieldOf(item, 'path');
    if (path?.kind === 'unknown') return unverified(path, path.why);
    const excludes = isTrue(item, 'exclude') && (byDirectory || context.may('generatorFileExcludes'));
    patterns.push({ path: isText(path) ? path : newText(path ?? item, ''), excludes });
  }
  const first = patterns.find(({ excludes }) => !excludes) ?? patterns[0];
  if (!first) {
    const help = 'Argo CD would report: ApplicationSet is empty';
    stop(context, { kind: 'invalid', at: git, message: 'a git generator has neither directories nor files', help });
  }
  const assumption = assumptionIn([repoURL, revisionNode, ...patterns.map(({ path }) => path)]);
  const revision = await context.locate(repoURL, revisionNode);
  if (revision.kind === 'unverified') return unverified(revision.at, revision.why);
  if (revision.kind === 'missing') {
    const name = getRaw(revisionNode);
    const help = `${didYouMean(nearest(name, revision.refs))}Argo CD would report: unable to resolve '${name}' to a commit SHA`;
    const message = `"${name}" is not a revision of ${getRaw(repoURL)}`;
    stopIfCertain(context, { kind: 'revision', at: revisionNode ?? git, message, help, unverified: assumption });
    return [];
  }
  if (revision.kind !== 'found')
    return unverified(repoURL ?? git, {
      reason: 'unreachable',
      message: "the generator's repoURL is not that of a git repository",
    });

  const { tree, label } = revision;
  context.trees.add(tree);
  const inSubmodule = patterns.find(({ path, excludes }) => !excludes && startsInSubmodule(tree, path.value));
  if (inSubmodule)
    return unverified(inSubmodule.path, {
      reason: 'submodule',
      message: 'a generator does not look into submodules here',
    });
  spend(context, (patterns.length * (byDirectory ? tree.directories : tree.files).length) / PATHS_PER_STEP);
  const search = (byDirectory ? searchDirectories : searchFiles)(tree, patterns, context);
  noteMatches(search, label, assumption, context);
  const prefix = getString(git, 'pathParamPrefix');
  if (byDirectory) return search.paths.map((path) => ({ ...directoryRow(path, prefix, context), assumption }));
  const rowsOfFile = async (path: string): Promise<Row[]> => {
    const ofFile = gravestOf(assumption, search.assumptionFor(path));
    const rows = await fileRows(tree, path, { ...first.path, assumption: ofFile }, prefix, context);
    return ofFile ? rows.map((row) => ({ ...row, assumption: ofFile })) : rows;
  };
  return (await Promise.all(search.paths.map(rowsOfFile))).flat();
}

function startsInSubmodule(tree: Tree, pattern: string): boolean {
  const folder = dirName(pattern.split(/[*?[{]/, 1)[0] ?? '');
  return folder !== '' && tree.lookup(folder).kind === 'submodule';
}
