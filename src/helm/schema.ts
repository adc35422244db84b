// Helm loads whatever URL or file a values.schema.json refers to. So it only gets schemas that refer to nothing else.

import { isPresent } from '../common/collections.ts';
import type { TreeFile } from '../common/file.ts';
import { memoize } from '../common/memo.ts';
import { isUnverified } from '../common/unverified.ts';
import { unpack } from '../tree/registry/archive.ts';
import { isArchive } from './files.ts';

const REFERENCES = ['$ref', '$dynamicRef', '$recursiveRef'];
/** Helm has these built in. */
const KNOWN_DRAFT = /^https?:\/\/json-schema\.org\/(draft-0[467]\/|draft\/20(19-09|20-12)\/)?schema#?$/;
/** Below these, a part that accepts everything can make the whole refuse what it would have accepted. */
const NOT_MONOTONIC = /"(oneOf|not|if|maxContains|unevaluated\w+)":/;

/** Stands in for a schema that does not parse. Helm fails on it as on the original, before it loads anything. */
export const INVALID_JSON = '{';

type Json = Record<string, unknown>;

export const isSchemaFile = (path: string): boolean => /(^|[/\\])values\.schema\.json$/i.test(path);

export interface LocalSchema {
  /** Undefined if it must be left out. */
  readonly text: string | undefined;
  /** Whether it accepts no more than the original. */
  readonly isWhole: boolean;
  /** Whether the original is safe as it is. */
  readonly isUnchanged: boolean;
}

function localSchemaOf(bytes: Buffer): LocalSchema {
  let hasOutsideReference = false;
  let hasUnknownDraft = false;
  const localize = (key: string, value: unknown): unknown => {
    if (key === '$schema' && typeof value === 'string' && !KNOWN_DRAFT.test(value)) {
      hasUnknownDraft = true;
      return undefined;
    }
    if (typeof value !== 'object' || value === null || !refersOutside(value as Json)) return value;
    hasOutsideReference = true;
    // Other parts may refer to its definitions.
    const { definitions, $defs } = value as Json;
    return { definitions, $defs };
  };
  try {
    const text = JSON.stringify(JSON.parse(bytes.toString(), localize));
    const isUsable = !hasOutsideReference || !NOT_MONOTONIC.test(text);
    const isUnchanged = !hasOutsideReference && !hasUnknownDraft;
    return { text: isUsable ? text : undefined, isWhole: !hasOutsideReference, isUnchanged };
  } catch {
    // Helm ignores an empty file.
    const isEmpty = bytes.length === 0;
    return { text: isEmpty ? '' : INVALID_JSON, isWhole: true, isUnchanged: isEmpty };
  }
}

const refersOutside = (schema: Json): boolean =>
  REFERENCES.some((key) => typeof schema[key] === 'string' && !schema[key].startsWith('#'));

const MOST_NESTING = 10;

/** The schemas in a packed chart and in those that it holds. Undefined if it cannot be read. */
function schemasInArchive(archive: Buffer, depth: number): Buffer[] | undefined {
  const entries = depth < MOST_NESTING ? unpack(archive) : undefined;
  if (!entries || isUnverified(entries)) return undefined;
  const schemas = entries.map(({ path, bytes }) => {
    if (isSchemaFile(path)) return [bytes];
    return path.endsWith('.tgz') ? schemasInArchive(bytes, depth + 1) : [];
  });
  return schemas.every(isPresent) ? schemas.flat() : undefined;
}

/** A schema in an archive is handed over as it is, so it is `unsafe` unless it needs no change. */
export const schemasOfArchive = memoize(({ bytes }: TreeFile): 'none' | 'safe' | 'unsafe' => {
  const schemas = schemasInArchive(bytes, 0);
  if (schemas?.length === 0) return 'none';
  return schemas?.every((schema) => localSchemaOf(schema).isUnchanged) ? 'safe' : 'unsafe';
});

export const localSchemaOfFile = memoize(({ bytes }: TreeFile): LocalSchema => localSchemaOf(bytes));

/** The files of a chart whose schemas cannot be applied in full. */
export const filesWithOutsideSchemas = (files: ReadonlyMap<string, TreeFile>): TreeFile[] =>
  [...files].filter(([path, file]) => hasOutsideSchema(path, file)).map(([, file]) => file);

function hasOutsideSchema(path: string, file: TreeFile): boolean {
  if (isSchemaFile(path)) return !localSchemaOfFile(file).isWhole;
  return isArchive(path) && schemasOfArchive(file) === 'unsafe';
}
