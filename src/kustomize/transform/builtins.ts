// The builtin transformers, as the configs under `transformers` call them.

import { unknownIn } from '../../yaml/edit.ts';
import { get, getItems, getString, getText, getTexts, isTrue, type Node } from '../../yaml/node.ts';
import type { Step } from '../accumulator.ts';
import { decodeLoosely } from '../decode.ts';
import { invalidFault } from '../fault.ts';
import { checkPatchEntry } from '../file.ts';
import { builtinKind } from '../references.ts';
import { BUILTIN_CONFIGS } from '../schema.ts';
import { type FieldSpec, readFieldSpec } from './field-specs.ts';
import { addHashes } from './hash.ts';
import { setImages } from './images.ts';
import { addPairs } from './labels.ts';
import { setNamespace } from './namespace.ts';
import { applyMergePatches, applyPatchEntry } from './patches.ts';
import { addAffix } from './prefix-suffix.ts';
import { applyReplacements } from './replacements.ts';
import { setReplicas } from './replicas.ts';

type Transformer = (step: Step, config: Node, specs: readonly FieldSpec[]) => void;

const affixes: Transformer = (step, config, specs) => {
  if (!get(config, 'fieldSpecs'))
    step.fail(invalidFault(config, 'the transformer has no fieldSpecs', 'fieldSpecs is not expected to be nil'));
  addAffix(step, 'prefixes', get(config, 'prefix'), specs);
  addAffix(step, 'suffixes', get(config, 'suffix'), specs);
};

const namespace: Transformer = (step, config, specs) => {
  const subjects = getText(config, 'setRoleBindingSubjects');
  if (subjects && !['defaultOnly', 'allServiceAccounts', 'none'].includes(subjects.value)) {
    const message = 'setRoleBindingSubjects must be defaultOnly, allServiceAccounts or none';
    step.fail({ ...invalidFault(subjects, message, 'invalid value'), since: '5.0.0' });
  }
  const namespace = getText(config, 'metadata', 'namespace');
  const unsetOnly = isTrue(config, 'unsetOnly');
  if (namespace) setNamespace(step, { namespace, specs, unsetOnly, subjects: subjects?.value });
};

const mergePatches: Transformer = (step, config) => {
  if (getItems(config, 'paths').length === 0 && !getString(config, 'patches'))
    step.fail(
      invalidFault(config, 'the transformer has neither paths nor patches', 'empty file path and empty patch content'),
    );
  applyMergePatches(step, getTexts(config, 'paths'), getText(config, 'patches'));
};

const patch =
  (kind: string, format: 'either' | 'json'): Transformer =>
  (step, config) => {
    const fault = checkPatchEntry(config, `a ${kind}`, format === 'json');
    if (fault) step.fail(fault);
    else applyPatchEntry(step, config, format);
  };

const TRANSFORMERS: ReadonlyMap<string, Transformer> = new Map(
  Object.entries<Transformer>({
    AnnotationsTransformer: (step, config, specs) => addPairs(step, get(config, 'annotations'), specs),
    HashTransformer: addHashes,
    ImageTagTransformer: (step, config, specs) => setImages(step, [get(config, 'imageTag') ?? config], specs),
    LabelTransformer: (step, config, specs) => addPairs(step, get(config, 'labels'), specs),
    NamespaceTransformer: namespace,
    PatchJson6902Transformer: patch('PatchJson6902Transformer', 'json'),
    PatchStrategicMergeTransformer: mergePatches,
    PatchTransformer: patch('PatchTransformer', 'either'),
    PrefixSuffixTransformer: affixes,
    PrefixTransformer: affixes,
    ReplacementTransformer: (step, config) => applyReplacements(step, getItems(config, 'replacements')),
    ReplicaCountTransformer: (step, config, specs) => setReplicas(step, get(config, 'replica') ?? config, specs),
    SuffixTransformer: affixes,
  }),
);

/** Returns whether the transformer is one that is modelled. */
export function applyBuiltin(step: Step, written: Node): boolean {
  const kind = builtinKind(written) ?? '';
  const [transformer, type] = [TRANSFORMERS.get(kind), BUILTIN_CONFIGS.get(kind)];
  const config = transformer && type && decodeLoosely(written, type, kind, step.fail);
  if (!transformer || !config || unknownIn(config)) return false;
  transformer(step, config, getItems(config, 'fieldSpecs').map(readFieldSpec));
  return true;
}
