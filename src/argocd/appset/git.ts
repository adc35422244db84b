import { compileGlob } from '../../golang/glob.ts';
import { sanitizeName } from '../../golang/template/names.ts';
import type { Value } from '../../golang/template/value.ts';
import { cached } from '../../memo.ts';
import { didYouMean, nearest } from '../../suggest.ts';
import { baseName, dirName, joinPath } from '../../tree/paths.ts';
import type { Tree } from '../../tree/tree.ts';
import type { Doubt } from '../../unverified.ts';
import { writtenAt } from '../../yaml/edit.ts';
import { isText, isTrue, itemsAt, type Node, stringAt, type Text } from '../../yaml/node.ts';
import { readYaml } from '../../yaml/read.ts';
import { doubtIn } from '../application.ts';
import { fieldOf } from '../source/spec.ts';
import { type SetContext, stop } from './context.ts';
import { flatten, openRow, type Params, type Row, toValue } from './row.ts';

interface Pattern {
  readonly path: Text;
  readonly excludes: boolean;
}

export async function gitRows(git: Node, context: SetContext): Promise<Row[]> {
  const undecided = (at: Node, doubt: Doubt): Row[] => {
    context.unverified(at, doubt);
    return [openRow(doubt)];
  };
  const [repoURL, revisionNode] = [fieldOf(git, 'repoURL'), fieldOf(git, 'revision')];
  const byDirectory = itemsAt(git, 'directories').length > 0;
  const patterns: Pattern[] = [];
  for (const item of itemsAt(git, byDirectory ? 'directories' : 'files')) {
    const path = fieldOf(item, 'path');
    if (path?.kind === 'unknown') return undecided(path, path.doubt);
    if (isText(path))
      patterns.push({
        path,
        excludes: isTrue(item, 'exclude') && (byDirectory || context.may('generatorFileExcludes')),
      });
  }
  const [first] = patterns;
  if (!first) {
    const help = 'Argo CD would report: ApplicationSet is empty';
    stop(context, { kind: 'spec', at: git, message: 'a git generator has neither directories nor files', help });
  }
  const doubt = doubtIn([repoURL, revisionNode, ...patterns.map(({ path }) => path)]);
  const revision = await context.locate(repoURL, revisionNode);
  if (revision.kind === 'unverified') return undecided(revision.at as Node, revision.doubt);
  if (revision.kind === 'missing') {
    const name = writtenAt(revisionNode);
    const help = `${didYouMean(nearest(name, revision.refs))}Argo CD would report: unable to resolve '${name}' to a commit SHA`;
    stop(context, {
      kind: 'revision',
      at: revisionNode ?? git,
      message: `"${name}" is not a revision of ${writtenAt(repoURL)}`,
      help,
      doubt,
    });
  }
  if (revision.kind !== 'found')
    return undecided(repoURL ?? git, {
      reason: 'unreachable',
      message: "the generator's repoURL is not that of a git repository",
    });

  const { tree, label } = revision;
  const paths = byDirectory ? matchDirectories(tree, patterns, context) : matchFiles(tree, patterns, context);
  const message = `"${first.path.value}" matches no ${byDirectory ? 'folder' : 'file'} at ${label}`;
  const fault = {
    kind: 'no-match',
    at: first.path,
    message,
    help: noMatchHelp(first.path.value, byDirectory),
    doubt,
  } as const;
  cached(context.matched, first.path.start, () => ({ fault, isMatched: false })).isMatched ||= paths.length > 0;
  const prefix = stringAt(git, 'pathParamPrefix');
  const rows = byDirectory
    ? paths.map((path): Row => ({ params: pathParams(path, undefined, prefix, context), origins: [] }))
    : (await Promise.all(paths.map((path) => fileRows(tree, path, first.path, prefix, context)))).flat();
  return doubt ? rows.map((row) => ({ ...row, doubt })) : rows;
}

function noMatchHelp(pattern: string, byDirectory: boolean): string {
  const tidy = pattern.replace(/^\.?\/+|\/+$/g, '');
  const advice =
    tidy !== pattern
      ? didYouMean(tidy)
      : byDirectory && pattern.includes('**')
        ? 'Here "**" matches one level only. '
        : '';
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

function pathParams(
  directory: string,
  filename: string | undefined,
  prefix: string,
  { usesGoTemplate }: SetContext,
): Params {
  const parts = new Map<string, Value>();
  for (const [key, name] of [
    ['basename', baseName(directory)],
    ['filename', filename],
  ]) {
    if (key && name !== undefined) parts.set(key, name).set(`${key}Normalized`, sanitizeName(name));
  }
  const segments = directory.split('/');
  if (usesGoTemplate) {
    const path: Params = new Map([['path', parts.set('path', directory).set('segments', segments)]]);
    return prefix ? new Map([[prefix, path]]) : path;
  }
  const name = prefix ? `${prefix}.path` : 'path';
  return new Map([
    [name, directory],
    ...flatten(parts, name),
    ...segments.map((segment, index): [string, Value] => [`${name}[${index}]`, segment]),
  ]);
}

async function fileRows(tree: Tree, path: string, pattern: Node, prefix: string, context: SetContext): Promise<Row[]> {
  const found = tree.lookup(path);
  if (found.kind !== 'file') return [];
  const file = await tree.read(found.path);
  const document =
    'reason' in file ? undefined : readYaml(file).documents.find(({ shape, problem }) => problem || shape !== 'empty');
  const doubt: Doubt | undefined =
    'reason' in file
      ? file
      : document?.problem?.kind === 'limit'
        ? { reason: 'limit', message: document.problem.message }
        : undefined;
  if (doubt) {
    context.unverified(pattern, doubt);
    return [openRow(doubt)];
  }
  const content = document?.node();
  const objects = content?.kind === 'list' ? content.items : [content];
  if (document?.problem || objects.some((object) => object && object.kind !== 'map')) {
    const message = `the pattern matches ${path}, which is neither a mapping nor a list of mappings`;
    const related = document && {
      at: document.problem?.at ?? document.at,
      message: document.problem?.message ?? 'the file',
    };
    stop(context, { kind: 'spec', at: pattern, message, help: 'Argo CD would report: unable to parse file', related });
  }
  const own = pathParams(dirName(path) || '.', baseName(path), prefix, context);
  return objects.map((object) => {
    const value = object ? (toValue(object) as Params) : new Map();
    return {
      params: new Map([...(context.usesGoTemplate ? value : flatten(value)), ...own]),
      origins: object ? [object] : [],
    };
  });
}
