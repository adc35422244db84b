// All that decides what some Jsonnet files evaluate to.

import { createHash } from 'node:crypto';
import type { FileText, Span, TreeFile } from '../common/file.ts';
import { memoize } from '../common/memo.ts';
import type { UnverifiedReason } from '../common/unverified.ts';
import type { Tree } from '../tree/tree.ts';
import { ImportResolver, type ImportTarget, type JsonnetModule } from './closure.ts';

export interface JsonnetVariable {
  /** An external variable, or a top-level argument. */
  readonly kind: 'ext' | 'tla';
  readonly name: string;
  readonly value: string | UnverifiedReason;
  readonly isCode: boolean;
  readonly at: Span;
}

export interface BoundVariable extends JsonnetVariable {
  readonly code: JsonnetModule | undefined;
}

export interface JsonnetProgram {
  readonly tree: Tree;
  /** Each is evaluated by itself. */
  readonly entries: readonly JsonnetModule[];
  readonly variables: readonly BoundVariable[];
  /** The entries, the variables' code, and all that they import. */
  readonly modules: readonly JsonnetModule[];
}

export interface EntryFile {
  /** With no link followed. */
  readonly path: string;
  readonly file: TreeFile;
}

export async function loadProgram(
  tree: Tree,
  files: readonly EntryFile[],
  libraries: readonly string[],
  given: readonly JsonnetVariable[],
): Promise<JsonnetProgram> {
  const resolver = new ImportResolver(tree, libraries);
  const entries = files.map(({ path, file }) => resolver.addFile(path, file));
  const variables = given.map((variable) => {
    const { isCode, value, at } = variable;
    return { ...variable, code: isCode && typeof value === 'string' ? resolver.addCode(value, at) : undefined };
  });
  return { tree, entries, variables, modules: await resolver.resolve() };
}

const hashOf = (content: string | Uint8Array): string => createHash('sha256').update(content).digest('hex');

export const contentHash = memoize((file: TreeFile | FileText): string =>
  hashOf('bytes' in file ? file.bytes : file.text),
);

/** Equal for programs of the same paths, contents and variables, in whichever tree. */
export const programKey = memoize(({ entries, variables, modules }: JsonnetProgram): string => {
  const describe = (target: ImportTarget): unknown => {
    if (target.kind === 'code') return target.module.path;
    return target.kind === 'data' ? [contentHash(target.file)] : target;
  };
  const parts = [
    entries.map(({ path }) => path),
    variables.map(({ kind, name, value, isCode }) => [kind, name, value, isCode]),
    modules.map(({ path, file, imports }) => [path, contentHash(file), imports.map(({ target }) => describe(target))]),
  ];
  return hashOf(JSON.stringify(parts));
});
