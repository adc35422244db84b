// What a field that is not in the schema was meant to be.

import { nearest } from '../../common/suggest.ts';
import type { Node } from '../../yaml/node.ts';
import { NEWEST_RELEASE, TABLE_RELEASES } from './built-in.ts';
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

  const parentSchema = parent.reduce(childSchema, schema);
  const siblings = parentSchema?.type === 'object' ? [...parentSchema.fields().keys()] : [];
  const sibling = nearest(name, siblings);
  if (!sibling && node.kind === 'scalar' && isLabelSelector(siblings)) {
    const advice = `Put the label under ${shortPath([...parent, 'matchLabels'])}. Without it the selector matches more than it should.`;
    return { ...violation, message, meant: [...parent, 'matchLabels', name], advice };
  }

  const found = findHome(name, parent, schema);
  // Beside a likely typo, a namesake that holds another type of value is a coincidence.
  const isCoincidence = sibling && found && !hasShapeOf(node, [...found, name].reduce(childSchema, schema));
  const home = isCoincidence ? undefined : found;
  const hints = [
    sibling && `Did you mean "${sibling}"?`,
    home && `"${name}" belongs ${home.length > 0 ? `under ${formatPath(home)}` : 'at the top of the object'}.`,
  ].filter(Boolean);
  const meant = sibling ? [...parent, sibling] : home && [...home, name];
  return {
    ...violation,
    message,
    meant,
    advice: hints.join(' ') || 'Remove it.',
    uncertainty: isCustom || meant ? undefined : whyTableMayLack(release),
  };
}

const isLabelSelector = (fields: readonly string[]): boolean =>
  fields.includes('matchLabels') && fields.every((name) => name === 'matchLabels' || name === 'matchExpressions');

function hasShapeOf(node: Node, schema: ValueSchema | undefined): boolean {
  if (schema?.type === 'object') return node.kind === 'map';
  if (schema?.type === 'list') return node.kind === 'list';
  return schema?.type === 'any' || node.kind === 'scalar';
}

/** A field can come and go between two releases of the table, as `resources.claims` of a volume claim did. */
function whyTableMayLack(release: number | undefined): string | undefined {
  if (release === undefined || release > NEWEST_RELEASE)
    return `A release of Kubernetes after 1.${NEWEST_RELEASE} may have it.`;
  return TABLE_RELEASES.includes(release)
    ? undefined
    : `Kubernetes 1.${release}, whose schema is not built in, may have it.`;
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
