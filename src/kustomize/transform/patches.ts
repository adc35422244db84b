import type { Span } from '../../common/file.ts';
import { groupOf, type KubeObject } from '../../kube/object.ts';
import type { YamlFile } from '../../yaml/document.ts';
import { compose, newMapping, setIn, withField } from '../../yaml/edit.ts';
import { get, getFields, getString, getText, isTrue, type Node, type Text } from '../../yaml/node.ts';
import { hasPlaceholder } from '../../yaml/placeholder.ts';
import { parseEmbedded } from '../../yaml/read.ts';
import {
  type Accumulator,
  knowsEveryName,
  markUnknown,
  matchesOf,
  replace,
  type Step,
  unmodelled,
  update,
} from '../accumulator.ts';
import { COSTLY, OVERGROWN } from '../budget.ts';
import { yamlOf } from '../kustomization.ts';
import { readObjects } from '../objects.ts';
import {
  describeObject,
  edit,
  editNow,
  isCertain,
  isTemplated,
  type Resource,
  resourceOf,
  storePreviousId,
  withUnknownContent,
} from '../resource.ts';
import { applyJsonPatch, helpWithOperation, mayRename } from './json-patch.ts';
import { type PatchFormat, readPatch } from './patch-file.ts';
import { checkPatchTarget, type Selector, selectorOf } from './selector.ts';
import { isDeletion, type Lists, strategicMerge } from './strategic-merge.ts';

/** An entry of `patches` or `patchesJson6902`, or the builtin transformer with the same fields. */
export function applyPatchEntry(step: Step, entry: Node, format: PatchFormat): void {
  const inline = getText(entry, 'patch') ?? getText(entry, 'jsonOp');
  const path = getText(entry, 'path');
  const yaml = path ? yamlOf(step.entryAt(path)) : inline && parseEmbedded(inline);
  applyPatch(step, { at: path ?? inline ?? entry, yaml, format, entry, inline: path ? undefined : inline?.value });
}

/** The entries of `patchesStrategicMerge`, or the same of the builtin transformer. */
export function applyMergePatches(step: Step, paths: readonly Text[], inline?: Text): void {
  const listed = paths.filter(({ value }) => value).map((at) => ({ at, yaml: yamlOf(step.entryAt(at)) }));
  const patches = inline ? [...listed, { at: inline, yaml: parseEmbedded(inline) }] : listed;
  for (const patch of patches) applyPatch(step, { ...patch, format: 'merge' });
  const isEmpty = (yaml: YamlFile | undefined): boolean => {
    const read = yaml && readObjects(yaml);
    return read !== undefined && read.objects.length === 0 && !read.problem && !read.invalid;
  };
  const [first] = patches;
  if (!first || !patches.every(({ yaml }) => isEmpty(yaml))) return;
  const help = 'Remove the list. Kustomize would report: patch appears to be empty';
  step.fail({ kind: 'invalid', at: first.at, message: 'every strategic-merge patch of this list is empty', help });
}

interface WrittenPatch {
  readonly at: Span;
  readonly yaml: YamlFile | undefined;
  readonly format: PatchFormat;
  /** Holds the target and the options. */
  readonly entry?: Node;
  readonly inline?: string | undefined;
}

function applyPatch(step: Step, { at, yaml, format, entry, inline }: WrittenPatch): void {
  const { into } = step;
  const target = get(entry, 'target');
  const selector = target && selectorOf(target);
  if (selector?.isCostly) {
    markUnknown(into, at, COSTLY);
    return;
  }
  // A JSON patch without a target is reported with the schema.
  const hasTarget = target !== undefined || format === 'json';
  const { operations, objects, fault } =
    yaml && target?.kind !== 'unknown' ? readPatch(yaml, format, hasTarget, inline) : {};
  if (fault) step.fail({ kind: 'invalid', at, ...fault });
  if (!operations && !objects)
    markUnknown(into, at, unmodelled('a patch that may apply to it cannot be read'), selector?.selects);
  const invalid = target && (operations ?? objects)?.length ? checkPatchTarget(target) : undefined;
  if (invalid) step.fail(invalid);
  if (operations && selector) applyOperations(step, at, selector, operations, format === 'either');
  for (const object of objects ?? []) {
    const merger = mergerOf(object, get(entry, 'options'), into.hasOwnSchema);
    if (selector) patchSelected(into, at, selector, merger);
    else mergeNamed(step, at, object, merger);
  }
}

interface PatchEdit {
  /** Undefined deletes the object. */
  readonly change: ((body: Node, resource: Resource) => Node) | undefined;
  /** It may rename or delete the object, so it cannot wait. */
  readonly isUrgent: boolean;
  readonly storesPreviousId: boolean;
}

/** Applies a change where the selector agrees. Labels are looked at only once the body is needed anyway. */
function patchSelected(
  into: Accumulator,
  at: Span,
  selector: Selector,
  { change, isUrgent, storesPreviousId }: PatchEdit,
): void {
  const why = unmodelled('whether a patch selects it depends on labels that are not known');
  into.budget.visit(into.resources.length * selector.cost);
  update(into, (resource) => {
    if (!selector.selects(resource)) return resource;
    const decide = (body: Node | undefined): boolean | undefined => {
      const answer = !selector.hasLabels || selector.selectsLabels(body);
      return resource.isPartial && !answer ? undefined : answer;
    };
    const patch = (body: Node): Node => {
      const answer = decide(body);
      return answer ? (change?.(body, resource) ?? body) : answer === false ? body : withUnknownContent(body, at, why);
    };
    const noted = storesPreviousId ? storePreviousId(resource) : resource;
    if (!isUrgent) return edit(noted, patch);
    const answer = decide(selector.hasLabels ? resource.body() : undefined);
    if (answer === undefined) return { ...edit(noted, patch), isUnsure: true };
    return !answer ? resource : change && editNow(noted, patch);
  });
}

function mergerOf(patch: KubeObject, options: Node | undefined, hasOwnSchema: boolean): PatchEdit {
  const allows = (option: string): boolean =>
    [...getFields(options)].some(([key, value]) => key.toLowerCase() === option.toLowerCase() && isTrue(value));
  const [renames, rekinds] = [allows('allowNameChange'), allows('allowKindChange')];
  // Looking for the word first spares most patches a parse.
  if (patch.at.file.text.includes('$patch') && isDeletion(patch.body() ?? compose(patch.at, {})))
    return { change: undefined, isUrgent: true, storesPreviousId: false };
  const change = (body: Node, { id }: Resource): Node => {
    const lists: Lists = !groupOf(id).includes('.') ? 'merged' : hasOwnSchema ? 'unknown' : 'replaced';
    const merged = strategicMerge(body, patch.body() ?? body, lists);
    const metadata = get(merged, 'metadata');
    if (merged?.kind !== 'map' || metadata?.kind !== 'map') return body;
    const named = renames ? metadata : withField(metadata, 'name', get(body, 'metadata', 'name'));
    const fields = new Map(merged.fields).set(
      'metadata',
      withField(named, 'namespace', get(body, 'metadata', 'namespace')),
    );
    for (const key of rekinds ? ['apiVersion'] : ['apiVersion', 'kind']) {
      const kept = get(body, key);
      if (kept) fields.set(key, kept);
    }
    return newMapping(merged, fields);
  };
  return { change, isUrgent: renames || rekinds, storesPreviousId: renames || rekinds };
}

function mergeNamed(
  { into, fail }: Step,
  at: Span,
  patch: KubeObject,
  { change, isUrgent, storesPreviousId }: PatchEdit,
): void {
  const [resource, other] = matchesOf(into, patch.id);
  const failTo = (kind: 'invalid' | 'unmatched', problem: string, advice: string): void => {
    const help = `${advice}Kustomize would report: failed to find unique target for patch`;
    const message = `the patch is for ${describeObject(patch)}, which ${problem}`;
    fail({ kind, at, message, help, related: { at: patch.at, message: 'the patch' } });
  };
  if (resource && other) {
    if (isCertain(resource) && isCertain(other))
      failTo(
        'invalid',
        'several objects of the build are or were called',
        'Use the name that one has now, or a target. ',
      );
    markUnknown(into, at, unmodelled('a patch fits several objects'), (one) => one === resource || one === other);
  } else if (resource) {
    const noted = storesPreviousId ? storePreviousId(resource) : resource;
    replace(into, resource, change && (isUrgent ? editNow : edit)(noted, (body) => change(body, resource)));
  } else if (!knowsEveryName(into) || isTemplated(patch.id)) {
    if (change) into.resources.push(resourceOf(patch, true));
  } else {
    const near = into.resources.find(({ id }) => id.kind === patch.id.kind && id.name === patch.id.name);
    const isOurs = near && near.at.file.origin.kind !== 'foreign';
    const found = isOurs ? `The build has ${describeObject(near)} of ${near.id.apiVersion}. ` : '';
    failTo('unmatched', 'is not in the build', near ? `${found}The apiVersion and the namespace must match too. ` : '');
  }
}

function applyOperations(
  step: Step,
  at: Span,
  selector: Selector,
  operations: readonly Node[],
  storesPreviousId: boolean,
): void {
  const change = (body: Node, resource: Resource): Node => {
    // Kustomize keeps notes of its own in the annotations, so a patch can count on them being there.
    const annotated = get(body, 'metadata', 'annotations')
      ? body
      : setIn(body, ['metadata', 'annotations'], compose(body, {}));
    const result = applyJsonPatch(annotated, operations);
    if (!('operation' in result)) return result;
    const { kind, operation } = result;
    if (kind === 'overgrown') return withUnknownContent(body, operation, OVERGROWN);
    const path = get(operation, 'path') ?? operation;
    // Only Argo CD's own objects are patched exactly enough to be sure.
    const isOwn = groupOf(resource.id) === 'argoproj.io' && resource.id.kind.startsWith('App');
    if (isOwn && isCertain(resource) && !hasPlaceholder(getString(path))) {
      const verb = getString(operation, 'op');
      const message = `"${verb}" of "${getString(operation, 'path')}" does not apply to ${describeObject(resource)}`;
      step.fail({ kind: 'invalid', at: path, message, help: helpWithOperation(verb) });
    }
    return withUnknownContent(body, path, unmodelled('a JSON patch does not apply to what is known of it'));
  };
  step.into.budget.visit(operations.length);
  patchSelected(step.into, at, selector, { change, isUrgent: operations.some(mayRename), storesPreviousId });
}
