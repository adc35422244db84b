import type { Fault } from '../../common/fault.ts';
import { LIMITS } from '../../common/limits.ts';
import { effectiveNamespace } from '../../kube/key.ts';
import { groupOf, versionOf } from '../../kube/object.ts';
import { hasContent } from '../../yaml/document.ts';
import { compose, getRaw, newSequence, newUnknown, unknownIn } from '../../yaml/edit.ts';
import {
  get,
  getItems,
  getString,
  getText,
  getTexts,
  isNull,
  isTrue,
  keyOf,
  type Node,
  type Text,
} from '../../yaml/node.ts';
import type { ObjectId } from '../../yaml/object-id.ts';
import { hasPlaceholder } from '../../yaml/placeholder.ts';
import {
  knowsEveryName,
  markContentUnknown,
  markUnknown,
  type Step,
  select,
  unknownValue,
  unmodelled,
  update,
} from '../accumulator.ts';
import { COSTLY, isOvergrown, OVERGROWN } from '../budget.ts';
import { decodeLoosely } from '../decode.ts';
import { yamlOf } from '../kustomization.ts';
import { isEmptyCollection } from '../objects.ts';
import { allIdsOf, isCertain, previousIdsOf, type Resource, withNotes } from '../resource.ts';
import { Refusal, reportRefusal, rewrite } from '../rewrite.ts';
import { type BuiltScalar, builtText, untagged } from '../scalars.ts';
import { REPLACEMENT } from '../schema.ts';
import { withOwnAnnotations } from './build-metadata.ts';
import { isCostlyPath, lookUpField, splitSteps, type Write, writeField } from './field-path.ts';
import { replacedValue, writeInText } from './replaced-value.ts';
import { checkLabelSelectors, checkPatchTarget, selectorOf } from './selector.ts';

export function applyReplacements(step: Step, items: readonly Node[]): void {
  for (const item of items) {
    const path = getText(item, 'path');
    if (path && (get(item, 'source') || getItems(item, 'targets').length > 0)) {
      const help = 'Keep one of them. Kustomize would report: cannot specify both path and inline replacement';
      step.fail({ kind: 'invalid', at: path, message: 'a replacement has a path, and is also written out', help });
    }
    for (const replacement of path ? replacementsIn(step, path) : [item]) {
      const fault = checkReplacement(replacement);
      if (fault) step.fail(fault);
      else applyReplacement(step, replacement);
    }
  }
}

function replacementsIn(step: Step, path: Text): Node[] {
  const yaml = yamlOf(step.entryAt(path));
  const first = yaml?.documents.find(hasContent);
  const node = first?.node();
  if (yaml && !first)
    step.fail({
      kind: 'invalid',
      at: path,
      message: `"${path.value}" holds no replacement`,
      help: 'Remove the entry.',
    });
  const written = node?.kind === 'list' ? node.items : [node];
  const read = written.flatMap((one) => (one && decodeLoosely(one, REPLACEMENT, 'a replacement', step.fail)) ?? []);
  if (node && !read.some(unknownIn)) return read;
  markUnknown(step.into, path, unmodelled('a replacement that may apply to it cannot be read'));
  return [];
}

function checkReplacement(replacement: Node): Fault | undefined {
  if (replacement.kind !== 'map') return undefined;
  if (!(get(replacement, 'source') ?? get(replacement, 'sourceValue')) || !get(replacement, 'targets')) {
    const help = 'Kustomize would report: replacements must specify a source and at least one target';
    return { kind: 'invalid', at: replacement, message: 'a replacement lacks its source or its targets', help };
  }
  const literal = get(replacement, 'sourceValue');
  if (literal && get(replacement, 'source')) {
    const help = 'Keep one of them. Kustomize would report: value and resource selectors are mutually exclusive';
    return { kind: 'invalid', at: literal, message: 'a replacement has both source and sourceValue', help };
  }
  const at = getItems(replacement, 'targets').find((target) => !get(target, 'select'));
  const help = 'Kustomize would report: target must specify resources to select';
  return at && { kind: 'invalid', at, message: "a replacement's target has no select", help };
}

/** A replacement's value, and where in the build it stands, if it is a field taken whole. */
interface SourceValue {
  readonly value: Node;
  readonly field?: { readonly holder: Resource; readonly steps: readonly string[] };
}

function applyReplacement(step: Step, replacement: Node): void {
  const { into } = step;
  const literal = get(replacement, 'sourceValue');
  if (literal) {
    const message = '"sourceValue" needs kustomize 5.7.0 or newer';
    const help = 'Upgrade Argo CD, or take the value from an object with source.';
    step.fail({ kind: 'invalid', at: keyOf(literal), message, help, until: '5.7.0' });
  }
  const source = get(replacement, 'source') ?? replacement;
  const holder = literal ? undefined : findSource(step, source);
  let value =
    literal?.kind === 'scalar' ? untagged(literal, literal.text) : (literal ?? readSource(step, holder, source));
  const index = holder && !getText(source, 'options', 'delimiter') ? into.resources.indexOf(holder) : -1;
  const steps = splitSteps(sourcePathOf(source));
  for (const target of getItems(replacement, 'targets')) {
    // Kustomize holds on to the field itself, so a later target sees what an earlier one wrote there.
    const current = into.resources[index];
    if (current && current !== holder && value.kind !== 'unknown') value = lookUpField(current.body(), steps) ?? value;
    replaceIn(step, target, { value, field: current && { holder: current, steps } });
  }
}

const sourcePathOf = (source: Node): string => getString(source, 'fieldPath') || 'metadata.name';

/** A field that is created inside the source is already there, and empty, when the source is copied. */
function valueFor(resource: Resource, steps: readonly string[], at: Node, { value, field }: SourceValue): Node {
  const isInside = field?.holder === resource && field.steps.every((step, index) => step === steps[index]);
  if (!isInside || (value.kind !== 'map' && value.kind !== 'list')) return value;
  const empty = value.kind === 'map' ? compose(at, {}) : newSequence(at, []);
  const write: Write = {
    creates: true,
    at,
    isFlow: () => false,
    value: (old) => old ?? empty,
    insideText: (old) => old,
  };
  return writeField(value, steps.slice(field.steps.length), write) ?? value;
}

function findSource({ into, fail }: Step, source: Node): Resource | undefined {
  const fits = (key: string, ...values: string[]): boolean => ['', ...values].includes(getString(source, key));
  const isNamed = (id: ObjectId): boolean =>
    fits('name', id.name) &&
    fits('kind', id.kind) &&
    fits('group', groupOf(id)) &&
    fits('version', versionOf(id)) &&
    fits('namespace', effectiveNamespace(id), id.namespace || 'default');
  const matches = select(into, (resource) => allIdsOf(resource).some(isNamed));
  const named = `${getString(source, 'kind')} ${getString(source, 'name')}`.trim();
  if (matches.length === 0 && knowsEveryName(into) && !hasPlaceholder(named + getString(source, 'namespace'))) {
    const help = 'Name an object of this build. Kustomize would report: nothing selected by';
    fail({ kind: 'unmatched', at: source, message: `the replacement's source "${named}" is not in the build`, help });
  } else if (matches.filter(isCertain).length > 1) {
    const help = 'Name one object. Kustomize would report: multiple matches for selector';
    fail({ kind: 'invalid', at: source, message: `the replacement's source "${named}" fits several objects`, help });
  }
  return matches.length === 1 ? matches[0] : undefined;
}

const NO_SOURCE = unmodelled("a replacement's source is not known");

function readSource(step: Step, holder: Resource | undefined, source: Node): Node {
  if (!holder) return unknownValue(step.into, source, NO_SOURCE);
  const path = sourcePathOf(source);
  const fail = (at: Node | undefined, problem: string, quote: string): Node => {
    const describe = (object: string): string => `the replacement's source "${path}" of ${object} ${problem}`;
    const reason = { describe, help: `Kustomize would report: ${quote}`, isTemplated: hasPlaceholder(path) };
    reportRefusal(step, holder, { at: at ?? source }, reason);
    return newUnknown(source, NO_SOURCE);
  };
  const found = lookUpField(holder.body(), splitSteps(path));
  if (!found || isEmptyCollection(found))
    return fail(get(source, 'fieldPath'), 'is absent or empty', 'is missing for replacement source');
  const delimiter = getText(source, 'options', 'delimiter');
  if (!delimiter || found.kind === 'unknown') return found;
  if (found.kind !== 'scalar')
    return fail(delimiter, 'cannot be split', 'delimiter option can only be used with scalar nodes');
  const index = Number(getRaw(source, 'options', 'index'));
  const text = found.text.split(delimiter.value)[index];
  if (text === undefined && hasPlaceholder(found.text)) return unknownValue(step.into, source, NO_SOURCE);
  if (text === undefined) return fail(get(source, 'options', 'index'), `has no part ${index}`, 'is out of bounds');
  return { ...found, text, value: text };
}

/** Only an earlier id has its namespace filled in. */
const selectableIdsOf = (resource: Resource): ObjectId[] => [
  resource.id,
  ...previousIdsOf(resource).map((id) => (id.namespace ? id : { ...id, namespace: effectiveNamespace(id) })),
];

const LABELS_UNKNOWN = unmodelled('whether a replacement selects it depends on labels that are not known');

function replaceIn(step: Step, target: Node, source: SourceValue): void {
  const { into } = step;
  const written = [get(target, 'select') ?? target, ...getItems(target, 'reject')];
  const selector = selectorOf(get(target, 'select') ?? target);
  const rejects = written.slice(1).map(selectorOf);
  const listed = getTexts(target, 'fieldPaths').map((at) => ({ at, text: at.value }));
  const paths = (listed.length > 0 ? listed : [{ at: target, text: 'metadata.name' }]).map((path) => ({
    ...path,
    steps: splitSteps(path.text),
  }));
  const selectors = [selector, ...rejects];
  if (selectors.some(({ isCostly }) => isCostly) || paths.some(({ steps }) => isCostlyPath(steps))) {
    markUnknown(into, target, paths.some(({ steps }) => steps.length > LIMITS.nesting) ? OVERGROWN : COSTLY);
    return;
  }
  // Before 5.8 a selector's fields are plain text, and before 5.0 a path that leads nowhere is skipped.
  const since = selector.hasPatterns ? '5.8.0' : '5.0.0';
  for (const one of written) {
    const pattern = checkPatchTarget(one);
    const fault = pattern ? { ...pattern, since: '5.8.0' } : checkLabelSelectors(one);
    if (fault && (pattern || into.resources.length > 0)) step.fail(fault);
  }
  into.budget.visit(into.resources.length * selectors.reduce((sum, { cost }) => sum + cost + 1, paths.length));
  update(into, (resource) => {
    const ids = selectableIdsOf(resource);
    if (!ids.some(selector.selectsId) || rejects.some((reject) => reject.hasId && ids.some(reject.selectsId)))
      return resource;
    const rejected = rejects.filter(({ hasLabels }) => hasLabels).map((one) => one.selectsLabels(resource.content()));
    const selected = selector.selectsLabels(resource.content());
    if (selected === false || rejected.includes(true)) return resource;
    if (!selected || rejected.includes(undefined)) return markContentUnknown(into, resource, target, LABELS_UNKNOWN);
    const result = paths.reduce((one, path) => {
      const value = valueFor(resource, path.steps, path.at, source);
      return writePath(step, one, { ...path, target, value, since });
    }, resource);
    const body = source.value.kind === 'map' || source.value.kind === 'list' ? result.body() : undefined;
    return body && isOvergrown(body) ? markContentUnknown(into, resource, target, OVERGROWN) : result;
  });
}

interface PathWrite {
  readonly at: Node;
  readonly text: string;
  readonly steps: readonly string[];
  readonly target: Node;
  readonly value: Node;
  readonly since: string;
}

/** A JSON patch rewrites the object in block style, in which only an empty collection has braces. */
function isFlow(collection: Node, { notes }: Resource): boolean {
  const { file, start } = collection;
  const opening = notes.isJsonPatched ? /^(\{\s*\}|\[\s*\])/ : /^[[{]/;
  return isEmptyCollection(collection) || opening.test(file.text.slice(start, start + 10));
}

function writePath(step: Step, resource: Resource, { at, text, steps, target, value, since }: PathWrite): Resource {
  const creates = isTrue(target, 'options', 'create');
  let hasMistyped = false;
  let culprit: Node | undefined;
  const write: Write = {
    creates,
    at,
    isFlow: (collection) => isFlow(collection, resource),
    value(old, isInFlow) {
      const next = replacedValue(step.into, old, value, target, at);
      // An empty value with no tag is printed as nothing, but in quotes inside braces.
      if (isInFlow && next.kind === 'scalar' && next.text === '' && isNull(next) && !old) return builtText(next, '');
      hasMistyped ||= (next as BuiltScalar).mistyped !== undefined;
      return next;
    },
    insideText(old, rest, isDirect) {
      culprit = old;
      return writeInText(step.into, old, rest, { ...write, value: () => value }, isDirect);
    },
  };
  const change = (body: Node): Node => {
    const result = writeField(
      steps[1] === 'annotations' ? withOwnAnnotations(step, resource, body) : body,
      steps,
      write,
    );
    if (result) return result;
    const advice = creates ? '' : 'Add the field, or set options.create. ';
    throw new Refusal({
      culprit,
      since: culprit && creates ? '5.8.0' : since,
      isTemplated: hasPlaceholder(text),
      describe: (object) => `the replacement's field "${text}" ${creates ? 'cannot be made' : 'is not'} in ${object}`,
      help: `${advice}Kustomize would report: unable to find ${creates ? 'or create ' : ''}field`,
    });
  };
  const result = rewrite(step, resource, { at, change, since, touchesId: true, touchesAll: true });
  return hasMistyped ? withNotes(result, { hasMistyped }) : result;
}
