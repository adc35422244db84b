// YAML in a template's string, such as inline values, can be broken whatever an unknown parameter holds.

import type { Span } from '../../common/file.ts';
import { UNKNOWN_MARK } from '../../golang/template/execute.ts';
import type { Problem } from '../../yaml/document.ts';
import type { Scalar } from '../../yaml/node.ts';
import { parseYaml } from '../../yaml/read.ts';
import { isTemplateAt } from '../../yaml/template.ts';
import { lineWithin } from './line-within.ts';
import type { Renderer, Sketch } from './render.ts';

export interface BrokenYaml {
  readonly at: Span;
  readonly message: string;
  /** No value of the unknown parameters makes it parse. */
  readonly isCertain: boolean;
  /** The line at fault holds a placeholder that the set does not fill in. */
  readonly hasPlaceholder: boolean;
  /** A `{{...}}` that is left at the start of an unquoted value on that line, where YAML takes it for a mapping. */
  readonly leftover: string | undefined;
}

const MARK_OUTSIDE_VALUE = new RegExp(`^(?![ \\t]*[-#] )(?:(?!: ).)*${UNKNOWN_MARK}`, 'm');
const PRINTS_LINES = /\{\{[^}]*(indent|toYaml|toPrettyJson|\\n)/;

/** Parses the string with a word, and with nothing, for each unknown value, and with each unknown condition true and false. */
export function brokenYamlIn(template: Scalar, renderer: Renderer): BrokenYaml | undefined {
  const whenTrue = renderer.sketch(template.text, true);
  const whenFalse = whenTrue?.hasGuessedCondition ? renderer.sketch(template.text, false) : whenTrue;
  if (!whenTrue || !whenFalse) return undefined;
  return brokenInAll(whenTrue === whenFalse ? [whenTrue] : [whenTrue, whenFalse], template);
}

/** The same for a string that is rendered in full. */
export const brokenYamlOf = (rendered: Scalar): BrokenYaml | undefined =>
  brokenInAll([{ text: rendered.text, hasGuessedCondition: false }], rendered);

function brokenInAll(sketches: readonly Sketch[], template: Scalar): BrokenYaml | undefined {
  const problemsWith = (filler: string): (Problem | undefined)[] =>
    sketches.map((sketch) => problemOf(sketch, filler, template));

  const withWord = problemsWith('x');
  const [problem] = withWord;
  if (!problem || !withWord.every(Boolean)) return undefined;
  const failsWhenEmpty = problemsWith('').every(Boolean);
  // An unknown value that may be whole lines can be what makes the rest fit.
  const mayBeLines = PRINTS_LINES.test(template.text) || sketches.some(({ text }) => MARK_OUTSIDE_VALUE.test(text));
  if (mayBeLines && !failsWhenEmpty) return undefined;
  return {
    at: lineInTemplate(problem.at, template),
    message: problem.message,
    isCertain: failsWhenEmpty && !mayBeLines && !sketches.some(({ hasGuessedCondition }) => hasGuessedCondition),
    hasPlaceholder: isTemplateAt(problem.at),
    leftover: /^[ \t]*(?:- |[\w./-]+: )+ *(\{\{.*?\}\})/.exec(lineOf(problem.at))?.[1],
  };
}

const lineOf = ({ file: { text }, start }: Span): string =>
  text.slice(text.lastIndexOf('\n', start) + 1).split('\n', 1)[0] ?? '';

function problemOf({ text }: Sketch, filler: string, { file }: Scalar): Problem | undefined {
  const [document] = parseYaml({ ...file, text: text.replaceAll(UNKNOWN_MARK, filler) }).documents;
  return document?.problem?.kind === 'syntax' ? document.problem : undefined;
}

/** The line of the same number if rendering kept the count of lines, else the only one of the same text. */
function lineInTemplate({ file, start }: Span, template: Scalar): Span {
  const [rendered, written] = [file.text.split('\n'), template.text.split('\n')];
  const number = file.text.slice(0, start).split('\n').length - 1;
  const alike = [...written.keys()].filter((index) => written[index] === rendered[number]);
  const onlyAlike = alike.length === 1 ? alike[0] : undefined;
  const index = rendered.length === written.length ? number : onlyAlike;
  if (index === undefined) return template;
  const offset = written.slice(0, index).reduce((length, line) => length + line.length + 1, 0);
  return lineWithin(template, template.text, offset);
}
