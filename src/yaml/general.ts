import { FAILSAFE_SCHEMA, load, Type, YAMLException } from 'js-yaml';
import {
  Composer,
  type CST,
  type Document,
  isAlias,
  isMap,
  isPair,
  isScalar,
  type ParsedNode,
  Parser,
  type YAMLError,
  Lexer as YamlLexer,
} from 'yaml';
import { LIMITS } from '../limits.ts';
import type { Builder } from './builder.ts';
import type { Chunk } from './events.ts';
import { disputed, Fault, faultOf, tooDeep } from './fault.ts';
import { Lexer } from './lexer.ts';

/** What both libraries reject and Go accepts: `"\'"`, `[-]`, a comment with no space before it, an anchor glued to a colon. */
const GO_IS_LOOSER = /\\'|[-:?][,\]}]|[|>"'\]}[{,][-+\d]*#|[&*][\w-]+[:?%@`]|[[{,]\s*[?:]/;

/** The general reader: reads one document with the `yaml` package, and throws a Fault if it cannot. */
export function readGeneral(chunk: Chunk, builder: Builder): void {
  const document = compose(chunk);
  const [error] = document?.errors ?? [];
  if (error) throw judge(chunk, error);
  if (document?.contents) emit(document.contents, -1, -1, chunk, builder);
}

/** The second opinion on a document that the fast lane found malformed. */
export function librariesReject(chunk: Chunk): boolean {
  if (jsYamlRejects(chunk)) return true;
  let rejects = false;
  faultOf(() => {
    rejects = (compose(chunk)?.errors.length ?? 0) > 0;
  });
  return rejects;
}

function compose({ text, start, end }: Chunk): Document.Parsed | undefined {
  const parser = new Parser();
  const tokens: CST.Token[] = [];
  for (const lexeme of new YamlLexer().lex(text.slice(start, end))) {
    tokens.push(...parser.next(lexeme));
    // The stack also holds the document and the scalar being read.
    if (parser.stack.length > LIMITS.nesting + 2) throw tooDeep(start + parser.offset - 1);
  }
  tokens.push(...parser.end());
  const composer = new Composer({ schema: 'failsafe', uniqueKeys: false, keepSourceTokens: true });
  const [first] = composer.compose(tokens);
  return first;
}

function jsYamlRejects({ text, start, end }: Chunk): boolean {
  const anyTag = (['scalar', 'sequence', 'mapping'] as const).map((kind) => new Type('', { kind, multi: true }));
  const options = { json: true, schema: FAILSAFE_SCHEMA.extend(anyTag), maxDepth: 2 * LIMITS.nesting };
  try {
    load(text.slice(start, end), options);
    return false;
  } catch (error) {
    return error instanceof YAMLException;
  }
}

function judge(chunk: Chunk, error: YAMLError): Fault {
  const { text } = chunk;
  const at = Math.min(chunk.start + error.pos[0], chunk.end - 1);
  const message = error.message.charAt(0).toLowerCase() + error.message.slice(1);
  const certain = !GO_IS_LOOSER.test(text.slice(chunk.start, chunk.end)) && !mayEndEarly(chunk) && jsYamlRejects(chunk);
  return certain ? new Fault('rejected', message, at) : new Fault('limit', disputed(message), at);
}

/** Go ignores what follows the first value, which can end early unless it is a block collection in the first column. */
function mayEndEarly(chunk: Chunk): boolean {
  const body = chunk.text.slice(chunk.start, chunk.end);
  const first = /^ *[^#\s].*/m.exec(body)?.[0] ?? '';
  return !/^(?:- |\w[\w./-]*:(?: |$))/.test(first) || /^(?:\.\.\.|---|%)/m.test(body);
}

/** `parent` is the column of the enclosing block collection, and `dash` the offset of a list item's dash. */
function emit(node: ParsedNode | null, parent: number, dash: number, chunk: Chunk, builder: Builder): void {
  if (!node) {
    builder.empty(dash);
    return;
  }
  const start = chunk.start + node.range[0];
  const end = chunk.start + node.range[1];
  if (isAlias(node)) {
    checkName(node.source, start);
    builder.alias(start, end);
    return;
  }
  if (node.anchor) {
    checkName(node.anchor, start);
    builder.anchor(node.anchor);
  }
  if (node.tag) builder.tag(node.tag);
  if (isScalar(node)) {
    if (start === end) builder.empty(dash);
    else if (node.type === 'PLAIN') builder.scalar('plain', start, end, 0);
    else {
      // Go's own rules decide which escapes exist, and where a block's content ends.
      const lexer = new Lexer({ ...chunk, start });
      if (node.type === 'QUOTE_SINGLE' || node.type === 'QUOTE_DOUBLE') {
        lexer.quoted(false);
        builder.scalar('quoted', start, end, 0);
      } else {
        const indent = lexer.blockScalar(parent);
        builder.scalar(node.type === 'BLOCK_LITERAL' ? 'literal' : 'folded', start, lexer.tokenEnd, indent);
      }
    }
    return;
  }
  const token = node.srcToken;
  const column = token?.type === 'block-map' || token?.type === 'block-seq' ? token.indent : parent;
  const dashes =
    token?.type === 'block-seq'
      ? token.items.flatMap((item) => item.start.filter(({ type }) => type === 'seq-item-ind'))
      : [];
  if (chunk.text.startsWith('{{', start)) builder.collectionKey(start);
  builder.open(isMap(node) ? 'map' : 'list', start);
  node.items.forEach((item, index) => {
    const itemDash = dashes[index];
    if (isPair(item)) {
      emit(item.key, column, -1, chunk, builder);
      emit(item.value, column, -1, chunk, builder);
    } else emit(item, column, itemDash ? chunk.start + itemDash.offset : -1, chunk, builder);
  });
  builder.close(token?.type === 'flow-collection' ? end : -1);
}

/** Go ends a name at the first character that is no letter, digit, `-` or `_`, and so may read another document. */
function checkName(name: string, at: number): void {
  if (/^[\w-]+$/.test(name)) return;
  if (/^[\w-]+[?:%@`]/.test(name)) throw new Fault('limit', disputed(`where the name "${name}" ends`), at);
  const message = `the name of an anchor or alias may hold only letters, digits, "-" and "_", unlike "${name}"; quote the value if it is meant literally`;
  throw new Fault('rejected', message, at);
}
