// Reads what Helm says of a failure: what kind it is, and the place in the chart that it names.
import type { FileText, Span, TreeFile } from '../common/file.ts';
import { clip } from '../common/words.ts';
import { getFields } from '../yaml/node.ts';
import { positionOf } from '../yaml/position.ts';
import { parseYaml, textOfFile } from '../yaml/read.ts';
import { isTemplateAt } from '../yaml/template.ts';
import type { Chart } from './chart.ts';
import type { ChartFiles } from './run.ts';
import { pathOfTemplate } from './template-path.ts';

export interface TemplateFailure {
  /**
   * - `parse`: a template does not parse, whatever the values are.
   * - `chart`: Helm refuses Chart.yaml.
   * - `output`: what a template printed is no YAML.
   * - `execution`: all else.
   */
  readonly kind: 'parse' | 'chart' | 'output' | 'execution';
  /** On one line, and without the places. */
  readonly message: string;
  /** Undefined if it names no file. */
  readonly at: Span | undefined;
  /** Another Helm than the one on PATH may have the function that this one lacks. */
  readonly lacksNewerFunction: boolean;
}

const NEWER_FUNCTION =
  /function "(toYamlPretty|fromToml|mustTo(Yaml|Toml)|sha512sum|(must)?[dD]uration\w+|mustToDuration)" not defined/;

/** `CHART/PATH:LINE` or `CHART/PATH:LINE:COLUMN`. */
const PLACE = /[^\s("/]+\/((?:charts\/[^\s:]+\/)?templates\/[^:\n"]+):(\d+)(?::(\d+))?/g;
const MOST_CHARACTERS = 400;

export function readFailure(text: string, chart: Chart, files: ChartFiles): TemplateFailure {
  const flat = text.replace(/\s+/g, ' ');
  const lacksNewerFunction = NEWER_FUNCTION.test(flat);
  const field = fieldOfChartIn(flat);
  if (field) {
    const at = getFields(chart.metadata).get(field) ?? chart.metadata;
    // Another cluster may meet the chart's kubeVersion, so that failure is not the chart's alone.
    const kind = field === 'kubeVersion' ? 'execution' : 'chart';
    return { kind, message: clip(flat, MOST_CHARACTERS), at, lacksNewerFunction };
  }

  const [, name, problem] =
    /^YAML parse error on [^/\s]+\/(.+?): (?:error converting YAML to JSON: )?(?:yaml: )?(.*)/.exec(flat) ?? [];
  if (name && problem) {
    const file = fileOfTemplate(name, files);
    const line = Number(/^line (\d+)/.exec(problem)?.[1] ?? 1);
    const message = clip(`what it prints is not valid YAML: ${problem.replace(/^line \d+: /, '')}`, MOST_CHARACTERS);
    return { kind: 'output', message, at: file && lineOfOutput(textOfFile(file), line), lacksNewerFunction };
  }

  // In a chain of includes the innermost comes last.
  const places = [...text.matchAll(PLACE)].flatMap(([, path = '', line, column]) => {
    const file = fileOfTemplate(path, files);
    return file ? [spanAt(textOfFile(file), Number(line), column === undefined ? undefined : Number(column))] : [];
  });
  const cause = /^(?:parse|execution) error at \(.*?\): (.*)/.exec(flat)?.[1] ?? innermostCause(flat);
  const kind = flat.startsWith('parse error at') ? 'parse' : 'execution';
  return { kind, message: clip(cause, MOST_CHARACTERS), at: places.at(-1), lacksNewerFunction };
}

function fieldOfChartIn(message: string): string | undefined {
  if (message.startsWith('library charts are not installable')) return 'type';
  if (message.startsWith('chart requires kubeVersion')) return 'kubeVersion';
  if (message.startsWith('cannot load Chart.yaml')) return 'metadata';
  if (!message.startsWith('validation: ')) return undefined;
  return /^validation: chart\.metadata\.(\w+)/.exec(message)?.[1] ?? 'dependencies';
}

function innermostCause(message: string): string {
  const [, expression, cause] = /.*executing "[^"]*" at <(.*?)>: (.*)/.exec(message) ?? [];
  return cause ? `${cause.replace(/^error calling \w+: (template: )?/, '')}, at ${expression}` : message;
}

const fileOfTemplate = (name: string, files: ChartFiles): TreeFile | undefined =>
  files.get(pathOfTemplate(name, files) ?? '');

/** The action around a column, which Go counts from 0, or else the line's text. */
function spanAt(file: FileText, line: number, column: number | undefined): Span {
  const lines = file.text.split('\n');
  const index = Math.max(0, Math.min(line, lines.length) - 1);
  const text = lines[index] ?? '';
  const lineStart = lines.slice(0, index).reduce((sum, { length }) => sum + length + 1, 0);
  const opening = column === undefined ? -1 : text.lastIndexOf('{{', column);
  const closing = opening < 0 ? -1 : text.indexOf('}}', opening);
  const start = opening < 0 ? Math.max(0, text.search(/\S/)) : opening;
  return { file, start: lineStart + start, end: lineStart + (closing < 0 ? text.trimEnd().length : closing + 2) };
}

/**
 * Maps a line of a template's output, which is what Helm counts, to a line of the template. A syntax error in the
 * template's literal text wins. Otherwise the last action that prints a value, at or before that line, is blamed.
 */
function lineOfOutput(file: FileText, outputLine: number): Span {
  const lines = file.text.split('\n');
  const isAction = (line: string): boolean => /^\s*\{\{.*\}\}\s*$/.test(line);
  const literal = lines.map((line) => (isAction(line) ? '' : line.replace(/\{\{.*?\}\}/g, 'x'))).join('\n');
  const problem = parseYaml({ ...file, text: literal }).documents.find((document) => document.problem)?.problem;
  if (problem?.kind === 'syntax' && !isTemplateAt(problem.at))
    return spanAt(file, positionOf(problem.at).line, undefined);
  const printsValue = (line: string): boolean => /\{\{(?!-?\s*(if|else|end|range|with|\/\*|\$\w+ *:?=))/.test(line);
  // An action that stands alone on its line often prints no line.
  let printed = 0;
  const reached = lines.findIndex((line) => (printsValue(line) || !isAction(line)) && ++printed >= outputLine);
  const index = lines.slice(0, reached < 0 ? undefined : reached + 1).findLastIndex(printsValue);
  return spanAt(file, index < 0 ? outputLine : index + 1, undefined);
}
