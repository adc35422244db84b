// Evaluated JSON has no lines that anyone can edit. This points each of its values at the Jsonnet that states it.

import { type FileText, type Span, startOfFile, type TreeFile } from '../common/file.ts';
import { cached, memoize } from '../common/memo.ts';
import type { UnverifiedReason } from '../common/unverified.ts';
import { newMapping, newScalar, newSequence, walk } from '../yaml/edit.ts';
import type { Node, Scalar } from '../yaml/node.ts';
import { firstNode } from '../yaml/read.ts';
import { dataFilesOf, type JsonnetModule, modulesFrom } from './closure.ts';
import { isSymbol, type JsonnetToken } from './lexer.ts';
import type { BoundVariable } from './program.ts';
import { lineAround, scanJsonnet } from './script.ts';

type Statement = Span & { readonly keyStart?: number; readonly keyEnd?: number };

/** What a file states, in written order, under the names that the next three functions give. */
type Statements = ReadonlyMap<string, readonly Statement[]>;

const ofField = (key: string, value: unknown): string => `field ${JSON.stringify([key, String(value)])}`;
const ofKey = (key: string): string => `key ${key}`;
const ofString = (value: string): string => `string ${value}`;

const isString = ({ kind }: JsonnetToken): boolean => kind === 'string' || kind === 'block';
const isLiteral = (token: JsonnetToken): boolean =>
  isString(token) || token.kind === 'number' || /^(true|false|null)$/.test(token.value);

const statementsInCode = memoize((file: FileText): Statements => {
  const statements = new Map<string, Statement[]>();
  const add = (name: string, at: Statement): number => cached(statements, name, () => []).push(at);
  const { tokens, imports } = scanJsonnet(file);
  const importPaths = new Set(imports.map(({ path }) => path));
  for (const [index, token] of tokens.entries()) {
    const colon = index + (isSymbol(tokens[index + 1], '+') ? 2 : 1);
    const [mark, value, after] = [tokens[colon], tokens[colon + 1], tokens[colon + 2]];
    const isKey = token.kind !== 'symbol' && mark?.kind === 'symbol' && mark.value.startsWith(':');
    if (isKey && value) {
      const key = { file, keyStart: token.start, keyEnd: token.end };
      const isWhole = isLiteral(value) && (isSymbol(after, ',') || isSymbol(after, '}'));
      if (isWhole) add(ofField(token.value, value.value), { ...key, start: value.start, end: value.end });
      // A computed value is shown on its key, which also keeps --fix away from it.
      else add(ofKey(token.value), { ...key, start: token.start, end: mark.end });
    } else if (isString(token) && !importPaths.has(token)) {
      add(ofString(token.value), { file, start: token.start, end: token.end });
    }
  }
  return statements;
});

const statementsInYaml = memoize((file: TreeFile): Statements => {
  const statements = new Map<string, Statement[]>();
  for (const node of walk(/\.(ya?ml|json)$/.test(file.path) ? firstNode(file) : undefined)) {
    if (node.kind !== 'map') continue;
    for (const [key, value] of node.fields)
      if (value.kind === 'scalar') cached(statements, ofField(key, value.value), () => []).push(value);
  }
  return statements;
});

export class JsonnetTracer {
  /** The entry's own come first, then those of the nearest imports. */
  private readonly files: readonly Statements[];

  constructor(
    private readonly entry: JsonnetModule,
    private readonly variables: readonly BoundVariable[],
    private readonly assumption: UnverifiedReason | undefined,
  ) {
    const reached = modulesFrom([entry, ...variables.flatMap(({ code }) => code ?? [])]);
    // The code of a variable is no file, so its offsets lead nowhere.
    const modules = reached.filter(({ writtenAt }) => !writtenAt);
    this.files = [...modules.map(({ file }) => statementsInCode(file)), ...dataFilesOf(reached).map(statementsInYaml)];
  }

  /** Where the entry states an object: at the `kind` before its name, or else at the name. */
  placeOf(kind: string, name: string): Span {
    const start = startOfFile(this.entry.file);
    const [own] = this.files;
    const named = own?.get(ofField('name', name))?.[0] ?? own?.get(ofString(name))?.[0];
    const kinds = own?.get(ofField('kind', kind)) ?? [];
    const stated = kinds.findLast((one) => named && one.start < named.start) ?? kinds[0];
    return stated ?? (named ? lineAround(named.file, named.start) : start);
  }

  nodeOf(value: unknown, key: string, parent: Span): Node {
    if (typeof value !== 'object' || value === null) return this.scalarOf(value as Scalar['value'], key, parent);
    const at = (key ? this.find(ofKey(key), parent) : undefined) ?? parent;
    if (Array.isArray(value)) {
      const items = value.map((item) => this.nodeOf(item, '', at));
      return newSequence(at, items);
    }
    return newMapping(at, new Map(Object.entries(value).map(([name, one]) => [name, this.nodeOf(one, name, at)])));
  }

  private scalarOf(value: Scalar['value'], key: string, parent: Span): Scalar {
    const isSearchable = typeof value === 'string' && value !== '';
    const at =
      this.find(ofField(key, value), parent) ??
      (isSearchable ? this.elsewhere(value, parent) : undefined) ??
      this.find(ofKey(key), parent) ??
      parent;
    return { ...newScalar(at, value), assumption: this.assumption };
  }

  /** A string that reaches its field through a variable or an argument. It may feed others too, so it is not fixed. */
  private elsewhere(value: string, parent: Span): Span | undefined {
    const variable = this.variables.find((one) => !one.isCode && one.value === value);
    const literal = variable ? undefined : this.find(ofString(value), parent);
    return variable?.at ?? (literal && lineAround(literal.file, literal.start));
  }

  /** In the nearest file that has any, the first one after the parent. */
  private find(name: string, parent: Span): Statement | undefined {
    const statements = this.files.find((file) => file.has(name))?.get(name) ?? [];
    return statements.find(({ file, start }) => file !== parent.file || start >= parent.start) ?? statements.at(-1);
  }
}
