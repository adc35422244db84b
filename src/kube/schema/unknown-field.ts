// What a field that is not in the schema was meant to be.

import { nearest } from '../../common/suggest.ts';
import type { Node } from '../../yaml/node.ts';
import { NEWEST_RELEASE } from './built-in.ts';
import { childSchema, type FieldSchema, type ValueSchema } from './schema.ts';
import { formatPath, type Path, shortPath, type Violation } from './violation.ts';

/** How many levels a field may be off by. */
const REACH = 3;

export interface SchemaContext {
  readonly schema: ValueSchema;
  /** The cluster's minor release of Kubernetes 1, if it is known. */
  readonly release: number | undefined;
  /** The schema is a CRD's, so it is complete, and a null is no longer the same as no value. */
  readonly isCustom: boolean;
}

/** `path` ends with the field's name. `field` is set if other releases have it. */
export function unknownField(
  node: Node,
  path: Path,
  field: FieldSchema | undefined,
  context: SchemaContext,
): Violation {
  const { schema, release, isCustom } = context;
  const name = String(path.at(-1));
  const parent = path.slice(0, -1);
  const violation = { kind: 'unknown-field', path, node, isInKey: true } as const;
  const message = `"${name}" is not a field of ${shortPath(parent)}`;
  if (field) return { ...violation, message: `${message} in Kubernetes 1.${release}` };

  const home = findHome(name, parent, schema);
  const parentSchema = parent.reduce(childSchema, schema);
  const sibling = parentSchema?.type === 'object' ? nearest(name, parentSchema.fields().keys()) : undefined;
  const hints = [
    sibling && `Did you mean "${sibling}"?`,
    home && `"${name}" belongs ${home.length > 0 ? `under ${formatPath(home)}` : 'at the top of the object'}.`,
  ].filter(Boolean);
  const isCovered = isCustom || (release !== undefined && release <= NEWEST_RELEASE);
  const meant = sibling ? [...parent, sibling] : home && [...home, name];
  return {
    ...violation,
    message,
    meant,
    advice: hints.join(' ') || 'Remove it.',
    uncertainty: isCovered || meant ? undefined : `A release of Kubernetes after 1.${NEWEST_RELEASE} may have it.`,
  };
}

/** The nearest mapping above, below or beside `parent` that has a field of this name. */
function findHome(name: string, parent: Path, root: ValueSchema): Path | undefined {
  const seen = new Set([formatPath(parent)]);
  let level = [parent];
  for (let distance = 0; distance < REACH; distance++) {
    level = level.flatMap((path) => neighboursOf(path, root)).filter((path) => !seen.has(formatPath(path)));
    for (const path of level) seen.add(formatPath(path));
    const home = level.find((path) => {
      const schema = path.reduce(childSchema, root);
      return schema?.type === 'object' && schema.fields().has(name);
    });
    if (home) return home;
  }
  return undefined;
}

function neighboursOf(path: Path, root: ValueSchema): Path[] {
  const schema = path.reduce(childSchema, root);
  const fields = schema?.type === 'object' ? [...schema.fields()] : [];
  const below = fields.flatMap(([name, { schema: child }]): Path[] => {
    if (child.type === 'list') return child.items.type === 'object' ? [[...path, name, 0]] : [];
    return child.type === 'object' ? [[...path, name]] : [];
  });
  const parentEnd = path.findLastIndex((key) => typeof key === 'string');
  // A pod has containers of three kinds, of which the plain ones come first by name.
  return parentEnd < 0 ? below : [path.slice(0, parentEnd), ...below];
}
