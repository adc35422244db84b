// Labels and annotations, on objects, their templates and their selectors.

import { newMapping } from '../../yaml/edit.ts';
import { get, getFields, getItems, isNull, isTrue, type Node } from '../../yaml/node.ts';
import { type Step, update } from '../accumulator.ts';
import { withNotes } from '../resource.ts';
import { rewrite, wrongShape } from '../rewrite.ts';
import { type BuiltScalar, builtText, overwrite, plainCopy } from '../scalars.ts';
import { mergeSpecs } from './configurations.ts';
import { editFields, type FieldSpec, fieldSpec, fitsGvk, readFieldSpec } from './field-specs.ts';

const OWN_LABELS = fieldSpec({ group: '', version: '', kind: '' }, 'metadata/labels', true);

/** An entry of `labels`. */
export function applyLabels(step: Step, entry: Node): void {
  const { labels, commonLabels, templateLabels } = step.into.config;
  const templates = isTrue(entry, 'includeTemplates') ? templateLabels : [];
  const builtin = isTrue(entry, 'includeSelectors') ? commonLabels : [...templates, OWN_LABELS];
  const own = getItems(entry, 'fields').map(readFieldSpec);
  addPairs(step, get(entry, 'pairs'), mergeSpecs(step, entry, own, [...labels, ...builtin]));
}

function asString(value: Node): Node {
  if (value.kind !== 'scalar') return value;
  const text = isNull(value) ? '' : value.text;
  const string: BuiltScalar = { ...plainCopy(value), value: text, text, isQuoted: builtText(value, text).isQuoted };
  return string;
}

export function addPairs(step: Step, pairs: Node | undefined, specs: readonly FieldSpec[]): void {
  const strings = [...getFields(pairs)].map(([key, value]) => [key, asString(value)] as const);
  if (!pairs || strings.length === 0) return;
  update(step.into, (resource) => {
    const own = specs.filter((spec) => fitsGvk(spec, resource.id));
    if (own.length === 0) return resource;
    const isLinked = own.length > 1;
    const values = strings.map(([key, value]) => [key, value, isLinked ? { ...value, link: {} } : value] as const);
    const setIn = (field: Node, { path }: FieldSpec): Node => {
      if (isNull(field)) return field;
      if (field.kind !== 'map') throw wrongShape(field, path.replaceAll('/', '.'), 'a mapping');
      const fields = new Map(field.fields);
      for (const [key, value, linked] of values) {
        const old = fields.get(key);
        // A key that is empty counts as there, and is overwritten.
        fields.set(key, old && value.kind === 'scalar' ? overwrite(old, value) : linked);
      }
      return newMapping(field, fields);
    };
    const creation = { kind: 'map', at: pairs } as const;
    const change = (body: Node): Node =>
      own.reduce((node, spec) => editFields(node, spec, { set: (field) => setIn(field, spec), creation }), body);
    const edited = rewrite(step, resource, { at: pairs, change });
    return isLinked && !edited.notes.hasLinks ? withNotes(edited, { hasLinks: true }) : edited;
  });
}
