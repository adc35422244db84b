import type { Span } from '../../common/file.ts';
import type { KubeObject } from '../../kube/object.ts';
import type { YamlFile } from '../../yaml/document.ts';
import { unknownIn } from '../../yaml/edit.ts';
import { get, getText, type Node, type Text } from '../../yaml/node.ts';
import { parseEmbedded } from '../../yaml/read.ts';
import {
  addGap,
  hasUnmovedObjects,
  knowsEveryName,
  markContentUnknown,
  markUnknown,
  matchesOf,
  replace,
  type Step,
  select,
  unmodelled,
  update,
} from '../accumulator.ts';
import { COSTLY } from '../budget.ts';
import { checkRenamed } from '../ids.ts';
import { yamlOf } from '../kustomization.ts';
import { readObjects } from '../objects.ts';
import { describeObject, isCertain, isTemplated, type Resource, resourceOf } from '../resource.ts';
import { type PatchFormat, readPatch } from './patch-file.ts';
import { jsonPatchOf } from './patch-json6902.ts';
import { mergePatchOf } from './patch-strategic-merge.ts';
import { checkLabelSelectors, checkPatchTarget, isTemplatedSelector, selectorOf } from './selector.ts';

export interface PatchEdit {
  /** Undefined if it deletes the object. */
  readonly apply: ((resource: Resource) => Resource | undefined) | undefined;
  readonly mayRename: boolean;
}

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
  // checkPatchEntry has already reported an entry of patchesJson6902 that has no target.
  const hasTarget = target !== undefined || format === 'json';
  const { operations, objects, fault } =
    yaml && target?.kind !== 'unknown' ? readPatch(yaml, format, hasTarget, inline) : {};
  if (fault) step.fail({ kind: 'invalid', at, ...fault });
  if (!operations && !objects)
    markUnknown(into, at, unmodelled('a patch that may apply to it cannot be read'), selector?.selects);
  const invalid = target && (operations ?? objects)?.length ? checkPatchTarget(target) : undefined;
  if (invalid) {
    step.fail(invalid);
    return;
  }
  if (operations?.length && target) patchSelected(step, at, target, jsonPatchOf(step, at, operations, format));
  for (const object of objects ?? []) {
    const isResmapPatch = target !== undefined || format === 'merge';
    const edit = mergePatchOf(step, at, object, get(entry, 'options'), isResmapPatch);
    if (target) patchSelected(step, at, target, edit);
    else mergeNamed(step, at, object, edit);
    if (isResmapPatch) checkRenamed(step);
  }
}

const LABELS_UNKNOWN = unmodelled('whether a patch selects it depends on labels that are not known');

function patchSelected(step: Step, at: Span, target: Node, { apply, mayRename }: PatchEdit): void {
  const { into, kustomization } = step;
  const selector = selectorOf(target);
  const invalid = selector.hasLabels ? checkLabelSelectors(target) : undefined;
  if (invalid && select(into, selector.selects).some(isCertain)) step.fail(invalid);
  // An unknown field, such as a name from a generator's row, fits every object here but not in the real build.
  const unknownField = unknownIn(target);
  let isMatched = false;
  into.budget.visit(into.resources.length * selector.cost);
  update(into, (resource) => {
    if (!selector.selects(resource)) return resource;
    const answer = !selector.hasLabels || selector.selectsLabels(resource.content());
    if (answer === false && !resource.isPartial) return resource;
    isMatched = true;
    if (answer && !unknownField) return apply?.(resource);
    const unknown = markContentUnknown(into, resource, at, unknownField?.why ?? LABELS_UNKNOWN);
    return mayRename ? { ...unknown, isUnsure: true } : unknown;
  });
  isMatched ||= !knowsEveryName(into) || isTemplatedSelector(target);
  isMatched ||= getText(target, 'namespace') !== undefined && hasUnmovedObjects(into);
  into.selections.push({ kind: 'target', at: target, owner: kustomization, isMatched });
}

function mergeNamed({ into, fail }: Step, at: Span, patch: KubeObject, { apply }: PatchEdit): void {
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
    replace(into, resource, apply?.(resource));
  } else if (!knowsEveryName(into) || isTemplated(patch.id)) {
    if (into.isComplete) addGap(into, { at, why: unmodelled('the object that the patch is for is not known') });
    if (apply) into.resources.push(resourceOf(patch, true));
  } else {
    const near = into.resources.find(({ id }) => id.kind === patch.id.kind && id.name === patch.id.name);
    const isOurs = near && near.at.file.origin.kind !== 'foreign';
    const found = isOurs ? `The build has ${describeObject(near)} of ${near.id.apiVersion}. ` : '';
    const advice = near ? `${found}The apiVersion and the namespace must match too. ` : '';
    failTo('unmatched', 'is not in the build', advice);
    // Before 5.8, `namespace` also moves a chart's objects, so there the patch applies.
    if (near?.notes.isUnmoved) replace(into, near, apply?.(near));
  }
}
