// All that the API server would refuse or drop in one object. Start here to read schema/ and validation/.

import { isPresent } from '../common/collections.ts';
import { walk } from '../yaml/edit.ts';
import { isText, type Node } from '../yaml/node.ts';
import type { ObjectId } from '../yaml/object-id.ts';
import { hasPlaceholder } from '../yaml/placeholder.ts';
import { ANY_RESOURCE, schemaOfResource } from './crd.ts';
import { builtInSchema } from './schema/built-in.ts';
import { withCauses } from './schema/causes.ts';
import { decodeViolations } from './schema/decode.ts';
import { childSchema, type ValueSchema } from './schema/schema.ts';
import type { SchemaContext } from './schema/unknown-field.ts';
import type { Path, Violation } from './schema/violation.ts';
import { builtInScopeOf } from './scope.ts';
import { BATCH } from './validation/batch.ts';
import { CLUSTER } from './validation/cluster.ts';
import { CONFIG_KINDS } from './validation/configuration.ts';
import { checkCustomResource } from './validation/custom.ts';
import { EXTENSIONS } from './validation/extensions.ts';
import { type Complaint, ObjectField, type RegexpCompiler } from './validation/field.ts';
import { dnsLabel, dnsSubdomain, pathSegment } from './validation/formats.ts';
import type { Family, KindRules } from './validation/kind.ts';
import { hasName, objectMeta } from './validation/meta.ts';
import { NETWORKING } from './validation/networking.ts';
import { withPatchSigns } from './validation/patch-signs.ts';
import { RBAC } from './validation/rbac.ts';
import { SCALING } from './validation/scaling.ts';
import { SERVICES } from './validation/services.ts';
import { STORAGE } from './validation/storage.ts';
import { WORKLOADS } from './validation/workloads.ts';

const KINDS: Family = {
  ...WORKLOADS,
  ...BATCH,
  ...SERVICES,
  ...NETWORKING,
  ...RBAC,
  ...CONFIG_KINDS,
  ...STORAGE,
  ...SCALING,
  ...CLUSTER,
  ...EXTENSIONS,
};

/** Every name must fit in a URL. Some kinds ask no more. */
const OTHER_KIND: KindRules = { name: pathSegment };

/** `release` is the cluster's minor release of Kubernetes 1, if it is known. Undefined if the kind is not built in. */
export function validateBuiltIn(id: ObjectId, body: Node, release: number | undefined): Violation[] | undefined {
  const schema = builtInSchema(id);
  const rules = KINDS[`${id.apiVersion} ${id.kind}`] ?? OTHER_KIND;
  return schema && validate(id, body, { schema, release, isCustom: false }, rules);
}

/** `openApi` is the schema that the CRD has for the object's version. */
export function validateCustom(id: ObjectId, body: Node, openApi: Node, compileRegexp: RegexpCompiler): Violation[] {
  const context = { schema: schemaOfResource(openApi), release: undefined, isCustom: true };
  return validate(id, body, context, { check: (object) => checkCustomResource(object, openApi) }, compileRegexp);
}

/** What holds for an object of any kind, for one whose schema is not known. */
export const validateMetadata = (id: ObjectId, body: Node): Violation[] =>
  validate(id, body, { schema: ANY_RESOURCE, release: undefined, isCustom: true }, OTHER_KIND);

function validate(
  id: ObjectId,
  body: Node,
  context: SchemaContext,
  rules: KindRules,
  compileRegexp?: RegexpCompiler,
): Violation[] {
  const decoded = decodeViolations(body, context, id.kind === 'Secret');
  const mistyped = new Set(decoded.filter(({ kind }) => kind === 'type').map(({ node }) => node));
  const found = decoded.map((violation) => withAssumption(violation, [violation.node]));

  function report(field: ObjectField, { basis = [], kind = 'value', ...complaint }: Complaint): void {
    const { path } = field;
    const node = nearestNode(field) ?? body;
    // Whether a mapping lacks a field does not depend on what its other fields hold.
    const isAboutValue = field.node !== undefined && !complaint.wanted;
    const parts = [isAboutValue ? node : undefined, ...basis].flatMap((part) => [...walk(part)]);
    if ([node, ...parts].some((part) => part.kind === 'unknown' || mistyped.has(part))) return;
    const isInheritable = kind === 'missing' && canBeInherited(path, context.schema);
    const mayBeLive = isInheritable && !rules.isWhole?.(object);
    const settledKind = kind === 'missing' && !mayBeLive ? 'value' : kind;
    const violation = { ...complaint, kind: settledKind, path, node, isAbsence: kind === 'missing', isInheritable };
    found.push(withAssumption(violation, parts));
  }

  const object = new ObjectField(body, '', undefined, { release: context.release, compileRegexp, report });
  const metadata = object.at('metadata');
  objectMeta(metadata);
  if (!rules.isNameOptional) hasName(metadata);
  (rules.name ?? dnsSubdomain)(metadata.at('name'));
  if (builtInScopeOf(id) === 'namespaced') dnsLabel(metadata.at('namespace'));
  rules.check?.(object);
  return withCauses(withPatchSigns(found));
}

const nearestNode = (field: ObjectField | undefined): Node | undefined =>
  field && (field.node ?? nearestNode(field.parent));

/** The live object cannot supply a field within a list that an apply replaces, nor the key by which items are merged. */
function canBeInherited(path: Path, root: ValueSchema): boolean {
  let schema: ValueSchema | undefined = root;
  for (const [index, key] of path.entries()) {
    if (schema?.type === 'list') {
      const isMergeKey = index === path.length - 2 && schema.keys?.[0] === path.at(-1);
      if (!schema.isMerged || isMergeKey) return false;
    }
    schema = childSchema(schema, key);
  }
  return true;
}

const isFilledInLater = (text: string): boolean => hasPlaceholder(text) || text.startsWith('ENC[');

/** The message does not quote a placeholder, which may stand in a Secret. */
const PLACEHOLDER = { reason: 'placeholder', message: 'it holds a placeholder that another tool may fill in' } as const;

function withAssumption(violation: Violation, parts: readonly Node[]): Violation {
  const key = violation.isInKey ? String(violation.path.at(-1)) : '';
  const values = violation.isInKey ? parts.filter((part) => part !== violation.node) : parts;
  const isFilledIn = isFilledInLater(key) || values.some((part) => isText(part) && isFilledInLater(part.value));
  const guess = parts.map((part) => (part.kind === 'scalar' ? part.assumption : undefined)).find(isPresent);
  const unverified = isFilledIn ? PLACEHOLDER : guess;
  return unverified ? { ...violation, unverified } : violation;
}
