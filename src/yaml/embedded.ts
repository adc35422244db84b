import type { Problem, YamlDocument, YamlFile } from './document.ts';
import type { Node, Scalar, Spot } from './node.ts';
import { lineIndex } from './position.ts';

/** Moves every spot of the YAML that was parsed from a scalar's text into the file that holds the scalar. */
export function relocate(inner: YamlFile, scalar: Scalar): YamlFile {
  const { file, doubt } = scalar;
  const outerOffset = literalOffsets(scalar);
  const startOf = (offset: number): number => (offset < 0 ? offset : (outerOffset?.(offset) ?? scalar.start));
  const endOf = (offset: number): number => (offset < 0 ? offset : (outerOffset?.(offset) ?? scalar.end));
  const spot = ({ start, end }: Spot): Spot => ({ file, start: startOf(start), end: endOf(end) });
  const problem = (found: Problem | undefined): Problem | undefined => found && { ...found, at: spot(found.at) };

  // Aliases share nodes, and so do their copies.
  const moved = new Map<Node, Node>();
  function move(node: Node): Node {
    const known = moved.get(node);
    if (known) return known;
    const place = { ...spot(node), keyStart: startOf(node.keyStart), keyEnd: endOf(node.keyEnd) };
    let copy: Node;
    if (node.kind === 'map') {
      copy = { ...node, ...place, fields: new Map(Array.from(node.fields, ([key, value]) => [key, move(value)])) };
    } else if (node.kind === 'list') copy = { ...node, ...place, items: node.items.map(move) };
    else copy = doubt ? { ...node, ...place, doubt } : { ...node, ...place };
    moved.set(node, copy);
    return copy;
  }
  const root = (node: Node | undefined): Node | undefined => node && move(node);

  const documents = inner.documents.map(
    (document): YamlDocument => ({
      at: spot(document.at),
      problem: problem(document.problem),
      shape: document.shape,
      head: document.head,
      hasItems: document.hasItems,
      strictProblem: problem(document.strictProblem),
      node: () => root(document.node()),
      resourceNode: () => root(document.resourceNode()),
    }),
  );
  return { source: file, documents };
}

/** Maps an offset in a literal block's text to its file, unless a patch or a template has changed the text. */
function literalOffsets({ file, start, end, style, text }: Scalar): ((offset: number) => number) | undefined {
  if (style !== 'literal' || file.text[start] !== '|') return undefined;
  const written = [...file.text.slice(start, end).matchAll(/(?<=\r\n|\r(?!\n)|\n)[^\r\n]*/g)];
  const innerStarts: number[] = [];
  const outerStarts: number[] = [];
  let offset = 0;
  for (const [index, line] of text.split('\n').entries()) {
    const outer = written[index];
    const indent = (outer?.[0].length ?? 0) - line.length;
    if (indent < 0 || (outer && outer[0] !== ' '.repeat(indent) + line)) return undefined;
    innerStarts.push(offset);
    outerStarts.push(outer ? start + outer.index + indent : end);
    offset += line.length + 1;
  }
  if (innerStarts.length < written.length) return undefined;
  return (inner) => {
    const index = lineIndex(innerStarts, inner);
    return (outerStarts[index] ?? end) + inner - (innerStarts[index] ?? 0);
  };
}
