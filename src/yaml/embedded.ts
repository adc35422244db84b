import type { Span } from '../common/file.ts';
import { cached, lazy } from '../common/memo.ts';
import type { Problem, YamlDocument, YamlFile } from './document.ts';
import type { Node, Scalar } from './node.ts';
import type { ObjectId } from './object-id.ts';
import { lineIndex } from './position.ts';

/** Moves every span of the YAML that was parsed from a scalar's text into the file that holds the scalar. */
export function relocate(inner: YamlFile, scalar: Scalar): YamlFile {
  const mover = new Mover(scalar);
  return { file: scalar.file, documents: inner.documents.map((document) => new MovedDocument(document, mover)) };
}

class MovedDocument implements YamlDocument {
  readonly problem: Problem | undefined;
  readonly shape: YamlDocument['shape'];
  readonly id: ObjectId;
  readonly hasItems: boolean;

  constructor(
    private readonly inner: YamlDocument,
    private readonly mover: Mover,
  ) {
    this.problem = mover.problem(inner.problem);
    this.shape = inner.shape;
    this.id = inner.id;
    this.hasItems = inner.hasItems;
  }

  get at(): Span {
    return this.mover.span(this.inner.at);
  }

  get strictProblem(): Problem | undefined {
    return this.mover.problem(this.inner.strictProblem);
  }

  node(): Node | undefined {
    const root = this.inner.node();
    return root && this.mover.node(root);
  }

  resourceNode(): Node | undefined {
    const root = this.inner.resourceNode();
    return root && this.mover.node(root);
  }
}

class Mover {
  private readonly offsets = lazy(() => literalOffsets(this.scalar));
  /** Aliases share nodes, and so do their copies. */
  private readonly moved = new Map<Node, Node>();

  constructor(private readonly scalar: Scalar) {}

  span({ start, end }: Span): Span {
    return { file: this.scalar.file, start: this.offset(start, 'start'), end: this.offset(end, 'end') };
  }

  problem(found: Problem | undefined): Problem | undefined {
    return found && { ...found, at: this.span(found.at) };
  }

  node(node: Node): Node {
    return cached(this.moved, node, () => this.copy(node));
  }

  private copy(node: Node): Node {
    const { file, start, end } = this.span(node);
    const keyStart = this.offset(node.keyStart, 'start');
    const keyEnd = this.offset(node.keyEnd, 'end');
    if (node.kind === 'list') {
      return { kind: 'list', file, start, end, keyStart, keyEnd, items: node.items.map((item) => this.node(item)) };
    }
    if (node.kind === 'map') {
      const fields = new Map<string, Node>();
      for (const [key, value] of node.fields) fields.set(key, this.node(value));
      return { kind: 'map', file, start, end, keyStart, keyEnd, fields };
    }
    const { assumption } = this.scalar;
    if (node.kind === 'unknown' || assumption)
      return { ...node, file, start, end, keyStart, keyEnd, ...(assumption && { assumption }) };
    return {
      kind: 'scalar',
      file,
      start,
      end,
      keyStart,
      keyEnd,
      value: node.value,
      text: node.text,
      style: node.style,
    };
  }

  private offset(inner: number, side: 'start' | 'end'): number {
    return inner < 0 ? inner : (this.offsets()?.(inner) ?? this.scalar[side]);
  }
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
