// Runs a kustomization's transformers in kustomize's order.
import { isDeepStrictEqual } from 'node:util';
import { getRaw, toData, unknownIn } from '../../yaml/edit.ts';
import { get, getFields, getItems, getTexts, isText, type Node } from '../../yaml/node.ts';
import { addGap, addValueGap, markUnknown, type Step, unmodelled } from '../accumulator.ts';
import { pluginsIn } from '../kustomization.ts';
import type { Resource } from '../resource.ts';
import { afterTransformer } from './build-metadata.ts';
import { applyBuiltin } from './builtins.ts';
import type { TransformerConfig } from './field-specs.ts';
import { setImages } from './images.ts';
import { addPairs, applyLabels } from './labels.ts';
import { setNamespace } from './namespace.ts';
import { applyMergePatches, applyPatchEntry } from './patches.ts';
import { addAffix } from './prefix-suffix.ts';
import { applyReplacements } from './replacements.ts';
import { setReplicas } from './replicas.ts';

type Run = (step: Step, value: Node, config: TransformerConfig) => void;

/** Each field, the builtin transformer that it configures, and whether that runs once for each item. */
const FIELDS: readonly (readonly [field: string, kind: string, run: Run, isForEach?: boolean])[] = [
  ['patchesStrategicMerge', 'PatchStrategicMerge', (step, paths) => applyMergePatches(step, getTexts(paths))],
  ['patches', 'Patch', (step, patch) => applyPatchEntry(step, patch, 'either'), true],
  [
    'namespace',
    'Namespace',
    (step, namespace, { namespace: specs }) => isText(namespace) && setNamespace(step, { namespace, specs }),
  ],
  ['namePrefix', 'Prefix', (step, prefix, config) => addAffix(step, 'prefixes', prefix, config.namePrefix)],
  ['nameSuffix', 'Suffix', (step, suffix, config) => addAffix(step, 'suffixes', suffix, config.nameSuffix)],
  ['labels', 'Label', applyLabels, true],
  ['commonLabels', 'Label', (step, pairs, config) => addPairs(step, pairs, config.commonLabels)],
  ['commonAnnotations', 'Annotations', (step, pairs, config) => addPairs(step, pairs, config.commonAnnotations)],
  ['patchesJson6902', 'PatchJson6902', (step, patch) => applyPatchEntry(step, patch, 'json'), true],
  ['replicas', 'ReplicaCount', (step, replica, config) => setReplicas(step, replica, config.replicas), true],
  ['images', 'ImageTag', (step, images, config) => setImages(step, getItems(images), config.images)],
  ['imageTags', 'ImageTag', (step, images, config) => setImages(step, getItems(images), config.images)],
  ['replacements', 'Replacement', (step, list) => applyReplacements(step, getItems(list))],
];

export function transform(step: Step, node: Node): void {
  const { into, kustomization } = step;
  if (kustomization.hasAppSettings) markUnknownSettings(step, node);
  for (const [field, kind, run, isForEach] of FIELDS) {
    const value = get(node, field);
    if (!value || (isText(value) && value.value === '')) continue;
    for (const one of isForEach ? getItems(value) : [value]) {
      run(step, one, into.config);
      afterTransformer(step, `${kind}Transformer`, one);
    }
  }
  for (const { entry, object } of pluginsIn(kustomization, 'transformers')) {
    if (!object) markUnknown(into, entry.node, unmodelled(`the transformers in "${entry.path}" are not known`));
    else if (!applyBuiltin(step, object))
      markUnknown(into, entry.node, unmodelled(`the transformer ${getRaw(object, 'kind')} may change it`));
    if (object) afterTransformer(step, getRaw(object, 'kind'), object);
  }
  validate(step);
}

/** Only an Application's settings can be unknown, as when a generator's row fills them in. */
function markUnknownSettings({ into }: Step, node: Node): void {
  for (const [key, value] of getFields(node)) {
    const unknown = value.kind === 'scalar' ? undefined : unknownIn(value);
    if (!unknown) continue;
    const keepsNames = /^(images|replicas|labels|common)/.test(key);
    if (keepsNames && unknown !== value) addValueGap(into, unknown, unknown.why);
    // A patch hides only what it may select.
    else if (key === 'patches' && unknown !== value) addGap(into, { at: unknown, why: unknown.why });
    else markUnknown(into, unknown, unknown.why);
  }
}

const isUnchanged = (before: Resource, after: Resource | undefined): boolean =>
  before === after ||
  (before.previousIds === after?.previousIds && isDeepStrictEqual(toData(before.body()), toData(after.body())));

/** A validator is a transformer that may fail, and must change nothing. */
function validate(step: Step): void {
  const { into, kustomization } = step;
  for (const { entry, object } of pluginsIn(kustomization, 'validators')) {
    const before = into.resources;
    into.resources = [...before];
    if (!object || !applyBuiltin(step, object)) {
      addValueGap(into, entry.node, unmodelled(`the validators in "${entry.path}" are not run`));
    } else if (into.isComplete && before.some((resource, index) => !isUnchanged(resource, into.resources[index]))) {
      const help = "Move it to transformers. Kustomize would report: validator shouldn't modify the resource map";
      step.fail({ kind: 'invalid', at: entry.node, message: 'a validator changes the objects', help });
    }
    into.resources = before;
  }
}
