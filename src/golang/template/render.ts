// Go's text/template, with the functions that Argo CD gives an ApplicationSet.

import { byText } from '../../common/memo.ts';
import type { UnverifiedReason } from '../../common/unverified.ts';
import { TemplateBudget } from './budget.ts';
import type { MissingKey } from './evaluate.ts';
import { execute, type Guess } from './execute.ts';
import { parseTemplate } from './parse.ts';
import { undefinedFunction } from './parse-pipeline.ts';
import { Failure, UnknownResult } from './stop.ts';
import type { Program } from './syntax.ts';
import type { Value } from './value.ts';

interface RenderOptions {
  readonly missingKey: MissingKey;
  /** Functions that the Argo CD in question does not have yet. */
  readonly withoutFunctions?: ReadonlySet<string>;
  /** Told how many steps the render took, however it ended. */
  readonly onSpent?: (steps: number) => void;
  /** Given the copy of the data that a template with `set`, `unset` or `merge` worked on, if it ran to its end. */
  readonly onChanged?: (data: Map<string, Value>) => void;
  /** With it, the text is a sketch and no error is certain. */
  readonly guess?: Guess;
}

/** An `error` is certain, and its offset is an index into the template's text. */
export type TemplateResult =
  | { readonly status: 'ok'; readonly text: string }
  | { readonly status: 'error'; readonly phase: 'parse' | 'execute'; readonly message: string; readonly offset: number }
  | { readonly status: 'unknown'; readonly why: UnverifiedReason };

const parsed = byText((text): Program | TemplateResult => {
  try {
    return parseTemplate(text);
  } catch (stop) {
    return outcomeOf(stop, 'parse');
  }
});

/** Never changes `data`. */
export function renderTemplate(text: string, data: Map<string, Value>, options: RenderOptions): TemplateResult {
  if (!text.includes('{{')) return { status: 'ok', text };
  const program = parsed(text);
  if ('status' in program) return program;
  for (const [name, offset] of program.functions) {
    if (options.withoutFunctions?.has(name)) return outcomeOf(undefinedFunction(name, offset), 'parse');
  }
  const budget = new TemplateBudget();
  try {
    const dot = program.hasEffects ? (budget.copy(data) as typeof data) : data;
    const output = execute(program, dot, options.missingKey, budget, options.guess);
    if (dot !== data) options.onChanged?.(dot);
    return { status: 'ok', text: output };
  } catch (stop) {
    return outcomeOf(stop, 'execute');
  } finally {
    options.onSpent?.(budget.spent);
  }
}

function outcomeOf(stop: unknown, phase: 'parse' | 'execute'): TemplateResult {
  if (stop instanceof Failure) return { status: 'error', phase, message: stop.message, offset: stop.offset };
  if (stop instanceof UnknownResult) return { status: 'unknown', why: stop.why };
  throw stop;
}
