// `vars`: a field of one object, put in the place of `$(NAME)` in others once the build is done.

import { LIMITS } from '../../common/limits.ts';
import { effectiveNamespace } from '../../kube/key.ts';
import { mapChildren, newUnknown } from '../../yaml/edit.ts';
import { get, getItems, getString, isNull, isText, type Node, type Scalar } from '../../yaml/node.ts';
import type { ObjectId } from '../../yaml/object-id.ts';
import { hasPlaceholder } from '../../yaml/placeholder.ts';
import {
  arrivalOf,
  knowsEveryName,
  replace,
  type Step,
  select,
  unknownValue,
  unmodelled,
  update,
} from '../accumulator.ts';
import { BuildLimit } from '../budget.ts';
import { allIdsOf, isCertain, withNotes } from '../resource.ts';
import { reportRefusal, rewrite, wrongShape } from '../rewrite.ts';
import { type BuiltScalar, inPlaceOf, isDate, plainCopy } from '../scalars.ts';
import { lookUpField, splitSteps } from './field-path.ts';
import { editEachField, fitsGvk, isForId } from './field-specs.ts';

/** `at` is the entry that brings them, unless they are the kustomization's own. */
export function addVars({ into, fail }: Step, vars: Iterable<readonly [string, Node]>, at?: Node): void {
  for (const [name, entry] of vars) {
    const first = into.vars.get(name);
    into.vars.set(name, first ?? entry);
    if (!first) continue;
    fail({
      kind: 'invalid',
      at: at ?? get(entry, 'name') ?? entry,
      message: `the var "${name}" is declared twice in this build`,
      help: 'Declare it once, or use replacements. Kustomize would report: already encountered',
      related: { at: first, message: 'the first of them' },
    });
  }
}

export function declareVars(step: Step, kustomization: Node): void {
  const { into } = step;
  for (const entry of getItems(kustomization, 'vars')) {
    const name = getString(entry, 'name');
    const part = (key: string): string => getString(entry, 'objref', key);
    const [group, kind, objectName, namespace] = ['group', 'kind', 'name', 'namespace'].map(part);
    const stated = part('apiVersion') || [group, part('version')].filter(Boolean).join('/');
    const apiVersion = group && !stated.includes('/') ? `${group}/${stated}` : stated;
    const isNamed = (id: ObjectId): boolean =>
      id.name === objectName &&
      id.kind === kind &&
      id.apiVersion === apiVersion &&
      (!namespace || effectiveNamespace(id) === namespace);
    const [holder, other] = select(into, (resource) => allIdsOf(resource).some(isNamed));
    if (holder && other && isCertain(holder) && isCertain(other)) {
      const help = 'State its namespace. Kustomize would report: unable to disambiguate';
      const message = `the var "${name}" names several objects`;
      step.fail({ kind: 'invalid', at: get(entry, 'objref') ?? entry, message, help });
    }
    if (holder) replace(into, holder, withNotes(holder, { varNames: [...(holder.notes.varNames ?? []), name] }));
    addVars(step, [[name, entry]]);
  }
}

const NOT_KNOWN = unmodelled('the value of a var is not known');

function valueOfVar(step: Step, name: string, entry: Node): Node {
  const { into } = step;
  const [holder] = select(into, ({ notes }) => notes.varNames?.includes(name) === true);
  if (!holder) {
    const at = get(entry, 'objref') ?? entry;
    const help = 'Match its apiVersion, kind and name. Kustomize would report: cannot be mapped to a field';
    if (knowsEveryName(into) && !hasPlaceholder(getString(at, 'name')))
      step.fail({ kind: 'unmatched', at, message: `the object of the var "${name}" is not in the build`, help });
    return unknownValue(into, entry, NOT_KNOWN);
  }
  const path = getString(entry, 'fieldref', 'fieldPath') || 'metadata.name';
  const steps = splitSteps(path).flatMap((one) => /^(.*)\[(\d+)\]$/.exec(one)?.slice(1) ?? [one]);
  const parent = lookUpField(holder.body(), steps.slice(0, -1));
  const last = parent?.kind === 'map' ? parent.fields.get(steps.at(-1) ?? '') : undefined;
  const found = last && isNull(last) ? last : lookUpField(holder.body(), steps);
  if (found) return found;
  const describe = (object: string): string => `the field "${path}" of the var "${name}" is not in ${object}`;
  const help = 'Kustomize would report: not found in corresponding resource';
  reportRefusal(step, holder, { at: get(entry, 'fieldref', 'fieldPath') ?? entry }, { describe, help });
  return newUnknown(entry, NOT_KNOWN);
}

/** refvar.DoReplacements. A reference that is the whole text takes the value's type, and `$$` is one `$`. */
function expand(scalar: Scalar, values: ReadonlyMap<string, Node>): Node {
  if (!scalar.text.includes('$')) return scalar;
  const textOf = ({ value, text }: Scalar): string => (value === null ? text : String(value));
  let unknown: Node | undefined;
  let length = 0;
  const text = scalar.text.replace(/\$(?:\$|\(([^)]*)\))/g, (written, name: string | undefined) => {
    const value = name === undefined ? undefined : values.get(name);
    if (value?.kind === 'unknown') unknown = value;
    if (value?.kind !== 'scalar') return name === undefined ? '$' : written;
    length += value.text.length;
    if (length > LIMITS.documentBytes) throw new BuildLimit('vars make a value larger than 2 MB');
    return textOf(value);
  });
  if (unknown || text === scalar.text) return unknown ?? scalar;
  const whole = values.get(/^\$\(([^)]*)\)$/.exec(scalar.text)?.[1] ?? '');
  const source: BuiltScalar | undefined = whole?.kind === 'scalar' ? whole : undefined;
  const next: BuiltScalar = {
    ...plainCopy(source ?? scalar),
    text,
    value: source?.tagged ?? source?.value ?? text,
    isQuoted: false,
  };
  return inPlaceOf(scalar, next);
}

export function resolveVars(step: Step): void {
  const { into } = step;
  if (into.vars.size === 0) return;
  const values = new Map([...into.vars].map(([name, entry]) => [name, valueOfVar(step, name, entry)]));
  const inString = (node: Node): Node => (isText(node) && !isDate(node) ? expand(node, values) : node);
  const set = (field: Node): Node => {
    const odd = getItems(field).find((item) => !isText(item) && item.kind !== 'unknown');
    if (odd)
      throw wrongShape(odd, 'an item in which vars are replaced', 'a string', 'invalid value type expect a string');
    return field.kind === 'scalar' ? inString(field) : mapChildren(field, inString);
  };
  update(into, (resource) => {
    const specs = into.config.varReference.filter((spec) => fitsGvk(spec, resource.id));
    const change = (body: Node): Node => editEachField(body, specs, { set });
    return rewrite(step, resource, { at: () => arrivalOf(into, resource), change, touchesId: specs.some(isForId) });
  });
}
