import type { Fault } from '../../common/fault.ts';
import { LIMITS } from '../../common/limits.ts';
import { lazy } from '../../common/memo.ts';
import { effectiveNamespace } from '../../kube/key.ts';
import { groupOf, versionOf } from '../../kube/object.ts';
import { getRaw, newUnknown, withText } from '../../yaml/edit.ts';
import { get, getItems, getString, getText, getTexts, isText, isTrue, type Node } from '../../yaml/node.ts';
import type { ObjectId } from '../../yaml/object-id.ts';
import { hasPlaceholder } from '../../yaml/placeholder.ts';
import { plainScalar } from '../../yaml/plain.ts';
import {
  type Accumulator,
  knowsEveryName,
  markUnknown,
  type Step,
  select,
  unmodelled,
  update,
} from '../accumulator.ts';
import { COSTLY, isOvergrown, OVERGROWN } from '../budget.ts';
import { yamlOf } from '../kustomization.ts';
import { allIdsOf, edit, editNow, isCertain, type Resource, withUnknownContent } from '../resource.ts';
import { decodeStrictly, REPLACEMENT } from '../schema.ts';
import { isCostlyPath, readField, splitFieldPath, type Write, writeField } from './field-path.ts';
import { selectorOf } from './selector.ts';

export function applyReplacements(step: Step, owner: Node): void {
  for (const item of getItems(owner, 'replacements')) {
    const path = getText(item, 'path');
    const yaml = path && yamlOf(step.entryAt(path));
    const first = yaml?.documents.find(({ shape, problem }) => problem || shape !== 'empty');
    const node = path ? first?.node() : item;
    if (path && yaml && !first)
      step.fail({
        kind: 'invalid',
        at: path,
        message: `"${path.value}" holds no replacement`,
        help: 'Remove the entry.',
      });
    if (!node) markUnknown(step.into, item, unmodelled('a replacement that may apply to it cannot be read'));
    for (const written of node?.kind === 'list' ? node.items : node ? [node] : []) {
      const replacement = decodeStrictly(written, REPLACEMENT, '', () => {}) ?? written;
      const fault = checkReplacement(replacement);
      if (fault) step.fail(fault);
      else applyReplacement(step, replacement);
    }
  }
}

function checkReplacement(replacement: Node): Fault | undefined {
  if (replacement.kind !== 'map') return undefined;
  if (!(get(replacement, 'source') ?? get(replacement, 'sourceValue')) || !get(replacement, 'targets')) {
    const help = 'Kustomize would report: replacements must specify a source and at least one target';
    return { kind: 'invalid', at: replacement, message: 'a replacement lacks its source or its targets', help };
  }
  const at = getItems(replacement, 'targets').find((target) => !get(target, 'select'));
  const help = 'Kustomize would report: target must specify resources to select';
  return at && { kind: 'invalid', at, message: "a replacement's target has no select", help };
}

function applyReplacement(step: Step, replacement: Node): void {
  const literal = get(replacement, 'sourceValue');
  const source = get(replacement, 'source') ?? replacement;
  const holder = literal ? undefined : findSource(step, source);
  const value = literal ? () => literal : lazy(() => readSource(holder, source));
  for (const target of getItems(replacement, 'targets')) replaceIn(step.into, target, value, holder?.pending ?? 0);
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

function readSource(holder: Resource | undefined, source: Node): Node {
  const found = readField(holder?.body(), splitFieldPath(getString(source, 'fieldPath') || 'metadata.name'));
  const delimiter = getString(source, 'options', 'delimiter');
  const part = found?.kind === 'scalar' && delimiter ? found.text.split(delimiter)[indexOf(source)] : undefined;
  if (found?.kind === 'scalar' && part !== undefined) return withText(found, part);
  return found && (!delimiter || found.kind === 'unknown')
    ? found
    : newUnknown(source, unmodelled("a replacement's source is not known"));
}

const indexOf = (owner: Node): number => Number(getRaw(owner, 'options', 'index'));

function replaced(old: Node | undefined, value: Node, target: Node): Node {
  if (value.kind !== 'scalar') return value;
  const delimiter = getString(target, 'options', 'delimiter');
  if (delimiter && old?.kind === 'unknown') return old;
  let text = value.text;
  if (delimiter) {
    const parts = getRaw(old).split(delimiter);
    const index = indexOf(target);
    text = (index < 0 ? [text, ...parts] : parts.toSpliced(index, 1, text)).join(delimiter);
  }
  if (text.length > LIMITS.documentBytes)
    return newUnknown(value, { reason: 'limit', message: 'a replaced value is larger than 2 MB' });
  // The field keeps its own type, and one that is created is typed by its text.
  return isText(old) ? withText(value, text) : { ...value, text, value: plainScalar(text) };
}

/** `pending`: how many edits wait behind the value. */
function replaceIn(into: Accumulator, target: Node, value: () => Node, pending: number): void {
  const selector = selectorOf(get(target, 'select') ?? target);
  const rejects = getItems(target, 'reject').map(selectorOf);
  const written = getTexts(target, 'fieldPaths').map((path) => path.value);
  const paths = written.length > 0 ? written : ['metadata.name'];
  const routes = paths.map(splitFieldPath);
  const selectors = [selector, ...rejects];
  if (selectors.some(({ isCostly }) => isCostly) || routes.some(isCostlyPath)) {
    markUnknown(into, target, routes.some(({ length }) => length > LIMITS.nesting) ? OVERGROWN : COSTLY);
    return;
  }
  into.budget.visit(into.resources.length * selectors.reduce((sum, { cost }) => sum + cost + 1, paths.length));
  const write: Write = {
    creates: isTrue(target, 'options', 'create'),
    at: target,
    value: (old) => replaced(old, value(), target),
    insideText: () => newUnknown(target, unmodelled('a replacement edits the text inside it')),
  };
  const change = (body: Node): Node => {
    const rejected = rejects.filter(({ hasLabels }) => hasLabels).map((reject) => reject.selectsLabels(body));
    const selected = selector.selectsLabels(body);
    if (selected === false || rejected.includes(true)) return body;
    const result = routes.reduce<Node | undefined>((node, steps) => node && writeField(node, steps, write), body);
    if (result && value().kind !== 'scalar' && isOvergrown(result)) return withUnknownContent(body, target, OVERGROWN);
    const isSure = selected && !rejected.includes(undefined);
    return result && isSure
      ? result
      : withUnknownContent(body, target, unmodelled('a replacement does not apply to what is known of it'));
  };
  const mayRename = paths.some((path) => /^\.?(kind|apiVersion|metadata(\.name|\.namespace)?)$/.test(path));
  update(into, (resource) => {
    const ids = allIdsOf(resource);
    if (!ids.some(selector.selectsId) || rejects.some((reject) => reject.hasId && ids.some(reject.selectsId)))
      return resource;
    return (mayRename ? editNow : edit)({ ...resource, pending: Math.max(resource.pending, pending) }, change);
  });
}
