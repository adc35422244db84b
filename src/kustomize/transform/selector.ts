import type { Fault } from '../../common/fault.ts';
import { byText } from '../../common/memo.ts';
import { matchesWhole } from '../../golang/regexp.ts';
import { effectiveNamespace } from '../../kube/key.ts';
import { meets, parseSelector, type Requirement } from '../../kube/labels.ts';
import { groupOf, versionOf } from '../../kube/object.ts';
import { get, getFields, getString, getText, type Node } from '../../yaml/node.ts';
import type { ObjectId } from '../../yaml/object-id.ts';
import { hasPlaceholder } from '../../yaml/placeholder.ts';
import { isCostly, patternSize } from '../budget.ts';
import type { Resource } from '../resource.ts';

export interface Selector {
  /** The part that needs no body. An empty namespace is not `default` here. */
  selectsId(id: ObjectId): boolean;
  /** As `selectsId`, where a patch may use an object's first name as well as its current one. */
  selects(resource: Resource): boolean;
  /** In steps for each object. A costly one is not evaluated. */
  readonly cost: number;
  readonly isCostly: boolean;
  readonly hasId: boolean;
  readonly hasLabels: boolean;
  readonly hasPatterns: boolean;
  /** Undefined where labels or annotations do not decide it. */
  selectsLabels(body: Node | undefined): boolean | undefined;
}

const ID_FIELDS = ['group', 'version', 'kind', 'name', 'namespace'];
const isLiteral = (pattern: string): boolean => /^[\w:/.-]*$/.test(pattern);

const FIELDS = [...ID_FIELDS, 'labelSelector', 'annotationSelector'];

/** Overlays repeat the same few targets. */
export const selectorOf = (node: Node): Selector => compile(JSON.stringify(FIELDS.map((key) => getString(node, key))));

const compile = byText((fields): Selector => {
  const values: string[] = JSON.parse(fields);
  const patterns = values.slice(0, ID_FIELDS.length);
  const [labels, annotations] = values.slice(ID_FIELDS.length);
  const [group, version, kind, name, namespace] = patterns;
  const fits = (pattern: string | undefined, value: string): boolean =>
    !pattern || matchesWhole(pattern, value) === true;
  const fitsType = (id: ObjectId): boolean =>
    fits(kind, id.kind) && fits(group, groupOf(id)) && fits(version, versionOf(id));
  const fitsName = (id: ObjectId): boolean => fits(name, id.name);
  const fitsNamespace = (id: ObjectId): boolean => !namespace || fits(namespace, effectiveNamespace(id));
  const parts = Object.entries({ labels, annotations }).flatMap(([field, text]) =>
    text ? [{ field, requirements: parseSelector(text) }] : [],
  );
  return {
    selectsId: (id) => fitsName(id) && fitsType(id) && fits(namespace, id.namespace),
    selects: ({ id, previousIds: [first = id] }) =>
      (fitsName(id) || fitsName(first)) && fitsType(id) && (fitsNamespace(id) || fitsNamespace(first)),
    cost: patterns.reduce(
      (sum, pattern) => sum + (isLiteral(pattern) ? 0 : patternSize(pattern) / 4),
      parts.flatMap(({ requirements }) => requirements ?? []).length,
    ),
    isCostly: patterns.some(isCostly),
    hasId: patterns.some(Boolean),
    hasLabels: parts.length > 0,
    hasPatterns: !patterns.every(isLiteral),
    selectsLabels(body) {
      const answers = parts.map(({ field, requirements }) => meetsAll(get(body, 'metadata', field), requirements));
      if (answers.includes(false)) return false;
      return answers.includes(undefined) ? undefined : true;
    },
  };
});

/** A patch's target is made of regular expressions, where people tend to write globs. */
export function checkPatchTarget(target: Node): Fault | undefined {
  const at = ID_FIELDS.map((key) => getText(target, key)).find(
    (pattern) => pattern && !hasPlaceholder(pattern.value) && matchesWhole(pattern.value, '') === undefined,
  );
  const help = 'Write ".*" for any text. Kustomize would report: error parsing regexp';
  return at && { kind: 'invalid', at, message: `"${at.value}" is not a regular expression`, help };
}

/** Kustomize parses these only once it has an object to match. */
export function checkLabelSelectors(target: Node): Fault | undefined {
  const at = ['labelSelector', 'annotationSelector']
    .map((key) => getText(target, key))
    .find((text) => text && !/[<>]/.test(text.value) && !hasPlaceholder(text.value) && !parseSelector(text.value));
  const help = 'Write "key=value", with commas between several. Kustomize would report: unable to parse requirement';
  return at && { kind: 'invalid', at, message: `"${at.value}" is not a label selector`, help };
}

export const isTemplatedSelector = (target: Node): boolean =>
  FIELDS.some((key) => get(target, key)?.kind === 'unknown' || hasPlaceholder(getString(target, key)));

function meetsAll(labels: Node | undefined, requirements: readonly Requirement[] | undefined): boolean | undefined {
  if (!requirements || requirements.some(({ key }) => get(labels, key)?.kind === 'unknown')) return undefined;
  return requirements.every((requirement) => {
    const value = getFields(labels).get(requirement.key);
    return meets(requirement, value?.kind === 'scalar' ? value.text : undefined);
  });
}
