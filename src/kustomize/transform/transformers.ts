// Runs a kustomization's transformers in kustomize's order.
import { writtenAt } from '../../yaml/edit.ts';
import { get, isTrue, itemsAt, type Node, stringAt, textAt, textsAt } from '../../yaml/node.ts';
import { parseEmbedded } from '../../yaml/read.ts';
import { giveUp, type Step, unmodelled } from '../accumulator.ts';
import { builtinKind } from '../references.ts';
import { fitsFieldSpec, hideFields } from './field-specs.ts';
import { setImages } from './images.ts';
import { addMetadata, affixNames, type Scope, setNamespace } from './metadata.ts';
import { applyPatch, applyPatchEntry, yamlOf } from './patches.ts';
import { applyReplacements } from './replacements.ts';

export function transform(step: Step, node: Node): void {
  const { into, kustomization } = step;
  const hideConfigured = (section: string): void => {
    const specs = into.fieldSpecs.filter(
      (spec) => spec.section === section && !/^metadata\/namespace$/.test(stringAt(spec.node, 'path')),
    );
    hideFields(
      into,
      specs.map((spec) => spec.node),
    );
  };
  for (const path of textsAt(node, 'patchesStrategicMerge'))
    if (path.value) applyPatch(into, path, yamlOf(step.entryAt(path)));
  for (const patch of itemsAt(node, 'patches')) applyPatchEntry(step, patch);
  const namespace = textAt(node, 'namespace');
  if (namespace) setNamespace(into, namespace);
  const [prefix, suffix] = [stringAt(node, 'namePrefix'), stringAt(node, 'nameSuffix')];
  affixNames(into, prefix, suffix);
  for (const section of ['namespace', 'namePrefix', 'nameSuffix']) if (textAt(node, section)) hideConfigured(section);
  if (prefix || suffix) hideConfigured('nameReference');
  for (const labels of itemsAt(node, 'labels')) addMetadata(into, 'labels', get(labels, 'pairs'));
  addMetadata(into, 'labels', get(node, 'commonLabels'));
  addMetadata(into, 'annotations', get(node, 'commonAnnotations'));
  for (const patch of itemsAt(node, 'patchesJson6902')) applyPatchEntry(step, patch);
  const images = [...itemsAt(node, 'images'), ...itemsAt(node, 'imageTags')];
  setImages(into, images);
  if (images.length > 0) hideConfigured('images');
  applyReplacements(step, node);

  for (const entry of kustomization.entries.filter(({ field }) => field === 'transformers')) {
    const configs = kustomization.plugins.filter((config) => config.entry === entry);
    if (configs.length === 0 && !yamlOf(entry))
      giveUp(into, entry.node, unmodelled(`the transformers in "${entry.path}" are not known`));
    for (const { object } of configs) {
      if (!applyBuiltin(step, object))
        giveUp(into, entry.node, unmodelled(`the transformer ${writtenAt(object, 'kind')} may change it`));
    }
  }
}

/** Returns whether the transformer is one that is modelled. */
function applyBuiltin(step: Step, config: Node): boolean {
  const { into } = step;
  const specs = itemsAt(config, 'fieldSpecs');
  const isFor =
    (path: string) =>
    (spec: Node): boolean =>
      stringAt(spec, 'path').replace(/^\//, '') === path;
  /** Leaves one path to the caller, and hides the fields at all the others. */
  const scopeOf = (path: string): Scope => {
    hideFields(
      into,
      specs.filter((spec) => !isFor(path)(spec)),
    );
    return (resource) => specs.some((spec) => isFor(path)(spec) && fitsFieldSpec(spec, resource));
  };
  switch (builtinKind(config)) {
    case 'PatchTransformer':
    case 'PatchJson6902Transformer':
      applyPatchEntry(step, config);
      return true;
    case 'PatchStrategicMergeTransformer': {
      for (const path of textsAt(config, 'paths')) applyPatch(into, path, yamlOf(step.entryAt(path)));
      const inline = textAt(config, 'patches');
      if (inline) applyPatch(into, inline, parseEmbedded(inline));
      return true;
    }
    case 'ReplacementTransformer':
      applyReplacements(step, config);
      return true;
    case 'NamespaceTransformer': {
      const namespace = textAt(config, 'metadata', 'namespace');
      scopeOf('metadata/namespace');
      if (namespace)
        setNamespace(into, namespace, ({ head }) => !(isTrue(config, 'unsetOnly') && head.namespace), false);
      return true;
    }
    case 'PrefixTransformer':
    case 'SuffixTransformer':
    case 'PrefixSuffixTransformer':
      affixNames(into, writtenAt(config, 'prefix'), writtenAt(config, 'suffix'), scopeOf('metadata/name'));
      return true;
    case 'LabelTransformer':
      addMetadata(into, 'labels', get(config, 'labels'), scopeOf('metadata/labels'));
      return true;
    case 'AnnotationsTransformer':
      addMetadata(into, 'annotations', get(config, 'annotations'), scopeOf('metadata/annotations'));
      return true;
    case 'ImageTagTransformer':
    case 'ReplicaCountTransformer':
    case 'HashTransformer':
      hideFields(into, specs);
      return true;
    default:
      return false;
  }
}
