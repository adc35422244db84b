// The parameters that a git generator makes of one folder or one file.

import type { Fault } from '../../common/fault.ts';
import type { UnverifiedReason } from '../../common/unverified.ts';
import { isUnverified } from '../../common/unverified.ts';
import { toValue } from '../../golang/template/from-node.ts';
import { sanitizeName } from '../../golang/template/names.ts';
import type { Value } from '../../golang/template/value.ts';
import { baseName, dirName } from '../../tree/paths.ts';
import { whyUnreadable } from '../../tree/read.ts';
import type { Tree } from '../../tree/tree.ts';
import type { YamlDocument } from '../../yaml/document.ts';
import { hasContent } from '../../yaml/document.ts';
import { isNull, type Node, type Text } from '../../yaml/node.ts';
import { readYaml } from '../../yaml/read.ts';
import { type SetContext, stopIfCertain } from './context.ts';
import { flatten, openRow, type Params, type Row } from './row.ts';

export const directoryRow = (path: string, prefix: string, context: SetContext): Row => ({
  params: pathParams(path, { basename: baseName(path) }, prefix, context),
  writtenIn: [],
});

export async function fileRows(
  tree: Tree,
  path: string,
  pattern: Text,
  prefix: string,
  context: SetContext,
): Promise<Row[]> {
  const unread = (why: UnverifiedReason): Row[] => {
    context.unverified.push({ at: pattern, why });
    return [openRow(why)];
  };
  const found = tree.lookup(path);
  if (found.kind !== 'file') return [];
  const file = await tree.read(found.path);
  if (isUnverified(file)) return unread(file);
  const opaque = whyUnreadable(file);
  if (opaque) return unread(opaque);
  const document = readYaml(file).documents.find(hasContent);
  if (document?.problem?.kind === 'limit') return unread({ reason: 'limit', message: document.problem.message });

  if (!document && !context.may('emptyGeneratorFileIsRow')) return [];
  const content = document?.node();
  const objects = content?.kind === 'list' ? content.items : [content];
  if (document && (document.problem || !objects.every(isRowContent))) {
    stopIfCertain(context, unusable(path, document, pattern));
    return [];
  }
  const directory = dirName(path) || '.';
  const own = pathParams(directory, { basename: baseName(directory), filename: baseName(path) }, prefix, context);
  return objects.map((object) => {
    const written = object?.kind === 'map' ? (toValue(object) as Params) : new Map();
    const params = new Map([...(context.usesGoTemplate ? written : flatten(written)), ...own]);
    return { params, writtenIn: object ? [object] : [] };
  });
}

const isRowContent = (node: Node | undefined): boolean => !node || isNull(node) || node.kind === 'map';

/** A file that is meant as YAML or JSON is at fault itself. For any other, the pattern is too wide. */
function unusable(path: string, { problem, at }: YamlDocument, pattern: Text): Fault {
  const { assumption: unverified } = pattern;
  const help = 'The ApplicationSet then generates nothing. Argo CD would report: unable to parse file';
  if (problem && /\.(ya?ml|json)$/.test(path)) {
    const related = { at: pattern, message: 'a git generator reads it' };
    return {
      kind: 'syntax',
      at: problem.at,
      message: `not valid YAML: ${problem.message}`,
      help,
      related,
      unverified,
    };
  }
  const message = `the pattern matches ${path}, which is neither a mapping nor a list of mappings`;
  return { kind: 'invalid', at: pattern, message, help, related: { at, message: 'the file' }, unverified };
}

function pathParams(
  directory: string,
  names: Readonly<Record<string, string>>,
  prefix: string,
  { usesGoTemplate }: SetContext,
): Params {
  const parts = new Map<string, Value>();
  for (const [key, name] of Object.entries(names)) parts.set(key, name).set(`${key}Normalized`, sanitizeName(name));
  const segments = directory.split('/');
  if (usesGoTemplate) {
    const path: Params = new Map([['path', parts.set('path', directory).set('segments', segments)]]);
    return prefix ? new Map([[prefix, path]]) : path;
  }
  const name = prefix ? `${prefix}.path` : 'path';
  return new Map([
    [name, directory],
    ...flatten(parts, name),
    ...segments.map((segment, index): [string, Value] => [`${name}[${index}]`, segment]),
  ]);
}
