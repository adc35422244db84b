import {
  accessSync,
  closeSync,
  constants,
  fchmodSync,
  fchownSync,
  fsyncSync,
  openSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, isAbsolute, join, sep } from 'node:path';
import { groupBy, uniqueBy } from '../common/collections.ts';
import type { Fix } from '../report/report.ts';
import { type Outcome, spliceFixes } from './edit.ts';

/** Applies what it can, and says why not for the rest. Equal fixes, as from two findings on one value, count once. */
export function applyFixes(root: string, fixes: readonly Fix[]): Outcome {
  const edits = fixes.filter(({ original, replacement }) => original !== replacement);
  const distinct = uniqueBy(edits, (fix) =>
    JSON.stringify([fix.file, fix.line, fix.column, fix.original, fix.replacement]),
  );
  const outcomes = [...groupBy(distinct, ({ file }) => file)].map(([file, own]) => fixFile(root, file, own));
  return { applied: outcomes.flatMap(({ applied }) => applied), skipped: outcomes.flatMap(({ skipped }) => skipped) };
}

function fixFile(root: string, file: string, fixes: readonly Fix[]): Outcome {
  const skipAll = (reason: string): Outcome => ({ applied: [], skipped: fixes.map((fix) => ({ fix, reason })) });
  const names = file.replaceAll(sep, '/').split('/');
  if (isAbsolute(file) || names.some((name) => name === '..' || name.toLowerCase() === '.git')) {
    return skipAll('the file is outside the tree');
  }
  try {
    const path = join(realpathSync(root), file);
    if (realpathSync(path) !== path) return skipAll('the file is reached through a link');
    if (!statSync(path).isFile()) return skipAll('it is not a regular file');
    // A rename would replace a read-only file without complaint.
    accessSync(path, constants.W_OK);
    const { bytes, ...outcome } = spliceFixes(readFileSync(path), fixes);
    if (outcome.applied.length) replaceFile(path, bytes);
    return outcome;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (!code) throw error;
    return skipAll(code === 'ENOENT' ? 'the file is not on disk' : `the file cannot be written (${code})`);
  }
}

/** A reader, or a crash, finds either the old file or the new one. */
function replaceFile(path: string, bytes: Buffer): void {
  const { mode, uid, gid } = statSync(path);
  const temporary = join(dirname(path), `.gitops-lint-${crypto.randomUUID()}.tmp`);
  const descriptor = openSync(temporary, 'wx', 0o600);
  try {
    try {
      writeFileSync(descriptor, bytes);
      // Root in a container must not take over the user's files. Nobody else may give a file away.
      if (process.getuid?.() === 0) fchownSync(descriptor, uid, gid);
      fchmodSync(descriptor, mode & 0o7777);
      fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
    renameSync(temporary, path);
  } finally {
    rmSync(temporary, { force: true });
  }
}
