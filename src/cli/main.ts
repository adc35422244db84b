#!/usr/bin/env node
import { tuneEngine } from '../common/engine.ts';
import { run } from './run.ts';
import { sayFailure } from './terminal.ts';

tuneEngine();

const EXIT = { passed: 0, failed: 1, couldNotRun: 2 };

// A failed write is handled where it is made. Without a listener it would also be an uncaught exception.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

// Node's own exit code for a crash is 1, which here means findings.
process.on('uncaughtException', (error) => {
  sayFailure(error);
  process.exit(EXIT.couldNotRun);
});

// Setting exitCode, unlike exit(), lets a slow pipe drain.
process.exitCode = EXIT.couldNotRun;
run(process.argv.slice(2)).then((passed) => {
  process.exitCode = passed ? EXIT.passed : EXIT.failed;
}, sayFailure);
