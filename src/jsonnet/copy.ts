// The private copy that jsonnet is given: one flat folder, in which every import names another file of the copy.
//
// No path that the repository wrote reaches the program. Comments are dropped and text blocks become plain strings, so
// the program cannot see an import where our lexer saw none. Every token stays on its line.

import type { TreeFile } from '../common/file.ts';
import { dataFilesOf, type JsonnetImport, type JsonnetModule } from './closure.ts';
import type { JsonnetToken } from './lexer.ts';
import { contentHash, type JsonnetProgram, type JsonnetVariable } from './program.ts';
import { scanJsonnet } from './script.ts';
import { adjustedStd, isAdjustedInStd, yamlAsJson } from './std.ts';

export interface Copy {
  readonly files: ReadonlyMap<string, string | Uint8Array>;
  /** The flags that pass the variables. */
  readonly flags: readonly string[];
  readonly entryFiles: readonly string[];
}

/** The file that evaluates to an array of every entry's result. */
export const ALL_ENTRIES = 'all-entries';

const moduleFileName = (index: number): string => `module-${index}.jsonnet`;

/** Stands for what cannot be given. It fails only if its value is needed, as the real thing would. */
const stub = (mark: string): string => `error 'gitops-lint:${mark}'`;

/** The message of a stub's failure, with its kind and the indexes that say which one it is. */
export const STUB_MESSAGE = /^gitops-lint:(import|syntax|variable):(\d+)(?::(\d+))?$/;

export function copyOfProgram({ entries, modules, variables }: JsonnetProgram): Copy {
  const files = new Map<string, string | Uint8Array>();
  const names = new Map(modules.map((module, index) => [module, moduleFileName(index)]));
  const add = (name: string, content: string | Uint8Array): string => {
    files.set(name, content);
    return name;
  };
  const addData = (file: TreeFile): string => add(`data-${contentHash(file)}`, file.bytes);

  const importOf = ({ keyword, target }: JsonnetImport, id: string): Replacement => {
    if (target.kind === 'code') return ['import', names.get(target.module) ?? ''];
    if (target.kind !== 'data') return ['import', add(`stub-${id.replace(':', '-')}`, stub(`import:${id}`))];
    if (keyword.value === 'importstr') return ['importstr', addData(target.file)];
    // Older programs have no importbin.
    return ['import', add(`bytes-${contentHash(target.file)}`, `[${target.file.bytes.join(',')}]`)];
  };
  for (const [index, module] of modules.entries()) {
    const replace = (one: JsonnetImport, position: number): Replacement => importOf(one, `${index}:${position}`);
    add(moduleFileName(index), scanJsonnet(module.file).problem ? stub(`syntax:${index}`) : rewritten(module, replace));
  }

  const parsesYaml = modules.some(({ file }) => scanJsonnet(file).stdNames.has('parseYaml'));
  const parsed = new Map<string, string>();
  for (const file of parsesYaml ? dataFilesOf(modules) : []) {
    const json = yamlAsJson(file);
    if (json) parsed.set(addData(file), add(`yaml-${contentHash(file)}`, json));
  }
  add('adjusted-std', adjustedStd([...parsed]));

  const entryFiles = entries.map((entry) => names.get(entry) ?? '');
  add(ALL_ENTRIES, allEntries(entryFiles, variables));

  const flags = variables.flatMap(({ kind, name, value, code }, index) => {
    const isString = typeof value === 'string' && !code;
    const file = (code && names.get(code)) ?? add(`variable-${index}`, isString ? value : stub(`variable:${index}`));
    return [`--${kind}-${isString ? 'str' : 'code'}-file`, `${name}=${file}`];
  });
  return { files, flags, entryFiles };
}

/** The code of ALL_ENTRIES. If an argument's name is no identifier, the code fails, and the entries are run one by one. */
function allEntries(entryFiles: readonly string[], variables: readonly JsonnetVariable[]): string {
  const names = variables.filter(({ kind }) => kind === 'tla').map(({ name }) => name);
  if (!names.every((name) => /^(?!import|gitops_lint|std$)[A-Za-z_]\w*$/.test(name))) return stub('names');
  const passed = names.map((name) => `${name}=${name}`).join();
  return `function(${names.join()}) [
  if std.isFunction(gitops_lint_entry) then gitops_lint_entry(${passed}) else gitops_lint_entry
  for gitops_lint_entry in [${entryFiles.map((file) => `import '${file}'`).join()}]
]`;
}

type Replacement = readonly [keyword: string, file: string];

function rewritten(module: JsonnetModule, replace: (one: JsonnetImport, position: number) => Replacement): string {
  const { text } = module.file;
  const replaced = new Map<JsonnetToken, string>();
  for (const [position, one] of module.imports.entries()) {
    const [keyword, file] = replace(one, position);
    replaced.set(one.keyword, keyword).set(one.path, `'${file}'`);
  }

  const pieces = [preambleOf(module)];
  let copied = 0;
  for (const token of scanJsonnet(module.file).tokens) {
    const before = text.slice(copied, token.start);
    const written = text.slice(token.start, token.end);
    const replacement = replaced.get(token) ?? plainForm(token);
    pieces.push(before && ` ${lineBreaksIn(before)}`, replacement ? replacement + lineBreaksIn(written) : written);
    copied = token.end;
  }
  return pieces.join('');
}

const lineBreaksIn = (text: string): string => text.replace(/[^\n]+/g, '');

/** The spaces keep a token from joining its neighbours into another one. */
function plainForm({ kind, value }: JsonnetToken): string | undefined {
  if (kind === 'block') return ` ${JSON.stringify(value)} `;
  return kind === 'number' ? ` ${value.replaceAll('_', '')} ` : undefined;
}

function preambleOf({ file, path = '' }: JsonnetModule): string {
  const { stdNames, passesStd } = scanJsonnet(file);
  if (!passesStd && ![...stdNames].some(isAdjustedInStd)) return '';
  // To Argo CD, thisFile is an absolute path below a folder of random name.
  return `local std = (import 'adjusted-std') { thisFile:: ${JSON.stringify(`/tmp/repository/${path}`)} }; `;
}
