import { inline } from '../common/printable.ts';
import { beforeSignalExit } from '../common/signals.ts';
import { plural } from '../common/words.ts';
import type { Fix, Report } from '../report/report.ts';
import { applyFixes } from './apply.ts';
import type { Outcome } from './edit.ts';

/** A fixed path can reveal files with faults of their own. Fixes that undo each other must still end. */
const ROUNDS = 5;

type Say = (message: string) => void;

function tally(done: readonly Fix[]): string {
  const files = new Set(done.map(({ file }) => file)).size;
  return done.length ? `Made ${plural(done.length, 'change')} in ${plural(files, 'file')}.` : 'No file was changed.';
}

/** Lints and fixes in turn, says what changed, and returns the report on the files as they are left. */
export async function lintAndFix(lint: () => Promise<Report>, say: Say): Promise<Report> {
  const done: Fix[] = [];
  // This also lets the round under way finish, so that no temporary file is left beside the user's.
  const stopListening = beforeSignalExit((signal) => say(`Stopped by ${signal}. ${tally(done)}`));
  const report = await fixInRounds(lint, say, done).finally(stopListening);
  say(tally(done));
  return report;
}

async function fixInRounds(lint: () => Promise<Report>, say: Say, done: Fix[]): Promise<Report> {
  const tell = (verb: string, { file, line }: Fix, text: string): void =>
    say(inline(`${verb} ${file}:${line}: ${text}`));
  let skipped: Outcome['skipped'] = [];
  let report = await lint();
  for (let round = 0; round < ROUNDS; round++) {
    const fixes = report.findings.flatMap(({ fix, branch }) => (fix && !branch ? [fix] : []));
    const outcome = applyFixes(report.run.root, fixes);
    skipped = outcome.skipped;
    if (!outcome.applied.length) break;
    for (const fix of outcome.applied) {
      tell('Fixed', fix, `"${fix.original}" is now "${fix.replacement}"`);
      done.push(fix);
    }
    report = await lint();
  }
  // Only the last round's: a fix that overlapped another may have gone in since.
  for (const { fix, reason } of skipped) tell('Did not fix', fix, reason);
  return report;
}
