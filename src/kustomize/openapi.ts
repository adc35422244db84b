// Which lists a strategic-merge patch merges, and by which keys.

import type { TreeFile } from '../common/file.ts';
import { memoize } from '../common/memo.ts';
import { isClusterScoped } from '../kube/key.ts';
import { type MergeTable, mergeTableOf } from '../kube/merge-table.ts';
import { toData } from '../yaml/edit.ts';
import { get, getText, type Node } from '../yaml/node.ts';
import type { ObjectId } from '../yaml/object-id.ts';
import { firstNode } from '../yaml/read.ts';
import { addValueGap, type Step, unmodelled } from './accumulator.ts';
import builtin from './merge-keys.json' with { type: 'json' };

export interface MergeSchema {
  readonly source: 'builtin' | 'custom' | 'unread';
  readonly table: MergeTable;
  /** A custom schema replaces the builtin one, unless objects that came before it made kustomize load that too. */
  readonly mayHaveBuiltin: boolean;
}

/** Kustomize carries the schema of this Kubernetes release, whatever the cluster runs. */
const BUILTIN_VERSION = 'v1.21.2';
export const BUILTIN_SCHEMA: MergeSchema = { source: 'builtin', table: builtin, mayHaveBuiltin: false };
/** For a base that is read after other objects. */
export const USED_BUILTIN_SCHEMA: MergeSchema = { ...BUILTIN_SCHEMA, mayHaveBuiltin: true };

/** A cluster's schema is far larger than a YAML document may be, so JSON is read apart. */
const readTable = memoize((file: TreeFile): MergeTable | null => {
  try {
    return mergeTableOf(JSON.parse(file.bytes.toString()));
  } catch (error) {
    if (!(error instanceof SyntaxError || error instanceof RangeError)) throw error;
    const node = firstNode(file);
    return node?.kind === 'map' ? mergeTableOf(toData(node)) : null;
  }
});

export const isClusterScopedIn = ({ table }: MergeSchema, id: ObjectId): boolean =>
  isClusterScoped(id) ||
  (table.clusterScoped.length > 0 && table.clusterScoped.includes(`${id.apiVersion} ${id.kind}`));

/** openapi.SetSchema: the first schema that a build meets stays in force. */
export function applyOpenApi(step: Step, kustomization: Node): void {
  const { into, fail } = step;
  const path = getText(kustomization, 'openapi', 'path');
  const version = get(kustomization, 'openapi', 'version');
  if (into.schema.source !== 'builtin') return;
  if (path && version) {
    const help = 'Keep one of them. Kustomize would report: builtin version and custom schema provided';
    fail({ kind: 'invalid', at: version, message: 'openapi has both path and version', help });
  } else if (version?.kind === 'scalar' && version.text !== '' && version.text !== BUILTIN_VERSION) {
    const help = `Write ${BUILTIN_VERSION}, or give a path. Kustomize would report: the specified OpenAPI version is not built in`;
    const message = `kustomize has no schema for "${version.text}"`;
    fail({ kind: 'invalid', at: version, message, help, since: '5.0.0' });
  }
  if (!path) return;
  const target = step.entryAt(path)?.target;
  const table = target?.kind === 'file' ? readTable(target.file) : null;
  const mayHaveBuiltin = into.schema.mayHaveBuiltin || into.resources.length > 0;
  into.schema = table ? { source: 'custom', table, mayHaveBuiltin } : { ...BUILTIN_SCHEMA, source: 'unread' };
  if (!table) addValueGap(into, path, unmodelled('its OpenAPI schema cannot be read'));
}
