// Runs a kustomization's transformers in kustomize's order.
import { isDeepStrictEqual } from 'node:util';
import { getRaw, toData, unknownIn } from '../../yaml/edit.ts';
import { get, getFields, getItems, getText, getTexts, type Node } from '../../yaml/node.ts';
import { addGap, addValueGap, markUnknown, type Step, unmodelled } from '../accumulator.ts';
import { pluginsIn } from '../kustomization.ts';
import type { Resource } from '../resource.ts';
import { applyBuiltin } from './builtins.ts';
import { setImages } from './images.ts';
import { addPairs, applyLabels } from './labels.ts';
import { setNamespace } from './namespace.ts';
import { applyMergePatches, applyPatchEntry } from './patches.ts';
import { addAffix } from './prefix-suffix.ts';
import { applyReplacements } from './replacements.ts';
import { setReplicas } from './replicas.ts';

export function transform(step: Step, node: Node): void {
  const { into, kustomization } = step;
  const { config } = into;
  if (kustomization.hasAppSettings) markUnknownSettings(step, node);
  applyMergePatches(step, getTexts(node, 'patchesStrategicMerge'));
  for (const patch of getItems(node, 'patches')) applyPatchEntry(step, patch, 'either');
  const namespace = getText(node, 'namespace');
  if (namespace) setNamespace(step, { namespace, specs: config.namespace });
  addAffix(step, 'prefixes', get(node, 'namePrefix'), config.namePrefix);
  addAffix(step, 'suffixes', get(node, 'nameSuffix'), config.nameSuffix);
  for (const entry of getItems(node, 'labels')) applyLabels(step, entry);
  addPairs(step, get(node, 'commonLabels'), config.commonLabels);
  addPairs(step, get(node, 'commonAnnotations'), config.commonAnnotations);
  for (const patch of getItems(node, 'patchesJson6902')) applyPatchEntry(step, patch, 'json');
  for (const replica of getItems(node, 'replicas')) setReplicas(step, replica, config.replicas);
  setImages(step, [...getItems(node, 'images'), ...getItems(node, 'imageTags')], config.images);
  applyReplacements(step, node);

  for (const { entry, object } of pluginsIn(kustomization, 'transformers')) {
    if (!object) markUnknown(into, entry.node, unmodelled(`the transformers in "${entry.path}" are not known`));
    else if (!applyBuiltin(step, object))
      markUnknown(into, entry.node, unmodelled(`the transformer ${getRaw(object, 'kind')} may change it`));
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
