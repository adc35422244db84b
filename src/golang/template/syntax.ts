/** Argo CD's name for the template that it parses. */
export const ROOT_NAME = 'base';

interface Constant {
  readonly kind: 'constant';
  readonly value: string | bigint | number | boolean | null;
}

export type Term =
  | Constant
  | { readonly kind: 'dot' }
  | { readonly kind: 'variable'; readonly name: string }
  | { readonly kind: 'function'; readonly name: string }
  | { readonly kind: 'pipeline'; readonly pipeline: Pipeline };

/** A term and the fields that are read from it: `.a.b` is the dot with two fields. */
export interface Operand {
  readonly term: Term;
  readonly fields: readonly string[];
  readonly offset: number;
  /** Its first token as written, for messages. */
  readonly text: string;
}

export interface Command {
  readonly head: Operand;
  readonly args: readonly Operand[];
}

export interface Pipeline {
  readonly variables: readonly string[];
  /** `=` rather than `:=`. */
  readonly assigns: boolean;
  readonly commands: readonly Command[];
  readonly offset: number;
}

export interface Branch {
  readonly pipeline: Pipeline;
  readonly body: Body;
}

export type Statement =
  | { readonly kind: 'text'; readonly text: string }
  | { readonly kind: 'action'; readonly pipeline: Pipeline }
  | { readonly kind: 'if' | 'with'; readonly branches: readonly Branch[]; readonly otherwise: Body }
  | ({ readonly kind: 'range'; readonly otherwise: Body } & Branch)
  | { readonly kind: 'break' | 'continue' }
  | { readonly kind: 'template'; readonly name: string; readonly pipeline?: Pipeline; readonly offset: number };

export type Body = readonly Statement[];

export interface Program {
  /** By name, the root included. */
  readonly templates: ReadonlyMap<string, Body>;
  /** Each function that is named, with the offset of its first use. */
  readonly functions: ReadonlyMap<string, number>;
  /** Whether an argument can change a map or a variable, so that it matters whether it is evaluated. */
  readonly hasEffects: boolean;
}
