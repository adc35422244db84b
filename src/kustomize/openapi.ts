// Which lists a strategic-merge patch merges, and by which keys.

import { memoize } from '../common/memo.ts';
import { type MergeTable, mergeTableOf } from '../kube/merge-table.ts';
import type { YamlDocument } from '../yaml/document.ts';
import { toData } from '../yaml/edit.ts';
import { get, getText, type Node } from '../yaml/node.ts';
import { addValueGap, type Step, unmodelled } from './accumulator.ts';
import { yamlOf } from './kustomization.ts';
import builtin from './merge-keys.json' with { type: 'json' };

export interface Schema {
  readonly table: MergeTable;
  /** False where kustomize may know more kinds than the table does. */
  readonly isWhole: boolean;
}

/** Kustomize carries the schema of this Kubernetes release, whatever the cluster runs. */
const BUILTIN_VERSION = 'v1.21.2';
export const BUILTIN_SCHEMA: Schema = { table: builtin, isWhole: true };
const UNREAD_SCHEMA: Schema = { table: builtin, isWhole: false };

const readSchema = memoize(
  (document: YamlDocument): Schema => ({ table: mergeTableOf(toData(document.node())), isWhole: true }),
);

/** openapi.SetSchema: the first schema that a build meets stays in force. */
export function applyOpenApi(step: Step, kustomization: Node): void {
  const { into, fail } = step;
  const path = getText(kustomization, 'openapi', 'path');
  const version = get(kustomization, 'openapi', 'version');
  if (into.schema !== BUILTIN_SCHEMA) return;
  if (path && version) {
    const help = 'Keep one of them. Kustomize would report: builtin version and custom schema provided';
    fail({ kind: 'invalid', at: version, message: 'openapi has both path and version', help });
  } else if (version?.kind === 'scalar' && version.text !== '' && version.text !== BUILTIN_VERSION) {
    const help = `Write ${BUILTIN_VERSION}, or give a path. Kustomize would report: the specified OpenAPI version is not built in`;
    const message = `kustomize has no schema for "${version.text}"`;
    fail({ kind: 'invalid', at: version, message, help, since: '5.0.0' });
  }
  if (!path) return;
  const document = yamlOf(step.entryAt(path))?.documents.find(({ shape, problem }) => problem || shape !== 'empty');
  if (document?.shape === 'map') {
    adoptSchema(step, readSchema(document), path);
    return;
  }
  into.schema = UNREAD_SCHEMA;
  addValueGap(into, path, unmodelled('its OpenAPI schema cannot be read'));
}

/** A custom schema replaces the builtin one, unless earlier objects have made kustomize load that. */
export function adoptSchema({ into }: Step, schema: Schema, at: Node): void {
  if (into.schema !== BUILTIN_SCHEMA || schema === BUILTIN_SCHEMA) return;
  const isFirst = into.resources.length === 0;
  into.schema = isFirst ? schema : { ...schema, isWhole: false };
  if (!isFirst) addValueGap(into, at, unmodelled('its OpenAPI schema comes after other objects were read'));
}
