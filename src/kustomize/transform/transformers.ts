// Runs a kustomization's transformers in kustomize's order.
import { getRaw } from '../../yaml/edit.ts';
import { get, getItems, getString, getText, getTexts, isTrue, type Node } from '../../yaml/node.ts';
import { markUnknown, type Step, unmodelled } from '../accumulator.ts';
import { pluginsIn } from '../kustomization.ts';
import { builtinKind } from '../references.ts';
import { fitsFieldSpec, hideFields } from './field-specs.ts';
import { setImages } from './images.ts';
import { addMetadata, affixNames, type ResourceFilter, setNamespace } from './metadata.ts';
import { applyMergePatches, applyPatchEntry } from './patches.ts';
import { applyReplacements } from './replacements.ts';

export function transform(step: Step, node: Node): void {
  const { into, kustomization } = step;
  /** `modelled` is the path that the transformer itself takes care of. */
  const hideConfigured = (section: string, modelled = ''): void => {
    const specs = into.fieldSpecs.filter((spec) => spec.section === section).map((spec) => spec.node);
    hideFields(
      into,
      specs.filter((spec) => !isFor(modelled, spec)),
    );
  };
  applyMergePatches(step, getTexts(node, 'patchesStrategicMerge'));
  for (const patch of getItems(node, 'patches')) applyPatchEntry(step, patch, 'either');
  const namespace = getText(node, 'namespace');
  if (namespace) setNamespace(step, namespace);
  if (namespace) hideConfigured('namespace', 'metadata/namespace');
  const [prefix, suffix] = [getString(node, 'namePrefix'), getString(node, 'nameSuffix')];
  affixNames(into, prefix, suffix);
  if (prefix) hideConfigured('namePrefix', 'metadata/name');
  if (suffix) hideConfigured('nameSuffix', 'metadata/name');
  if (prefix || suffix) hideConfigured('nameReference');
  for (const labels of getItems(node, 'labels')) {
    addMetadata(into, 'labels', get(labels, 'pairs'));
    hideFields(
      into,
      getItems(labels, 'fields').filter((spec) => !isFor('metadata/labels', spec)),
    );
    for (const section of labelSections(labels)) hideConfigured(section, 'metadata/labels');
  }
  addMetadata(into, 'labels', get(node, 'commonLabels'));
  if (get(node, 'commonLabels')) hideConfigured('commonLabels', 'metadata/labels');
  addMetadata(into, 'annotations', get(node, 'commonAnnotations'));
  if (get(node, 'commonAnnotations')) hideConfigured('commonAnnotations', 'metadata/annotations');
  for (const patch of getItems(node, 'patchesJson6902')) applyPatchEntry(step, patch, 'json');
  const images = [...getItems(node, 'images'), ...getItems(node, 'imageTags')];
  setImages(into, images);
  if (images.length > 0) hideConfigured('images');
  applyReplacements(step, node);

  for (const { entry, object } of pluginsIn(kustomization, 'transformers')) {
    if (!object) markUnknown(into, entry.node, unmodelled(`the transformers in "${entry.path}" are not known`));
    else if (!applyBuiltin(step, object))
      markUnknown(into, entry.node, unmodelled(`the transformer ${getRaw(object, 'kind')} may change it`));
  }
}

const isFor = (path: string, spec: Node): boolean => getString(spec, 'path').replace(/^\//, '') === path;

/** The sections of `configurations` that an entry of `labels` follows. */
function labelSections(labels: Node): string[] {
  if (isTrue(labels, 'includeSelectors')) return ['labels', 'commonLabels'];
  return isTrue(labels, 'includeTemplates') ? ['labels', 'templateLabels'] : ['labels'];
}

/** Returns whether the transformer is one that is modelled. */
function applyBuiltin(step: Step, config: Node): boolean {
  const { into } = step;
  const specs = getItems(config, 'fieldSpecs');
  /** Leaves one path to the caller, and hides the fields at all the others. */
  const scopeOf = (path: string): ResourceFilter => {
    hideFields(
      into,
      specs.filter((spec) => !isFor(path, spec)),
    );
    return (resource) => specs.some((spec) => isFor(path, spec) && fitsFieldSpec(spec, resource));
  };
  switch (builtinKind(config)) {
    case 'PatchTransformer':
      applyPatchEntry(step, config, 'either');
      return true;
    case 'PatchJson6902Transformer':
      applyPatchEntry(step, config, 'json');
      return true;
    case 'PatchStrategicMergeTransformer':
      applyMergePatches(step, getTexts(config, 'paths'), getText(config, 'patches'));
      return true;
    case 'ReplacementTransformer':
      applyReplacements(step, config);
      return true;
    case 'NamespaceTransformer': {
      const namespace = getText(config, 'metadata', 'namespace');
      const renames = specs.some((spec) => isFor('metadata/name', spec) && getString(spec, 'kind') === 'Namespace');
      hideFields(
        into,
        specs.filter((spec) => !isFor('metadata/namespace', spec) && getString(spec, 'kind') !== 'Namespace'),
      );
      const isSet: ResourceFilter = ({ id }) => id.kind === 'Namespace' || id.namespace !== '';
      if (namespace) setNamespace(step, namespace, (one) => !(isTrue(config, 'unsetOnly') && isSet(one)), renames);
      return true;
    }
    case 'PrefixTransformer':
    case 'SuffixTransformer':
    case 'PrefixSuffixTransformer':
      affixNames(into, getRaw(config, 'prefix'), getRaw(config, 'suffix'), scopeOf('metadata/name'));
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
