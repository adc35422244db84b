// Reads what a failed jsonnet printed: where it failed, and whether Argo CD's go-jsonnet is sure to fail too.

import { type Span, textOf } from '../common/file.ts';
import { maskCredentials } from '../common/mask.ts';
import type { UnverifiedReason } from '../common/unverified.ts';
import { type JsonnetImport, type JsonnetModule, modulesFrom } from './closure.ts';
import { STUB_MESSAGE } from './copy.ts';
import { isWord, lexJsonnet } from './lexer.ts';
import { parseJsonnet } from './parser.ts';
import type { JsonnetProgram } from './program.ts';
import type { JsonnetRun } from './run.ts';
import { lineAround, scanJsonnet } from './script.ts';

export type JsonnetFailure =
  /** It needed an import that was missing or could not be read. */
  | { readonly kind: 'import'; readonly needed: JsonnetImport }
  | { readonly kind: 'unknown'; readonly why: UnverifiedReason }
  | {
      readonly kind: 'failed';
      readonly at: Span;
      readonly message: string;
      readonly isCertain: boolean;
      /** For a failure in an imported file: the line of the entry that led to it. */
      readonly calledAt?: Span;
    };

const MOST_MESSAGE_LENGTH = 400;

/** `module-3.jsonnet:4:5-9`, or `module-3.jsonnet:(4:5)-(6:1)`. */
const LOCATION = /module-(\d+)\.jsonnet:\(?(\d+):/;
/** The C++ program says `STATIC ERROR: LOCATION: text`. Go's has no label, and no colon. */
const STATIC_ERROR = /^(?:(?:STATIC|RUNTIME) ERROR: )?(\S*module-\d+\.jsonnet:[\d(]\S*) (.*)/m;

/** Faults of the language itself, in the words of both programs. */
const STATIC_FAULT =
  /^(unknown variable|duplicate (field|local|function parameter)|can't use (self|super)|no top-level)/i;
const RUNTIME_FAULT =
  /^(undefined external variable|duplicate field name|couldn't manifest function|only functions can be called|array bounds error|index -?\d+ out of bounds|division by zero)/i;
/** These may also come from a call of `std`, whose functions take other types and names from one program to the next. */
const USAGE_FAULT =
  /^(function parameter \w+ not bound|function has no parameter|missing argument|too many args|function expected|binary operator|unexpected type|condition must be boolean|can only index)/i;

const DOES_NOT_RUN: UnverifiedReason = {
  reason: 'jsonnet',
  message: 'the jsonnet on PATH does not run with an empty home folder, or its error was not understood',
};

export function failureOf(run: JsonnetRun, entry: JsonnetModule, program: JsonnetProgram): JsonnetFailure {
  const failure = readStderr(run.stderr, entry, program);
  if (failure.kind !== 'failed') return failure;
  // Masked before it is cut, which could leave a password without the "@" that shows it to be one.
  const message = maskCredentials(failure.message).replace(/\s+/g, ' ').slice(0, MOST_MESSAGE_LENGTH);
  return { ...failure, message: message.replace(/\.$/, ''), isCertain: failure.isCertain && !run.mayDiffer };
}

function readStderr(stderr: string, entry: JsonnetModule, program: JsonnetProgram): JsonnetFailure {
  const [, location = '', staticMessage = ''] = STATIC_ERROR.exec(stderr) ?? [];
  const frame = frameAt(location, program);
  if (frame) {
    // An older program may reject syntax that Argo CD's accepts, so our own parser must reject it too.
    const isCertain = STATIC_FAULT.test(staticMessage) || parseJsonnet(frame.module.file) === 'syntax';
    return { kind: 'failed', at: frame.at, message: staticMessage, isCertain };
  }

  const start = stderr.search(/^RUNTIME ERROR: /m);
  if (start < 0) return { kind: 'unknown', why: DOES_NOT_RUN };
  const [text = '', ...trace] = stderr.slice(start + 'RUNTIME ERROR: '.length).split('\n\t');
  const message = text.trim();
  const frames = trace.map((line) => frameAt(line, program));
  const own = frames.filter((one) => one !== undefined);
  const inEntry = own.find(({ module }) => module === entry);
  const isInStd = /^\S*(<std>|std\.jsonnet|<builtin>|adjusted-std)/.test(trace[0] ?? '');
  return (
    stubFailure(message, program) ?? {
      kind: 'failed',
      at: own[0]?.at ?? topLevelLine(entry),
      message,
      isCertain: !isInStd && failsEverywhere(message, own[0]?.line ?? '', entry),
      calledAt: inEntry === own[0] ? undefined : inEntry?.at,
    }
  );
}

/** For a failure with no line, such as arguments that do not fit: the file's own function, if that is easily seen. */
const topLevelLine = ({ file }: JsonnetModule): Span => lineAround(file, Math.max(0, file.text.search(/^function\b/m)));

interface Frame {
  readonly module: JsonnetModule;
  readonly at: Span;
  readonly line: string;
}

function frameAt(location: string, { modules }: JsonnetProgram): Frame | undefined {
  const [, index, lineNumber] = LOCATION.exec(location) ?? [];
  const module = modules[Number(index)];
  if (!module) return undefined;
  const linesAbove = module.file.text.split('\n', Number(lineNumber) - 1);
  const lineStart = linesAbove.reduce((offset, { length }) => offset + length + 1, 0);
  const line = lineAround(module.file, lineStart);
  return { module, at: module.writtenAt ?? line, line: textOf(line) };
}

function stubFailure(message: string, { modules, variables }: JsonnetProgram): JsonnetFailure | undefined {
  const [, kind, index, position] = STUB_MESSAGE.exec(message) ?? [];
  if (kind === 'variable') {
    const why = variables[Number(index)]?.value;
    return typeof why === 'object' ? { kind: 'unknown', why } : undefined;
  }
  const module = modules[Number(index)];
  const needed = module?.imports[Number(position)];
  if (needed) return { kind: 'import', needed };
  const problem = module && scanJsonnet(module.file).problem;
  if (!problem) return undefined;
  const at = module.writtenAt ?? lineAround(module.file, problem.start);
  return { kind: 'failed', at, message: problem.message, isCertain: true };
}

/** Whether a failure outside `std` is one that every implementation has. `line` is the one that failed. */
function failsEverywhere(message: string, line: string, entry: JsonnetModule): boolean {
  const field = /^field does not exist: (.*)/i.exec(message)?.[1];
  if (field !== undefined) {
    // It may be a function that only Argo CD's `std` has.
    const scripts = modulesFrom([entry]).map(({ file }) => scanJsonnet(file));
    return !scripts.some(({ stdNames, passesStd }) => passesStd || stdNames.has(field));
  }
  if (RUNTIME_FAULT.test(message)) return true;
  if (USAGE_FAULT.test(message)) return !/\bstd\b/.test(line);
  const raises = lexJsonnet(line).tokens.some((token) => isWord(token, 'error') || isWord(token, 'assert'));
  return raises && !/^(max stack frames|builtin function)/i.test(message);
}
