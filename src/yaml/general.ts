import { FAILSAFE_SCHEMA, load, Type, YAMLException } from 'js-yaml';
import {
  Composer,
  CST,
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
import { LIMITS } from '../common/limits.ts';
import type { NodeBuilder } from './builder.ts';
import type { Chunk } from './events.ts';
import { Lexer } from './lexer.ts';
import { disputed, ReadError, readErrorOf, tooDeep } from './read-error.ts';

const MOST_JOINED_QUOTES = 5;

/** Where both libraries may reject what Go accepts. */
const GO_IS_LOOSER = [
  /\\'/,
  // `[-]`, `[a:]`, `[?a]`
  /[-:?][,\]}]|[[{,]\s*[?:]/,
  // A comment with no space before it.
  /[|>"'\]}[{,][-+\d]*#/,
  // A block of text that starts in the column of its key.
  /^ *[|>]/m,
  // An anchor or a tag with punctuation in it.
  /[&*][\w-]+[:?%@`]|(?<![^\s[{,])!(?!!?[\w-]*\s)/,
];

/** The general reader: reads one document with the `yaml` package, and throws a Fault if it cannot. */
export function readGeneral(chunk: Chunk, builder: NodeBuilder): void {
  const document = compose(chunk);
  const [error] = document?.errors ?? [];
  if (error) throw classify(chunk, error);
  if (document?.contents) emit(document.contents, -1, -1, chunk, builder);
}

/** The second opinion on a document that the fast lane found malformed. */
export function librariesReject(chunk: Chunk): boolean {
  if (jsYamlRejects(chunk)) return true;
  let rejects = false;
  readErrorOf(() => {
    rejects = (compose(chunk)?.errors.length ?? 0) > 0;
  });
  return rejects;
}

function compose(chunk: Chunk): Document.Parsed | undefined {
  let body = chunk.text.slice(chunk.start, chunk.end);
  let tokens = tokenise(body, chunk.start);
  // Go lets a quoted value continue at any indentation. On one line it has the same offsets, and `yaml` reads it.
  for (let joined = 0; joined < MOST_JOINED_QUOTES; joined++) {
    if (tokens.cutQuote < 0) break;
    const lexer = new Lexer({ text: chunk.text, start: chunk.start + tokens.cutQuote, end: chunk.end });
    if (readErrorOf(() => lexer.quoted(false))) break;
    const end = lexer.pos - chunk.start;
    body = body.slice(0, tokens.cutQuote) + body.slice(tokens.cutQuote, end).replaceAll('\n', ' ') + body.slice(end);
    tokens = tokenise(body, chunk.start);
  }
  const composer = new Composer({ schema: 'failsafe', uniqueKeys: false, keepSourceTokens: true });
  const [first] = composer.compose(tokens.tree);
  return first;
}

/** `cutQuote` is the offset of the first quoted scalar that `yaml` ended without its closing quote, or -1. */
function tokenise(body: string, offset: number): { tree: CST.Token[]; cutQuote: number } {
  const parser = new Parser();
  const tree: CST.Token[] = [];
  let cutQuote = -1;
  let previous = '';
  for (const lexeme of new YamlLexer().lex(body)) {
    const isQuoted = previous !== CST.SCALAR && /^["']/.test(lexeme);
    if (isQuoted && cutQuote < 0 && (lexeme.length === 1 || lexeme.at(-1) !== lexeme[0])) cutQuote = parser.offset;
    previous = lexeme;
    tree.push(...parser.next(lexeme));
    // The stack also holds the document and the scalar being read.
    if (parser.stack.length > LIMITS.nesting + 2) throw tooDeep(offset + parser.offset - 1);
  }
  tree.push(...parser.end());
  return { tree, cutQuote };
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

function classify(chunk: Chunk, error: YAMLError): ReadError {
  const { text } = chunk;
  const at = Math.min(chunk.start + error.pos[0], chunk.end - 1);
  const message = error.message.charAt(0).toLowerCase() + error.message.slice(1);
  const body = text.slice(chunk.start, chunk.end);
  const mayBeIndentation = /sufficiently indented|missing closing/.test(message);
  const goMayAccept = mayBeIndentation || GO_IS_LOOSER.some((form) => form.test(body)) || mayEndEarly(body);
  const certain = !goMayAccept && jsYamlRejects(chunk);
  return certain ? new ReadError('rejected', message, at) : new ReadError('limit', disputed(message), at);
}

/** Go ignores what follows the first value, which can end early unless it is a block collection in the first column. */
function mayEndEarly(body: string): boolean {
  const first = /^ *[^#\s].*/m.exec(body)?.[0] ?? '';
  return !/^(?:- |\w[\w./-]*:(?: |$))/.test(first) || /^(?:\.\.\.|---|%)/m.test(body);
}

/** `parent` is the column of the enclosing block collection, and `dash` the offset of a list item's dash. */
function emit(node: ParsedNode | null, parent: number, dash: number, chunk: Chunk, builder: NodeBuilder): void {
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
    if (token?.type === 'flow-collection' || !token) {
      for (const entry of isPair(item) ? [item.key, item.value] : [item]) checkFlowEntry(entry, chunk);
    }
    if (isPair(item)) {
      checkKeyIsWritten(item.srcToken, chunk);
      emit(item.key, column, -1, chunk, builder);
      emit(item.value, column, -1, chunk, builder);
    } else emit(item, column, itemDash ? chunk.start + itemDash.offset : -1, chunk, builder);
  });
  builder.close(token?.type === 'flow-collection' ? end : -1);
}

/**
 * Inside brackets, Go takes any `?` for the mark of a key, a colon with no space after it for text,
 * and a comma after a tag for part of the tag.
 */
function checkFlowEntry(node: ParsedNode | null, { text, start }: Chunk): void {
  if (!isScalar(node) || node.type !== 'PLAIN') return;
  const end = start + node.range[1];
  if (
    (node.tag && node.source === '') ||
    /^:|\?/.test(node.source) ||
    (text[end] === ':' && !/\s/.test(text.charAt(end + 1)))
  ) {
    throw new ReadError('limit', disputed('a "?", ":" or "!" inside brackets'), start + node.range[0]);
  }
}

function checkKeyIsWritten(pair: CST.CollectionItem | undefined, chunk: Chunk): void {
  const colon = pair?.sep?.find(({ type }) => type === 'map-value-ind');
  if (!colon || pair?.key || pair?.start.some(({ type }) => ['explicit-key-ind', 'anchor', 'tag'].includes(type)))
    return;
  throw new ReadError('rejected', 'this colon has no key before it', chunk.start + colon.offset);
}

/** Go ends a name at the first character that is no letter, digit, `-` or `_`, and so may read another document. */
function checkName(name: string, at: number): void {
  if (/^[\w-]+$/.test(name)) return;
  if (/^[\w-]+[?:%@`]/.test(name)) throw new ReadError('limit', disputed(`where the name "${name}" ends`), at);
  const message = `the name of an anchor or alias may hold only letters, digits, "-" and "_", unlike "${name}"; quote the value if it is meant literally`;
  throw new ReadError('rejected', message, at);
}
