// An import that leads nowhere, as a fault.

import type { Fault } from '../common/fault.ts';
import type { Tree } from '../tree/tree.ts';
import type { JsonnetImport } from './closure.ts';

export interface ImportFault extends Fault {
  readonly kind: 'unmatched';
  readonly tree: Tree;
  /** The path as it is written. */
  readonly written: string;
  /** Where it was looked for, in order. */
  readonly tried: readonly string[];
}

export const isImportFault = (fault: Fault): fault is ImportFault => 'tried' in fault;

const MOST_SHOWN = 4;

/** `whyUncertain` says why Argo CD may not fail on it. */
export function importFault({ at, path, target }: JsonnetImport, tree: Tree, whyUncertain?: string): ImportFault {
  const { tried = [], leavesTree = false, isFolder = false } = target.kind === 'missing' ? target : {};
  let problem = 'is not found';
  if (leavesTree) problem = 'is not in the repository';
  if (isFolder) problem = 'is a folder';
  const caveat = leavesTree && !isFolder ? 'the repo-server may have such a file' : whyUncertain;
  const shown = tried.slice(0, MOST_SHOWN).map((one) => `"${one}"`);
  return {
    kind: 'unmatched',
    at,
    tree,
    written: path.value,
    tried,
    message: `the import "${path.value}" ${problem}${caveat ? ` (${caveat})` : ''}`,
    help: shown.length > 0 ? `It is looked for at ${shown.join(', ')}.` : 'Commit the file, and import it from there.',
    isUncertain: caveat !== undefined,
  };
}
