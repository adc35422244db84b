import type { Span } from '../../common/file.ts';
import { cached } from '../../common/memo.ts';
import { didYouMean, nearest } from '../../common/suggest.ts';
import type { UnverifiedReason } from '../../common/unverified.ts';
import { compileGlob } from '../../golang/glob.ts';
import { dirName, joinPath } from '../../tree/paths.ts';
import type { Tree } from '../../tree/tree.ts';
import { getRaw, newText, unknownIn } from '../../yaml/edit.ts';
import { get, getItems, getString, isText, isTrue, type Node, type Text } from '../../yaml/node.ts';
import { assumptionIn } from '../application.ts';
import { fieldOf } from '../source/spec.ts';
import { type SetContext, spend, stop, stopIfCertain } from './context.ts';
import { directoryRow, fileRows } from './git-rows.ts';
import { openRow, type Row } from './row.ts';

interface Pattern {
  readonly path: Text;
  readonly excludes: boolean;
}

const PATHS_PER_STEP = 64;

/** The rows of the folders or files that a git generator's patterns match. */
export async function gitRows(git: Node, context: SetContext): Promise<Row[]> {
  const unverified = (at: Span, why: UnverifiedReason): Row[] => {
    context.unverified.push({ at, why });
    return [openRow(why)];
  };
  const [repoURL, revisionNode] = [fieldOf(git, 'repoURL'), fieldOf(git, 'revision')];
  const unknown = unknownIn(get(git, 'directories')) ?? unknownIn(get(git, 'files'));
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
  const paths = byDirectory ? matchDirectories(tree, patterns, context) : matchFiles(tree, patterns, context);
  const message = `"${first.path.value}" matches no ${byDirectory ? 'folder' : 'file'} at ${label}`;
  const fault = {
    kind: 'unmatched',
    at: first.path,
    message,
    help: noMatchHelp(first.path.value, byDirectory),
    unverified: assumption,
  } as const;
  const position = `${first.path.file.path} ${first.path.start}`;
  cached(context.matched, position, () => ({ fault, isMatched: false })).isMatched ||= paths.length > 0;
  const prefix = getString(git, 'pathParamPrefix');
  const rows = byDirectory
    ? paths.map((path) => directoryRow(path, prefix, context))
    : (await Promise.all(paths.map((path) => fileRows(tree, path, first.path, prefix, context)))).flat();
  return assumption ? rows.map((row) => ({ ...row, assumption })) : rows;
}

function startsInSubmodule(tree: Tree, pattern: string): boolean {
  const folder = dirName(pattern.split(/[*?[{]/, 1)[0] ?? '');
  return folder !== '' && tree.lookup(folder).kind === 'submodule';
}

function noMatchHelp(pattern: string, byDirectory: boolean): string {
  const tidy = pattern.replace(/^\.?\/+|\/+$/g, '');
  const depthHint = byDirectory && pattern.includes('**') ? 'Here "**" matches one level only. ' : '';
  const advice = tidy === pattern ? depthHint : didYouMean(tidy);
  return `${advice}Argo CD reports no error for this, and deletes the apps that the generator made before.`;
}

function select(
  candidates: readonly string[],
  patterns: readonly Pattern[],
  compile: (pattern: string) => (path: string) => boolean,
): string[] {
  const matchers = (excludes: boolean) =>
    patterns.filter((pattern) => pattern.excludes === excludes).map(({ path }) => compile(path.value));
  const [includes, excludes] = [matchers(false), matchers(true)];
  return candidates.filter(
    (path) => includes.some((matches) => matches(path)) && !excludes.some((matches) => matches(path)),
  );
}

function matchDirectories(tree: Tree, patterns: readonly Pattern[], context: SetContext): string[] {
  const matched = select(tree.directories, patterns, (pattern) => compileGlob(pattern, 'match'));
  return matched.filter(
    (path) => !/(^|\/)\./.test(path) || context.isSwitchedOn('reposerver.include.hidden.directories'),
  );
}

function matchFiles(tree: Tree, patterns: readonly Pattern[], context: SetContext): string[] {
  const isNew = context.isSwitchedOn('applicationsetcontroller.enable.new.git.file.globbing');
  return select(tree.files, patterns, (pattern) =>
    isNew ? compileGlob(joinPath('', pattern.replace(/^\/+/, '')), 'doublestar') : compileGlob(pattern, 'pathspec'),
  );
}
