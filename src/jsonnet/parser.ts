// Tokens to an outline of the expression: enough to tell what is always evaluated, and no more.

import type { FileText } from '../common/file.ts';
import { LIMITS } from '../common/limits.ts';
import { memoize } from '../common/memo.ts';
import type { JsonnetToken } from './lexer.ts';
import { isImportKeyword, scanJsonnet } from './script.ts';

/** A parameter is a name with no expression. */
export type Bindings = ReadonlyMap<string, Outline | undefined>;

export type Outline =
  | { readonly kind: 'name'; readonly name: string }
  | { readonly kind: 'import'; readonly keyword: JsonnetToken }
  | { readonly kind: 'local' | 'function'; readonly bindings: Bindings; readonly body: Outline }
  /** `parts` are those that are printed with it: an array's items, or an object's visible fields of fixed name. */
  | { readonly kind: 'collection'; readonly bindings: Bindings; readonly parts: readonly Outline[] }
  | { readonly kind: 'field'; readonly target: Outline; readonly name: string }
  | { readonly kind: 'call'; readonly target: Outline; readonly firstArgument: Outline | undefined }
  /** Anything else, with the operands that it always evaluates. */
  | { readonly kind: 'other'; readonly operands: readonly Outline[] };

const other = (...operands: Outline[]): Outline => ({ kind: 'other', operands });

const KEYWORDS =
  /^(assert|else|error|false|for|function|if|import|importbin|importstr|in|local|null|self|super|tailstrict|then|true)$/;
const OPERATORS = /^([-+*/%&|^<>]|[=!<>]=|<<|>>|&&|\|\||in)$/;

/** `syntax`: it is not Jsonnet. `limit`: it is nested too deeply to tell. */
export type Unparsed = 'syntax' | 'limit';

class Stop {
  constructor(readonly why: Unparsed) {}
}

export const parseJsonnet = memoize((file: FileText): Outline | Unparsed => {
  const { tokens, problem } = scanJsonnet(file);
  try {
    return problem ? 'syntax' : new OutlineParser(tokens).whole();
  } catch (error) {
    if (error instanceof Stop) return error.why;
    throw error;
  }
});

class OutlineParser {
  private position = 0;
  private depth = 0;

  constructor(private readonly tokens: readonly JsonnetToken[]) {}

  whole(): Outline {
    const outline = this.expression();
    if (this.position < this.tokens.length) throw new Stop('syntax');
    return outline;
  }

  /** The keyword, name or symbol ahead. Empty for a string, whose content must not be taken for one. */
  private peek(offset = 0): string {
    const token = this.tokens[this.position + offset];
    return token?.kind === 'word' || token?.kind === 'symbol' ? token.value : '';
  }

  private next(): JsonnetToken {
    const token = this.tokens[this.position++];
    if (!token) throw new Stop('syntax');
    return token;
  }

  private accept(text: string): boolean {
    const matches = this.peek() === text;
    if (matches) this.position++;
    return matches;
  }

  private expect(text: string): void {
    if (!this.accept(text)) throw new Stop('syntax');
  }

  private name(): string {
    const { kind, value } = this.next();
    if (kind !== 'word' || KEYWORDS.test(value)) throw new Stop('syntax');
    return value;
  }

  /** Precedence does not matter here, except that `&&` and `||` bind last and may skip all that follows them. */
  private expression(): Outline {
    if (++this.depth > LIMITS.nesting) throw new Stop('limit');
    const first = this.operand();
    const operands = [first];
    let isSingle = true;
    let maySkip = false;
    while (OPERATORS.test(this.peek())) {
      isSingle = false;
      maySkip = /^(&&|\|\|)$/.test(this.next().value) || maySkip;
      const operand = this.operand();
      if (!maySkip) operands.push(operand);
    }
    this.depth--;
    return isSingle ? first : { kind: 'other', operands };
  }

  private operand(): Outline {
    let isNegated = false;
    while (['-', '+', '!', '~'].some((sign) => this.accept(sign))) isNegated = true;
    const operand = this.statement() ?? this.withSuffixes(this.terminal());
    return isNegated ? other(operand) : operand;
  }

  /** The forms that start with a keyword, and reach as far to the right as they can. */
  private statement(): Outline | undefined {
    if (this.accept('local')) {
      const bindings = new Map<string, Outline>();
      do bindings.set(...this.binding());
      while (this.accept(','));
      this.expect(';');
      return { kind: 'local', bindings, body: this.expression() };
    }
    if (this.accept('function')) {
      this.expect('(');
      return { kind: 'function', bindings: this.parameters(), body: this.expression() };
    }
    if (this.accept('assert')) {
      const condition = this.assertion();
      this.expect(';');
      return other(condition, this.expression());
    }
    if (this.accept('if')) {
      const condition = this.expression();
      this.expect('then');
      this.expression();
      if (this.accept('else')) this.expression();
      return other(condition);
    }
    return this.accept('error') ? other(this.expression()) : undefined;
  }

  private assertion(): Outline {
    const condition = this.expression();
    if (this.accept(':')) this.expression();
    return condition;
  }

  private binding(): [string, Outline] {
    const name = this.name();
    const bindings = this.accept('(') ? this.parameters() : undefined;
    this.expect('=');
    const body = this.expression();
    return [name, bindings ? { kind: 'function', bindings, body } : body];
  }

  /** Reads items up to the closing bracket, with an optional comma after the last and an optional comprehension. */
  private list(close: string, item: () => void): { readonly isComprehension: boolean } {
    while (this.peek() !== close && this.peek() !== 'for') {
      item();
      if (!this.accept(',')) break;
    }
    const isComprehension = close !== ')' && this.peek() === 'for';
    while (isComprehension && this.peek() !== close) {
      if (!this.accept('if')) {
        this.expect('for');
        this.name();
        this.expect('in');
      }
      this.expression();
    }
    this.expect(close);
    return { isComprehension };
  }

  private parameters(): Bindings {
    const bindings = new Map<string, undefined>();
    this.list(')', () => {
      bindings.set(this.name(), undefined);
      if (this.accept('=')) this.expression();
    });
    return bindings;
  }

  private terminal(): Outline {
    if (this.accept('{')) return this.object();
    if (this.accept('[')) {
      const parts: Outline[] = [];
      const { isComprehension } = this.list(']', () => parts.push(this.expression()));
      return isComprehension ? other() : { kind: 'collection', bindings: new Map(), parts };
    }
    if (this.accept('(')) {
      const inner = this.expression();
      this.expect(')');
      return inner;
    }
    const token = this.tokens[this.position];
    if (token && isImportKeyword(token)) {
      this.position += 2;
      return { kind: 'import', keyword: token };
    }
    if (this.peek() !== '' && !/^(null|true|false|self|super|\$)$/.test(this.peek()))
      return { kind: 'name', name: this.name() };
    this.next();
    return other();
  }

  private withSuffixes(start: Outline): Outline {
    for (let target = start; ; ) {
      if (this.accept('.')) target = { kind: 'field', target, name: this.name() };
      else if (this.accept('(')) target = this.call(target);
      else if (this.accept('{')) target = other(target, this.object());
      else if (this.accept('[')) {
        // An index, or a slice.
        while (!this.accept(']')) {
          if (!this.accept(':') && !this.accept('::')) this.indexPart();
        }
        target = other(target);
      } else return target;
    }
  }

  private indexPart(): void {
    this.expression();
    if (!/^(::?|\])$/.test(this.peek())) throw new Stop('syntax');
  }

  private call(target: Outline): Outline {
    const positional: Outline[] = [];
    this.list(')', () => {
      const isNamed = this.peek(1) === '=';
      if (isNamed) this.position += 2;
      const argument = this.expression();
      if (!isNamed) positional.push(argument);
    });
    this.accept('tailstrict');
    return { kind: 'call', target, firstArgument: positional[0] };
  }

  private object(): Outline {
    const bindings = new Map<string, Outline>();
    const parts: Outline[] = [];
    const { isComprehension } = this.list('}', () => {
      if (this.accept('local')) bindings.set(...this.binding());
      else if (this.accept('assert')) this.assertion();
      else parts.push(...this.printedField());
    });
    return isComprehension ? other() : { kind: 'collection', bindings, parts };
  }

  /** A field's value, unless it is hidden, is a method, or has a computed name, which may be null. */
  private printedField(): Outline[] {
    const isComputed = this.accept('[');
    if (isComputed) {
      this.expression();
      this.expect(']');
    } else if (/^(string|block)$/.test(this.tokens[this.position]?.kind ?? '')) this.next();
    else this.name();
    const isMethod = this.accept('(');
    if (isMethod) this.parameters();
    this.accept('+');
    const isHidden = this.accept('::');
    if (!isHidden && !this.accept(':::')) this.expect(':');
    const value = this.expression();
    return isComputed || isMethod || isHidden ? [] : [value];
  }
}
