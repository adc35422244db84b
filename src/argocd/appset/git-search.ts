// Matches a git generator's patterns against the folders or the files of a tree.

import { lazy, memoize } from '../../common/memo.ts';
import type { UnverifiedReason } from '../../common/unverified.ts';
import { compileGlob } from '../../golang/glob.ts';
import { joinPath } from '../../tree/paths.ts';
import type { Tree } from '../../tree/tree.ts';
import type { Text } from '../../yaml/node.ts';
import { HIDDEN_DIRECTORIES, NEW_GLOBBING } from '../install/switches.ts';
import { mayNotExist } from './assumption.ts';
import type { SetContext } from './context.ts';

export interface Pattern {
  readonly path: Text;
  readonly excludes: boolean;
}

export interface Search {
  readonly tree: Tree;
  readonly byDirectory: boolean;
  readonly patterns: readonly Pattern[];
  readonly paths: readonly string[];
  /** Whether one pattern matches anything, whatever the others exclude. */
  matches(pattern: Pattern): boolean;
  /** Set for a path that a setting which the repository does not show would leave out. */
  assumptionFor(path: string): UnverifiedReason | undefined;
}

type Matcher = (path: string) => boolean;
type Syntax = (pattern: Pattern) => Matcher;

const DIRECTORY: Syntax = memoize(({ path }) => compileGlob(path.value, 'match'));
const PATHSPEC: Syntax = memoize(({ path }) => compileGlob(path.value, 'pathspec'));
const DOUBLESTAR: Syntax = memoize(({ path }) =>
  compileGlob(joinPath('', path.value.replace(/^\/+/, '')), 'doublestar'),
);

const OLD_GLOBBING = mayNotExist({
  reason: 'generator',
  message: 'a "*" matches across folders only while the new file globbing is off',
});

function selects(patterns: readonly Pattern[], syntax: Syntax): Matcher {
  const includes = patterns.filter(({ excludes }) => !excludes).map(syntax);
  const excludes = patterns.filter((pattern) => pattern.excludes).map(syntax);
  return (path) => includes.some((matches) => matches(path)) && !excludes.some((matches) => matches(path));
}

export function searchDirectories(tree: Tree, patterns: readonly Pattern[], context: SetContext): Search {
  const isListed = (path: string): boolean => !/(^|\/)\./.test(path) || context.isSwitchedOn(HIDDEN_DIRECTORIES);
  return {
    tree,
    byDirectory: true,
    patterns,
    paths: tree.directories.filter(selects(patterns, DIRECTORY)).filter(isListed),
    matches: (pattern) => tree.directories.filter(DIRECTORY(pattern)).some(isListed),
    assumptionFor: () => undefined,
  };
}

export function searchFiles(tree: Tree, patterns: readonly Pattern[], context: SetContext): Search {
  const isNew = context.isSwitchedOn(NEW_GLOBBING);
  const syntax = isNew ? DOUBLESTAR : PATHSPEC;
  const paths = tree.files.filter(selects(patterns, syntax));
  const underNewGlobbing = lazy(() => new Set(paths.filter(selects(patterns, DOUBLESTAR))));
  const assumptionFor = (path: string): UnverifiedReason | undefined => {
    // Patterns that find nothing under the new globbing were not written for it.
    const isDisputed = !isNew && underNewGlobbing().size > 0 && !underNewGlobbing().has(path);
    return isDisputed && context.may('newFileGlobbing') && !context.showsSettings() ? OLD_GLOBBING : undefined;
  };
  return { tree, byDirectory: false, patterns, paths, matches: (one) => tree.files.some(syntax(one)), assumptionFor };
}
