import { quote, trimSpace } from '../strings.ts';
import { type TemplateToken, tokenize } from './lexer.ts';
import { readQuoted } from './literals.ts';
import { PipelineParser, unexpected } from './parse-pipeline.ts';
import { VariableScope } from './scope.ts';
import { checkDepth, checkSize, Failure } from './stop.ts';
import { type Body, type Branch, type Program, ROOT_NAME, type Statement } from './syntax.ts';

/** Throws a Failure where Go's parser does. */
export function parseTemplate(source: string): Program {
  checkSize(source.length);
  return new Parser(source).run();
}

interface Context {
  readonly depth: number;
  readonly inRange: boolean;
}

class Parser {
  private readonly input: PipelineParser;
  private readonly templates = new Map<string, Body>();

  constructor(source: string) {
    this.input = new PipelineParser(tokenize(source));
  }

  run(): Program {
    const { body, end } = this.body({ depth: 0, inRange: false });
    if (end.kind !== 'eof') {
      this.close(end.text);
      throw new Failure(`unexpected {{${end.text}}}`, end.offset);
    }
    this.define(ROOT_NAME, body, 0);
    return { templates: this.templates, functions: this.input.functions, hasEffects: this.input.hasEffects };
  }

  /** Reads up to the word `end` or `else`, or at the top level to the end of the text. */
  private body(context: Context): { body: Body; end: TemplateToken } {
    checkDepth(context.depth);
    const body: Statement[] = [];
    for (;;) {
      const token = this.input.next();
      if (token.kind === 'eof') {
        if (context.depth > 0) throw new Failure('unexpected EOF', token.offset);
        return { body, end: token };
      }
      if (token.kind === 'text') body.push({ kind: 'text', text: token.text });
      else if (['end', 'else'].includes(this.input.peek().text)) return { body, end: this.input.next() };
      else if (context.depth === 0 && this.input.accept('define')) this.definition();
      else body.push(this.statement(context));
    }
  }

  private statement(context: Context): Statement {
    const { text: keyword, offset } = this.input.peek();
    switch (keyword) {
      case 'if':
      case 'with':
      case 'range':
        this.input.next();
        return this.control(keyword, context);
      case 'break':
      case 'continue':
        this.input.next();
        this.close(`{{${keyword}}}`);
        if (!context.inRange) throw new Failure(`{{${keyword}}} outside {{range}}`, offset);
        return { kind: keyword };
      case 'template':
      case 'block': {
        this.input.next();
        const clause = `${keyword} clause`;
        const name = this.name(clause);
        const pipeline = keyword === 'template' && this.input.accept('}}') ? undefined : this.input.pipeline(clause);
        if (keyword === 'block') this.namedBody(name, clause, context.depth);
        return { kind: 'template', name, pipeline, offset };
      }
      default:
        return { kind: 'action', pipeline: this.input.pipeline('command') };
    }
  }

  private control(kind: 'if' | 'with' | 'range', { depth, inRange }: Context): Statement {
    const mark = this.input.scope.mark();
    const branches: Branch[] = [];
    let hasElse: boolean;
    do {
      const pipeline = this.input.pipeline(kind);
      const { body, end } = this.body({ depth: depth + 1, inRange: inRange || kind === 'range' });
      branches.push({ pipeline, body });
      hasElse = end.text === 'else';
    } while (hasElse && kind !== 'range' && this.input.accept(kind));
    this.close(hasElse ? 'else' : 'end');
    const otherwise = hasElse ? this.lastBody({ depth: depth + 1, inRange }, 'expected end; found {{else}}') : [];
    this.input.scope.release(mark);
    return kind === 'range' ? { kind, ...(branches[0] as Branch), otherwise } : { kind, branches, otherwise };
  }

  private lastBody(context: Context, ifElse: string): Body {
    const { body, end } = this.body(context);
    if (end.text === 'else') throw new Failure(ifElse, end.offset);
    this.close('end');
    return body;
  }

  private definition(): void {
    const name = this.name('define clause');
    this.close('define clause');
    this.namedBody(name, 'define clause', 0);
  }

  private namedBody(name: string, clause: string, depth: number): void {
    const { scope } = this.input;
    const { offset } = this.input.peek();
    this.input.scope = new VariableScope(true);
    this.define(name, this.lastBody({ depth: depth + 1, inRange: false }, `unexpected {{else}} in ${clause}`), offset);
    this.input.scope = scope;
  }

  private define(name: string, body: Body, offset: number): void {
    const earlier = this.templates.get(name);
    if (!earlier || isBlank(earlier)) this.templates.set(name, body);
    else if (!isBlank(body)) throw new Failure(`multiple definition of template ${quote(name)}`, offset);
  }

  private name(clause: string): string {
    const token = this.input.next();
    const name = token.kind === 'quoted' && readQuoted(token);
    if (typeof name !== 'string') throw unexpected(token, clause);
    return name;
  }

  private close(context: string): void {
    if (!this.input.accept('}}')) throw unexpected(this.input.peek(), context);
  }
}

function isBlank(body: Body): boolean {
  return body.every((statement) => statement.kind === 'text' && trimSpace(statement.text) === '');
}
