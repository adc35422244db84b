import { type Span, textOf } from '../../common/file.ts';

/** In a block of several lines, the line that holds an offset of the template. */
export function lineWithin(at: Span, template: string, offset: number): Span {
  if (!template.includes('\n')) return at;
  const lineStart = template.lastIndexOf('\n', offset) + 1;
  const line = (template.slice(lineStart).split('\n', 1)[0] ?? '').trim();
  // The same text may stand on earlier lines too.
  const earlier = line ? template.slice(0, lineStart).split(line).length - 1 : -1;
  const pieces = textOf(at).split(line, earlier + 2);
  if (!line || pieces.length < earlier + 2) return at;
  const start = at.start + pieces.slice(0, -1).join(line).length;
  return { file: at.file, start, end: start + line.length };
}
