// What a CRD's schema demands beyond types and field names. CEL rules, formats, and anyOf and its like are not evaluated.

import { get, getItems, getString, getTexts, isNull, isText, isTrue, type Node } from '../../yaml/node.ts';
import { fields, inQuotes, missing, notOneOf, required } from './checks.ts';
import type { ObjectField } from './field.ts';
import { validKind } from './formats.ts';

const statesType = fields({ apiVersion: required, kind: [required, validKind] });

export function checkCustomResource(object: ObjectField, openApi: Node): void {
  // The server has its own schema for the metadata, and as a rule discards the status.
  checkMapping(object, openApi, ['metadata', 'status']);
}

function checkValue(field: ObjectField, openApi: Node | undefined): void {
  const { node } = field;
  if (!node || openApi?.kind !== 'map') return;
  if (isNull(node)) checkNull(field, openApi);
  else if (node.kind === 'map') checkMapping(field, openApi, []);
  else if (node.kind === 'list') {
    checkBounds(field, openApi, 'Items', node.items.length, 'items');
    for (const item of field.items) checkValue(item, get(openApi, 'items'));
  } else if (node.kind === 'scalar') {
    checkEnum(field, openApi);
    if (isText(node)) checkText(field, openApi);
    if (field.number !== undefined) checkNumber(field, field.number, openApi);
  }
}

function checkMapping(field: ObjectField, openApi: Node, skipped: readonly string[]): void {
  const properties = get(openApi, 'properties');
  if (field.parent && isTrue(openApi, 'x-kubernetes-embedded-resource')) statesType(field);
  for (const { value: name } of getTexts(openApi, 'required')) {
    const property = get(properties, name);
    const isStatedNull = isTrue(property, 'nullable') && field.entries.some(({ key }) => key === name);
    const isSupplied = field.at(name).node || get(property, 'default') || isStatedNull;
    if (!isSupplied && !skipped.includes(name)) missing(field.at(name));
  }
  for (const entry of field.entries) {
    const name = String(entry.key);
    if (!skipped.includes(name)) checkValue(entry, get(properties, name) ?? get(openApi, 'additionalProperties'));
  }
}

function checkNull(field: ObjectField, openApi: Node): void {
  if (isTrue(openApi, 'nullable') || get(openApi, 'default') || !get(openApi, 'type')) return;
  // Outside server-side apply a null field is dropped. A null item never is.
  const kind = typeof field.key === 'number' ? 'value' : 'server-side';
  field.report({ kind, message: `${field.name} cannot be null`, advice: 'Give it a value, or remove it.' });
}

function checkEnum(field: ObjectField, openApi: Node): void {
  const allowed = getItems(openApi, 'enum');
  const { node } = field;
  if (allowed.length === 0 || node?.kind !== 'scalar') return;
  if (allowed.some((item) => item.kind !== 'scalar' || item.value === node.value)) return;
  const texts = allowed.map((item) => (item.kind === 'scalar' ? item.text : ''));
  notOneOf(field, node.text, texts);
}

function checkText(field: ObjectField, openApi: Node): void {
  const { text } = field;
  if (get(openApi, 'minLength') || get(openApi, 'maxLength'))
    checkBounds(field, openApi, 'Length', [...text].length, 'characters');
  const pattern = getString(openApi, 'pattern');
  if (pattern && field.validation.compileRegexp?.(pattern)?.test(text) === false)
    field.report({
      message: `${field.name} cannot be ${inQuotes(text)}`,
      advice: `It must match ${inQuotes(pattern)}.`,
    });
}

function numberIn(openApi: Node, key: string): number | undefined {
  const node = get(openApi, key);
  return node?.kind === 'scalar' && typeof node.value === 'number' ? node.value : undefined;
}

function checkBounds(field: ObjectField, openApi: Node, suffix: 'Items' | 'Length', count: number, unit: string): void {
  const least = numberIn(openApi, `min${suffix}`) ?? 0;
  const most = numberIn(openApi, `max${suffix}`) ?? Infinity;
  if (count >= least && count <= most) return;
  const bound = count < least ? `at least ${least}` : `at most ${most}`;
  field.report({ message: `${field.name} has ${count} ${unit}, and must have ${bound}` });
}

function checkNumber(field: ObjectField, value: number, openApi: Node): void {
  const least = numberIn(openApi, 'minimum') ?? -Infinity;
  const most = numberIn(openApi, 'maximum') ?? Infinity;
  const [excludesLeast, excludesMost] = [isTrue(openApi, 'exclusiveMinimum'), isTrue(openApi, 'exclusiveMaximum')];
  const refuse = (bound: string): void => field.report({ message: `${field.name} must be ${bound}, but is ${value}` });
  if (value < least || (excludesLeast && value === least)) refuse(`${excludesLeast ? 'above' : 'at least'} ${least}`);
  if (value > most || (excludesMost && value === most)) refuse(`${excludesMost ? 'below' : 'at most'} ${most}`);
}
