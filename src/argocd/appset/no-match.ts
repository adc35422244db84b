// The entries of a git generator that match nothing.

import { cached } from '../../common/memo.ts';
import { didYouMean } from '../../common/suggest.ts';
import type { UnverifiedReason } from '../../common/unverified.ts';
import type { Tree } from '../../tree/tree.ts';
import type { SetContext, SetFault } from './context.ts';
import type { Pattern, Search } from './git-search.ts';

const SILENT = 'Argo CD reports no error for this';

/** An entry that names one path must match by itself. Of the patterns, one that matches is enough. */
export function noteMatches(
  search: Search,
  label: string,
  why: UnverifiedReason | undefined,
  context: SetContext,
): void {
  const { patterns, paths } = search;
  const note = (pattern: Pattern, isMatched: boolean): void => {
    const { file, start } = pattern.path;
    const entry = cached(context.matched, `${file.path} ${start}`, () => ({ fault: undefined, isMatched }));
    entry.isMatched ||= isMatched;
    if (!entry.isMatched) entry.fault ??= { ...unmatched(pattern, search, label), unverified: why };
  };
  const includes = patterns.filter(({ excludes }) => !excludes);
  const first = includes[0] ?? patterns[0];
  for (const pattern of patterns) {
    const matchesByItself = isLiteral(pattern) ? search.matches(pattern) : true;
    const isBlamedForNoMatch = pattern === first && paths.length === 0;
    note(pattern, matchesByItself && !isBlamedForNoMatch);
  }
}

const isLiteral = ({ path }: Pattern): boolean => !/[*?[{\\]/.test(path.value);

function unmatched(pattern: Pattern, { tree, byDirectory }: Search, label: string): SetFault {
  const { path: at, excludes } = pattern;
  const tidy = at.value.replace(/^\.?\/+|\/+$/g, '');
  const advice = tidy === at.value ? adviceFor(tidy, tree, byDirectory) : didYouMean(tidy);
  const outcome = excludes ? 'and excludes nothing' : 'and deletes the apps that the generator made before';
  const isAbsent = isLiteral(pattern) && !advice && tree.lookup(tidy).kind === 'missing';
  return {
    kind: 'unmatched',
    at,
    message: `"${at.value}" matches no ${byDirectory ? 'folder' : 'file'} at ${label}`,
    help: `${advice}${SILENT}, ${outcome}.`,
    missingPath: isAbsent ? { tree, path: tidy, wants: byDirectory ? 'directory' : 'file' } : undefined,
  };
}

function adviceFor(pattern: string, tree: Tree, byDirectory: boolean): string {
  if (!byDirectory) return '';
  if (pattern.includes('**')) return 'Here "**" matches one level only. ';
  const isHidden = /(^|\/)\./.test(pattern) && tree.kind(pattern) === 'directory';
  return isHidden ? 'Folders that start with a dot need reposerver.include.hidden.directories. ' : '';
}
