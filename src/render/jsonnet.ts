// The Jsonnet of a directory source, evaluated by the real jsonnet as far as that is possible.

import { uniqueBy } from '../common/collections.ts';
import type { Fault } from '../common/fault.ts';
import { type Span, startOfFile } from '../common/file.ts';
import { isUnverified, type UnverifiedReason } from '../common/unverified.ts';
import { type JsonnetImport, type JsonnetModule, modulesFrom } from '../jsonnet/closure.ts';
import { failureOf, type JsonnetFailure } from '../jsonnet/failure.ts';
import { forcedImports } from '../jsonnet/forced.ts';
import { importFault } from '../jsonnet/import-fault.ts';
import type { JsonnetProgram } from '../jsonnet/program.ts';
import type { Jsonnet, JsonnetRun } from '../jsonnet/run.ts';
import { type JsonnetInput, namesArgoObjects } from './jsonnet-input.ts';
import { readEvaluated } from './jsonnet-output.ts';
import { appGap, joinOutputs, type RenderOutput } from './output.ts';

const NOT_EVALUATED = 'it fails only if its value is needed, and the file was not evaluated to the end';

export async function renderJsonnet({ program, faults }: JsonnetInput, jsonnet: Jsonnet): Promise<RenderOutput> {
  if (faults.length > 0) return brokenBy(faults);
  if (isUnverified(program)) return { objects: [], gaps: [{ why: program }], faults: [] };

  const runs = await jsonnet.evaluate(program);
  const outputs = program.entries.map((entry, index) => {
    if (isUnverified(runs)) return unevaluated(entry, program, runs);
    const run = runs[index] as JsonnetRun | UnverifiedReason;
    if (isUnverified(run)) return unevaluated(entry, program, run, startOfFile(entry.file));
    if (run.succeeded) return readEvaluated(run, entry, program);
    return afterFailure(failureOf(run, entry, program), entry, program);
  });
  return withoutRepeats(joinOutputs(outputs));
}

const brokenBy = (faults: readonly Fault[]): RenderOutput => ({
  objects: [],
  gaps: faults.map(({ at }) => ({ at, why: 'fault' })),
  faults,
});

function afterFailure(failure: JsonnetFailure, entry: JsonnetModule, program: JsonnetProgram): RenderOutput {
  if (failure.kind === 'unknown') return unevaluated(entry, program, failure.why);
  if (failure.kind === 'import') return withoutImport(failure.needed, entry, program);

  const { at, message, isCertain, calledAt } = failure;
  // An app's variable is written here, but what jsonnet says of it may quote another repository's files.
  const quoted = program.tree.origin.kind === 'foreign' ? '' : `: ${message}`;
  if (!isCertain) {
    const why = `the jsonnet on PATH fails here, and Argo CD's may not${quoted}`;
    return unevaluated(entry, program, { reason: 'jsonnet', message: why }, at);
  }
  const fault: Fault = {
    kind: 'template',
    at,
    message: `the Jsonnet does not evaluate${quoted}`,
    help: "Run jsonnet on the file with the app's variables to see more.",
    quote: 'Failed to evaluate jsonnet',
    related: calledAt && { at: calledAt, message: 'its value is needed here' },
  };
  return brokenBy([fault]);
}

function withoutImport(needed: JsonnetImport, entry: JsonnetModule, program: JsonnetProgram): RenderOutput {
  const { target, at } = needed;
  if (target.kind === 'unknown') return unevaluated(entry, program, target.why, at);
  const fault = importFault(needed, program.tree);
  if (!fault.isUncertain)
    return brokenBy(missingImports(entry, program, needed).filter(({ isUncertain }) => !isUncertain));
  const why: UnverifiedReason = { reason: 'jsonnet', message: 'an import from outside the repository is not read' };
  return unevaluated(entry, program, why, at, needed);
}

/** For a file that gave no output: its missing imports, and a gap that says whether it may hide apps. */
function unevaluated(
  entry: JsonnetModule,
  program: JsonnetProgram,
  why: UnverifiedReason,
  at?: Span,
  needed?: JsonnetImport,
): RenderOutput {
  const faults = missingImports(entry, program, needed);
  const mayHideApps = namesArgoObjects(modulesFrom([entry]), program);
  const gap = mayHideApps ? appGap(at ?? startOfFile(entry.file), why) : { at, why };
  return { objects: [], gaps: [gap], faults };
}

/** `needed` is the one that the evaluation stopped at. */
function missingImports(entry: JsonnetModule, program: JsonnetProgram, needed: JsonnetImport | undefined): Fault[] {
  const starts = [entry, ...program.variables.flatMap(({ code }) => code ?? [])];
  const missing = modulesFrom(starts).flatMap(({ imports }) =>
    imports.filter(({ target }) => target.kind === 'missing'),
  );
  if (missing.length === 0) return [];
  const forced = forcedImports(entry);
  return missing.map((one) =>
    importFault(one, program.tree, one === needed || forced.has(one) ? undefined : NOT_EVALUATED),
  );
}

/** The files of a source share their libraries, and so their faults. Of two on one line, the certain one is kept. */
function withoutRepeats({ objects, gaps, faults }: RenderOutput): RenderOutput {
  const placeOf = ({ at }: { readonly at?: Span }): string => `${at?.file.path} ${at?.start}`;
  const certain = new Set(faults.filter(({ isUncertain }) => !isUncertain).map(placeOf));
  const kept = faults.filter((fault) => !fault.isUncertain || !certain.has(placeOf(fault)));
  return {
    objects,
    gaps: uniqueBy(gaps, (gap) => `${placeOf(gap)} ${JSON.stringify(gap.why)}`),
    faults: uniqueBy(kept, (fault) => `${placeOf(fault)} ${fault.message}`),
  };
}
