import { quote } from '../strings.ts';
import { findFunction } from './functions/index.ts';
import type { TemplateToken } from './lexer.ts';
import { readNumber, readQuoted } from './literals.ts';
import { VariableScope } from './scope.ts';
import { checkDepth, Failure } from './stop.ts';
import type { Command, Operand, Pipeline, Term } from './syntax.ts';

const KEYWORDS = new Set(['block', 'break', 'continue', 'define', 'else', 'end', 'if', 'range', 'template', 'with']);
const CONSTANTS = new Map([
  ['true', true],
  ['false', false],
  ['nil', null],
]);

export function unexpected({ kind, text, offset }: TemplateToken, context: string): Failure {
  const quoted = text.length > 10 ? `${quote(text.slice(0, 10))}...` : quote(text);
  const shown = KEYWORDS.has(text) ? `<${text}>` : quoted;
  return new Failure(`unexpected ${kind === 'eof' ? 'EOF' : shown} in ${context}`, offset);
}

/** Parses what stands inside an action, and is the statement parser's cursor over the tokens. */
export class PipelineParser {
  readonly functions = new Map<string, number>();
  hasEffects = false;
  scope = new VariableScope<true>(true);
  private index = 0;

  constructor(private readonly tokens: readonly TemplateToken[]) {}

  peek(): TemplateToken {
    const token = this.tokens[Math.min(this.index, this.tokens.length - 1)] as TemplateToken;
    if (token.kind === 'error') throw new Failure(token.text, token.offset);
    return token;
  }

  next(): TemplateToken {
    const token = this.peek();
    this.index++;
    return token;
  }

  /** Takes the next token if it is this word or symbol. */
  accept(text: string): boolean {
    const found = this.peek().text === text;
    if (found) this.index++;
    return found;
  }

  /** Takes the closing `}}` too, or inside parentheses the `)`. */
  pipeline(context: string, depth = 0): Pipeline {
    checkDepth(depth);
    const { offset } = this.peek();
    const { variables, assigns } = this.declarations(context);
    if (variables.length > 0 && depth > 0) this.hasEffects = true;
    const commands: Command[] = [];
    while (!this.accept(depth > 0 ? ')' : '}}')) {
      const command = this.command(context, depth);
      const { term, fields } = command.head;
      if (commands.length > 0 && fields.length === 0 && (term.kind === 'constant' || term.kind === 'dot')) {
        throw new Failure(`non executable command in pipeline stage ${commands.length + 1}`, command.head.offset);
      }
      commands.push(command);
    }
    if (commands.length === 0) throw new Failure(`missing value for ${context}`, offset);
    return { variables, assigns, commands, offset };
  }

  private declarations(context: string): { variables: string[]; assigns: boolean } {
    const variables: string[] = [];
    while (this.peek().kind === 'variable') {
      const operator = this.tokens[this.index + 1]?.text;
      if (operator !== ':=' && operator !== '=' && operator !== ',') break;
      const { text } = this.next();
      const { offset } = this.next();
      variables.push(text);
      this.scope.declare(text, true);
      if (operator !== ',') return { variables, assigns: operator === '=' };
      if (context !== 'range' || variables.length > 1) throw new Failure(`too many declarations in ${context}`, offset);
      if (this.peek().kind !== 'variable') throw new Failure('range can only initialize variables', offset);
    }
    return { variables, assigns: false };
  }

  private command(context: string, depth: number): Command {
    const head = this.operand(context, depth);
    const args: Operand[] = [];
    while (!this.accept('|') && this.peek().kind !== 'close' && this.peek().text !== ')') {
      if (!this.peek().spaced) throw unexpected(this.peek(), 'operand');
      args.push(this.operand('operand', depth));
    }
    return { head, args };
  }

  private operand(context: string, depth: number): Operand {
    const token = this.next();
    const { text, offset } = token;
    const term = this.term(token, context, depth);
    const fields = token.kind === 'field' && text !== '.' ? [text.slice(1)] : [];
    while (this.peek().kind === 'field' && this.peek().text !== '.' && !this.peek().spaced) {
      if (term.kind === 'constant' || text === '.') throw new Failure(`unexpected . after term ${quote(text)}`, offset);
      fields.push(this.next().text.slice(1));
    }
    return { term, fields, offset, text };
  }

  private term(token: TemplateToken, context: string, depth: number): Term {
    const { kind, text, offset } = token;
    if (kind === 'field') return { kind: 'dot' };
    if (kind === 'number') return { kind: 'constant', value: readNumber(token) };
    if (kind === 'quoted') return { kind: 'constant', value: readQuoted(token) };
    if (text === '(') return { kind: 'pipeline', pipeline: this.pipeline('parenthesized pipeline', depth + 1) };
    if (kind === 'variable') {
      if (!this.scope.find(text)) throw new Failure(`undefined variable ${quote(text)}`, offset);
      return { kind: 'variable', name: text };
    }
    if (kind !== 'word' || KEYWORDS.has(text)) throw unexpected(token, context);
    const value = CONSTANTS.get(text);
    if (value !== undefined) return { kind: 'constant', value };
    const definition = findFunction(text);
    if (!definition) throw undefinedFunction(text, offset);
    if (definition.mutates) this.hasEffects = true;
    if (!this.functions.has(text)) this.functions.set(text, offset);
    return { kind: 'function', name: text };
  }
}

export function undefinedFunction(name: string, offset: number): Failure {
  return new Failure(`function ${quote(name)} not defined`, offset);
}
