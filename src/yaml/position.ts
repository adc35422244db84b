import { partitionPoint } from '../common/collections.ts';
import type { FileText, Span } from '../common/file.ts';
import { keyOf, type Node } from './node.ts';

const lineTables = new WeakMap<FileText, readonly number[]>();

/** Where a finding about a span or a node sits. It never spans lines, and columns count characters. */
export function positionOf(span: Span | Node): Position {
  const { file, start, end } = 'kind' in span && sitsOnKey(span) ? keyOf(span) : span;
  const starts = lineStarts(file);
  const index = lineIndex(starts, start);
  const line = index + 1;
  const lineStart = starts[index] ?? 0;
  const text = lineText(file, line);
  const rest = text.slice(start - lineStart, end - lineStart);
  const column = characters(text.slice(0, start - lineStart)) + 1;
  const width = characters(end > lineStart + text.length ? rest.trimEnd() : rest);
  return { file: file.path, line, column, endLine: line, endColumn: column + width };
}

/** A line without its line end. Lines start at 1, and one that does not exist is empty. */
export function lineText(fileText: FileText, line: number): string {
  const starts = lineStarts(fileText);
  const start = starts[line - 1];
  if (start === undefined) return '';
  const next = starts[line];
  if (next === undefined) return fileText.text.slice(start);
  return fileText.text.slice(start, fileText.text.endsWith('\r\n', next) ? next - 2 : next - 1);
}

/** The index of the last of the ascending `starts` that is not past `offset`. */
export function lineIndex(starts: readonly number[], offset: number): number {
  const firstPast = partitionPoint(starts, (start) => start <= offset);
  return Math.max(0, firstPast - 1);
}

function sitsOnKey(node: Node): boolean {
  if (node.kind === 'map' || node.kind === 'list') return true;
  if (node.kind === 'scalar' && (node.style === 'literal' || node.style === 'folded')) return true;
  return node.start === node.end;
}

function lineStarts(fileText: FileText): readonly number[] {
  const known = lineTables.get(fileText);
  if (known) return known;
  const starts = [0];
  const lineEnd = /\r\n?|\n/g;
  while (lineEnd.test(fileText.text)) starts.push(lineEnd.lastIndex);
  lineTables.set(fileText, starts);
  return starts;
}

const characters = (text: string): number => text.replace(/[\ud800-\udbff][\udc00-\udfff]/g, ' ').length;

/** Paths are relative to the repository root. Lines and columns start at 1, and `endColumn` is one past the end. */
export interface Position {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly endLine: number;
  readonly endColumn: number;
}

/** Names a span of a downloaded chart or file. */
export function describeDownloaded(at: Span): string {
  const { file, line } = positionOf(at);
  const { name, version } = at.file.origin.download ?? {};
  return version ? `${file}:${line} of ${name} ${version}` : `${name}:${line}`;
}
