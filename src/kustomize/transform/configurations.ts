// `configurations` and `crds` add field specs, which stay in force for the overlays above.

import type { Span } from '../../common/file.ts';
import { LIMITS } from '../../common/limits.ts';
import { hasContent } from '../../yaml/document.ts';
import { get, getFields, getItems, getString, getTexts, type Node, type Text } from '../../yaml/node.ts';
import { addValueGap, type Step, unmodelled } from '../accumulator.ts';
import { decodeLoosely } from '../decode.ts';
import { yamlOf } from '../kustomization.ts';
import { CONFIGURATION } from '../schema.ts';
import { BUILTIN_FIELD_SPECS } from './default-config.ts';
import {
  type FieldSpec,
  fieldSpec,
  type Gvk,
  type NameReference,
  readFieldSpec,
  readGvk,
  SECTIONS,
  type SpecSection,
  selectsGvk,
  type TransformerConfig,
} from './field-specs.ts';
import { compareGvks } from './sort-order.ts';

/** FsSlice.MergeAll. A spec is dropped if one that is as narrow or narrower has its path. */
export function mergeSpecs(step: Step, at: Span, old: readonly FieldSpec[], added: readonly FieldSpec[]): FieldSpec[] {
  step.into.budget.visit(((old.length + added.length) * added.length) / 20);
  const merged = [...old];
  for (const spec of added) {
    const same = merged.find((other) => other.path === spec.path && selectsGvk(spec, other));
    if (!same) merged.push(spec);
    if (!same || same.creates === spec.creates) continue;
    step.fail({
      kind: 'invalid',
      at: spec.at ?? same.at ?? at,
      message: `two field specs for "${spec.path}" disagree on create`,
      help: `Write "create: ${spec.at ? same.creates : spec.creates}". Kustomize would report: conflicting fieldspecs`,
    });
  }
  return merged;
}

function configOf(
  specsIn: (section: SpecSection) => readonly FieldSpec[],
  nameReference: readonly NameReference[],
): TransformerConfig {
  const sections = SECTIONS.map((section) => [section, specsIn(section).toSorted(compareGvks)]);
  return { ...Object.fromEntries(sections), nameReference };
}

/** Merges into the build's config. */
export function addConfig(step: Step, at: Span, added: TransformerConfig): void {
  const { into } = step;
  const old = into.config;
  if (added === old || added === BUILTIN_FIELD_SPECS) return;
  const references = [...old.nameReference];
  for (const reference of added.nameReference) {
    const index = references.findIndex((other) => compareGvks(other, reference) === 0);
    const same = references[index];
    if (!same) references.push(reference);
    else if (same !== reference)
      references[index] = { ...same, referrers: mergeSpecs(step, at, same.referrers, reference.referrers) };
  }
  const merged = configOf((section) => mergeSpecs(step, at, old[section], added[section]), references);
  into.config = { ...merged, isPartial: old.isPartial ?? added.isPartial };
}

export function applyConfigurations(step: Step, kustomization: Node): void {
  for (const path of getTexts(kustomization, 'configurations')) {
    const written = firstNodeAt(step, path);
    const node = written && decodeLoosely(written, CONFIGURATION, 'a configuration', step.fail, true);
    const specsIn = (owner: Node | undefined, key: string): FieldSpec[] => getItems(owner, key).map(readFieldSpec);
    const references = getItems(node, 'nameReference').map((target) => ({
      ...readGvk(target),
      referrers: specsIn(target, 'fieldSpecs'),
    }));
    addConfig(
      step,
      path,
      configOf((section) => specsIn(node, section), references),
    );
  }
  for (const path of getTexts(kustomization, 'crds')) addConfig(step, path, configOfCrds(step, path));
}

function firstNodeAt(step: Step, path: Text): Node | undefined {
  const yaml = yamlOf(step.entryAt(path));
  const first = yaml?.documents.find(hasContent);
  if (yaml && !first?.problem) return first?.node();
  addValueGap(step.into, path, unmodelled(`the field specs in "${path.value}" cannot be read`));
  step.into.config = { ...step.into.config, isPartial: true };
  return undefined;
}

const CRD_SECTIONS: ReadonlyMap<SpecSection, string> = new Map([
  ['commonAnnotations', 'x-kubernetes-annotation'],
  ['commonLabels', 'x-kubernetes-label-selector'],
  ['namePrefix', 'x-kubernetes-identity'],
]);

/** accumulator.LoadConfigFromCRDs */
function configOfCrds(step: Step, at: Text): TransformerConfig {
  const definitions = getFields(firstNodeAt(step, at));
  const propertiesOf = (name: string): ReadonlyMap<string, Node> => {
    const definition = definitions.get(name);
    return getFields(get(definition, 'Schema') ?? get(definition, 'schema'), 'properties');
  };
  const found: { owner: Gvk; path: string; property: Node }[] = [];
  const visit = (owner: Gvk, name: string, steps: readonly string[]): void => {
    for (const [key, property] of steps.length < LIMITS.nesting ? propertiesOf(name) : []) {
      step.into.budget.visit(steps.length + 10);
      found.push({ owner, path: [...steps, key].join('/'), property });
      visit(owner, getString(property, '$ref'), [...steps, key]);
    }
  };
  for (const name of definitions.keys()) {
    const isKind = ['kind', 'apiVersion', 'metadata'].every((key) => propertiesOf(name).has(key));
    if (isKind) visit({ group: '', version: '', kind: name.slice(name.lastIndexOf('.') + 1) }, name, []);
  }
  const references = found.flatMap(({ owner, path, property }): NameReference[] => {
    const [version, kind, nameKey] = ['api-version', 'kind', 'name-key'].map((key) =>
      getString(property, `x-kubernetes-object-ref-${key}`),
    );
    if (!version || !kind) return [];
    return [{ group: '', version, kind, referrers: [fieldSpec(owner, `${path}/${nameKey || 'name'}`, false, at)] }];
  });
  const specsIn = (section: SpecSection): FieldSpec[] =>
    found
      .filter(({ property }) => get(property, CRD_SECTIONS.get(section) ?? '')?.kind === 'scalar')
      .map(({ owner, path }) => fieldSpec(owner, path, false, at));
  return configOf(specsIn, references);
}
