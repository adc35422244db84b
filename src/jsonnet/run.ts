// Runs the jsonnet on PATH, confined, on a private copy of a program.

import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { type Ended, runConfined } from '../common/confined.ts';
import { LIMITS } from '../common/limits.ts';
import { cached, lazy } from '../common/memo.ts';
import { findProgram } from '../common/program.ts';
import { makeScratch, type Scratch, ScratchError } from '../common/scratch.ts';
import { isUnverified, type UnverifiedReason } from '../common/unverified.ts';
import { isJson } from '../yaml/json.ts';
import { ALL_ENTRIES, type Copy, copyOfProgram } from './copy.ts';
import { contentHash, type JsonnetProgram, programKey } from './program.ts';
import { OWN_YAML_MARK } from './std.ts';

export interface JsonnetRun extends Ended {
  /** The C++ program parsed some YAML by itself, so its values may not be Argo CD's. */
  readonly mayDiffer: boolean;
}

type RunOrReason = JsonnetRun | UnverifiedReason;

interface WrittenCopy extends Copy {
  readonly directory: string;
}

/** One for each entry, or one reason for all. */
export type JsonnetRuns = readonly RunOrReason[] | UnverifiedReason;

/** Argo CD allows 500 frames, but the C++ program needs more of them for the same code. */
const MOST_FRAMES = 2000;

const NOT_ON_PATH: UnverifiedReason = {
  reason: 'jsonnet',
  message: 'the Jsonnet is not evaluated, because jsonnet is not on PATH',
};
const TOO_MANY: UnverifiedReason = {
  reason: 'limit',
  message: `more than ${LIMITS.jsonnetPrograms} different sources of Jsonnet are evaluated`,
};
const CLOSED: UnverifiedReason = { reason: 'limit', message: 'the run ended first' };

/** Each entry's own result, from a run of them all. Empty if that run failed, or its output cannot be trusted. */
function resultsIn(run: RunOrReason): RunOrReason[] {
  if (isUnverified(run) || !run.succeeded || run.mayDiffer || !isJson(run.stdout)) return [];
  const values: unknown = JSON.parse(run.stdout);
  return Array.isArray(values) ? values.map((value) => ({ ...run, stdout: JSON.stringify(value) })) : [];
}

/** One evaluation for each content, so Jsonnet that a change leaves alone is evaluated once for both sides. */
export class Jsonnet {
  private readonly runs = new Map<string, Promise<JsonnetRuns>>();
  /** By the contents of the entries. Files that timed out once are not run again for other apps or variables. */
  private readonly timeouts = new Map<string, UnverifiedReason>();
  private readonly processes = new Set<() => void>();
  private readonly inTurn = pLimit(availableParallelism());
  private readonly path = lazy(() => findProgram('jsonnet', this.env));
  private readonly version = lazy(() => this.start(['--version'], this.folder().directory));
  private scratch: Scratch | undefined;
  private isClosed = false;

  constructor(
    private readonly env: NodeJS.ProcessEnv,
    private readonly seconds: number = LIMITS.jsonnetSeconds,
  ) {}

  async evaluate(program: JsonnetProgram): Promise<JsonnetRuns> {
    if (!this.path()) return NOT_ON_PATH;
    const key = programKey(program);
    if (!this.runs.has(key) && this.runs.size >= LIMITS.jsonnetPrograms) return TOO_MANY;
    return cached(this.runs, key, () => this.inTurn(() => this.runEntries(program, key)));
  }

  close(): void {
    this.isClosed = true;
    this.scratch?.remove();
  }

  /** Starting the program costs more than most files do, so they are run one by one only to tell their faults apart. */
  private async runEntries(program: JsonnetProgram, key: string): Promise<JsonnetRuns> {
    const entriesKey = program.entries.map(({ file }) => contentHash(file)).join();
    const copy = this.whySkipped(entriesKey) ?? this.write(program, key);
    if (isUnverified(copy)) return copy;
    const together = copy.entryFiles.length > 1 ? resultsIn(await this.runFile(ALL_ENTRIES, copy, entriesKey)) : [];
    const results = together.length === copy.entryFiles.length ? together : [];
    for (const file of copy.entryFiles.slice(results.length)) results.push(await this.runFile(file, copy, entriesKey));
    rmSync(copy.directory, { recursive: true, force: true });
    return results;
  }

  private whySkipped(entriesKey: string): UnverifiedReason | undefined {
    return this.isClosed ? CLOSED : this.timeouts.get(entriesKey);
  }

  private async runFile(file: string, { flags, directory }: WrittenCopy, entriesKey: string): Promise<RunOrReason> {
    const skipped = this.whySkipped(entriesKey);
    if (skipped) return skipped;
    const startedAt = performance.now();
    const ended = await this.start([...flags, '--max-stack', `${MOST_FRAMES}`, file], directory);
    if (!isUnverified(ended))
      return { ...ended, mayDiffer: ended.stderr.includes(OWN_YAML_MARK) && !(await this.isGo()) };
    // A timer may fire a moment early.
    const timedOut = performance.now() - startedAt > this.seconds * 990;
    // Files that are too slow together may each be fast enough.
    if (timedOut && file !== ALL_ENTRIES) this.timeouts.set(entriesKey, ended);
    return ended;
  }

  private write(program: JsonnetProgram, key: string): WrittenCopy | UnverifiedReason {
    const copy = copyOfProgram(program);
    try {
      const scratch = this.folder();
      const directory = join(scratch.directory, key);
      scratch.write(() => {
        mkdirSync(directory);
        for (const [name, content] of copy.files) writeFileSync(join(directory, name), content);
      });
      return { ...copy, directory };
    } catch (error) {
      if (!(error instanceof ScratchError)) throw error;
      return { reason: 'jsonnet', message: `jsonnet needs a copy of the files. ${error.message}` };
    }
  }

  private folder(): Scratch {
    this.scratch ??= makeScratch('jsonnet', {
      env: this.env,
      beforeRemove: () => {
        this.isClosed = true;
        for (const kill of this.processes) kill();
      },
    });
    return this.scratch;
  }

  private start(args: readonly string[], directory: string): Promise<Ended | UnverifiedReason> {
    const { env, seconds, processes } = this;
    const watch = (kill: () => void): (() => void) => {
      processes.add(kill);
      return () => processes.delete(kill);
    };
    const program = { name: 'jsonnet', path: this.path() ?? '', homes: ['HOME'] };
    return runConfined(program, args, { directory, env, seconds, watch });
  }

  private async isGo(): Promise<boolean> {
    const ended = await this.version();
    return !isUnverified(ended) && ended.stdout.includes('Go implementation');
  }
}
