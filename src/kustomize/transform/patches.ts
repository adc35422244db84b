import type { YamlFile } from '../../yaml/document.ts';
import { compose, mappingAt, setIn, withField } from '../../yaml/edit.ts';
import { get, isTrue, itemsAt, type Node, type Spot, stringAt, textAt } from '../../yaml/node.ts';
import { parseEmbedded, readYaml } from '../../yaml/read.ts';
import { type Accumulator, giveUp, type Step, unmodelled, update } from '../accumulator.ts';
import type { Entry } from '../kustomization.ts';
import { type KubeObject, readObjects } from '../objects.ts';
import { answersTo, describeHead, edit, editNow, groupOf, obscure, type Resource, resourceOf } from '../resource.ts';
import { applyJsonPatch, mayRename } from './json-patch.ts';
import { type Selector, selectorOf } from './selector.ts';
import { isDeletion, strategicMerge } from './strategic-merge.ts';

export function yamlOf(entry: Entry | undefined): YamlFile | undefined {
  const target = entry?.target;
  return target?.kind === 'file' ? readYaml(target.file) : target?.kind === 'inline' ? target.yaml : undefined;
}

/** An entry of `patches` or `patchesJson6902`, or the builtin transformer with the same fields. */
export function applyPatchEntry(step: Step, patch: Node): void {
  const inline = textAt(patch, 'patch') ?? textAt(patch, 'jsonOp');
  const path = textAt(patch, 'path');
  const at = path ?? inline;
  const yaml = path ? yamlOf(step.entryAt(path)) : inline && parseEmbedded(inline);
  applyPatch(step.into, at ?? patch, yaml, get(patch, 'target'), get(patch, 'options'));
}

export function applyPatch(
  into: Accumulator,
  at: Spot,
  yaml: YamlFile | undefined,
  target?: Node,
  options?: Node,
): void {
  const selector = target && selectorOf(target);
  const patch = yaml && target?.kind !== 'unknown' ? readPatch(yaml, selector !== undefined) : undefined;
  if (!patch || 'message' in patch) {
    if (patch) into.faults.push({ kind: 'patch', at, ...patch });
    giveUp(into, at, unmodelled('a patch that may apply to it cannot be read'), selector?.selects);
  } else if ('operations' in patch) {
    if (selector) applyOperations(into, at, selector, patch.operations);
  } else {
    for (const object of patch.objects) {
      const { change, isUrgent } = mergerOf(object, options);
      if (selector) patchSelected(into, at, selector, isUrgent, change);
      else mergeNamed(into, at, object, isUrgent, change);
    }
  }
}

type Patch = { operations: readonly Node[] } | { objects: readonly KubeObject[] } | { message: string; help: string };

/** Undefined if it is not YAML. */
function readPatch(yaml: YamlFile, hasTarget: boolean): Patch | undefined {
  const first = yaml.documents.find(({ shape, problem }) => problem || shape !== 'empty');
  if (first?.shape === 'list') {
    const operations = itemsAt(first.node());
    const help = 'Add a target. Kustomize would report: must specify a target for JSON patch';
    return hasTarget || operations.length === 0 ? { operations } : { message: 'a JSON patch has no target', help };
  }
  const { objects, problem, invalid } = readObjects(yaml);
  if (problem) return undefined;
  if (invalid) {
    const help =
      'A strategic-merge patch needs kind and metadata.name, even with a target. Kustomize would report: unable to parse SM or JSON patch';
    return { message: `the patch holds ${invalid.message}`, help };
  }
  if (!hasTarget || objects.length < 2) return { objects };
  return {
    message: 'a patch with a target holds several documents',
    help: 'Remove the target, or give each document an entry of its own.',
  };
}

/** Applies a change where the selector agrees. Labels are looked at only once the body is needed anyway. */
function patchSelected(into: Accumulator, at: Spot, selector: Selector, isUrgent: boolean, change: Change): void {
  const doubt = unmodelled('whether a patch selects it depends on labels that are not known');
  update(into, (resource) => {
    if (!selector.selects(resource)) return resource;
    const decide = (body: Node | undefined): boolean | undefined => {
      const answer = !selector.hasLabels || selector.selectsLabels(body);
      return resource.isPartial && !answer ? undefined : answer;
    };
    const patch = (body: Node): Node => {
      const answer = decide(body);
      return answer ? (change?.(body, resource) ?? body) : answer === false ? body : obscure(body, at, doubt);
    };
    if (!isUrgent) return edit(resource, patch);
    const answer = decide(selector.hasLabels ? resource.body() : undefined);
    if (answer === undefined) return { ...edit(resource, patch), isUnsure: true };
    return !answer ? resource : change && editNow(resource, patch);
  });
}

/** Undefined deletes the object. */
type Change = ((body: Node, resource: Resource) => Node) | undefined;

function mergerOf(patch: KubeObject, options: Node | undefined): { change: Change; isUrgent: boolean } {
  const [renames, rekinds] = [isTrue(options, 'allowNameChange'), isTrue(options, 'allowKindChange')];
  // Looking for the word first spares most patches a parse.
  if (patch.at.file.text.includes('$patch') && isDeletion(patch.body() ?? compose(patch.at, {})))
    return { change: undefined, isUrgent: true };
  const change: Change = (body, { head }) => {
    const merged = strategicMerge(body, patch.body() ?? body, !groupOf(head).includes('.'));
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
    return mappingAt(merged, fields);
  };
  return { change, isUrgent: renames || rekinds };
}

function mergeNamed(into: Accumulator, at: Spot, patch: KubeObject, isUrgent: boolean, change: Change): void {
  const exact = into.resources.findIndex((resource) => answersTo(resource, patch.head));
  // The namespace of something that was not loaded is not known.
  const isLike = ({ isPartial, head }: Resource): boolean =>
    isPartial && head.kind === patch.head.kind && head.name === patch.head.name;
  const index = exact < 0 ? into.resources.findIndex(isLike) : exact;
  const resource = into.resources[index];
  if (resource && change) {
    into.resources[index] = (isUrgent ? editNow : edit)(resource, (body) => change(body, resource));
  } else if (resource) {
    into.resources.splice(index, 1);
  } else if (!into.isComplete || into.resources.some(({ isUnsure }) => isUnsure)) {
    if (change) into.resources.push(resourceOf(patch, true));
  } else {
    const near = into.resources.find(
      ({ head }) => head.kind === patch.head.kind && head.name === patch.head.name,
    )?.head;
    const hint = near
      ? `The build has ${describeHead(near)} of ${near.apiVersion}; apiVersion and namespace must match too. `
      : '';
    const message = `the patch is for ${describeHead(patch.head)}, which is not in the build`;
    const help = `${hint}Kustomize would report: failed to find unique target for patch`;
    into.faults.push({ kind: 'patch', at, message, help, related: { at: patch.at, message: 'the patch' } });
  }
}

function applyOperations(into: Accumulator, at: Spot, selector: Selector, operations: readonly Node[]): void {
  patchSelected(into, at, selector, operations.some(mayRename), (body, resource) => {
    // Kustomize keeps notes of its own in the annotations, so a patch can count on them being there.
    const annotated = get(body, 'metadata', 'annotations')
      ? body
      : setIn(body, ['metadata', 'annotations'], compose(body, {}));
    const result = applyJsonPatch(annotated, operations);
    if (result.kind !== 'failed') return result;
    const path = get(result.operation, 'path') ?? result.operation;
    // Only Argo CD's own objects are patched exactly enough to be sure.
    if (groupOf(resource.head) === 'argoproj.io' && !resource.isPartial && !resource.isUnsure) {
      const message = `"${stringAt(result.operation, 'op')}" of "${stringAt(result.operation, 'path')}" does not apply to ${describeHead(resource.head)}`;
      const help =
        'Every step of the path but the last must exist. Kustomize would report: operation does not apply: doc is missing path';
      into.faults.push({ kind: 'patch', at: path, message, help });
    }
    return obscure(body, path, unmodelled('a JSON patch does not apply to what is known of it'));
  });
}
