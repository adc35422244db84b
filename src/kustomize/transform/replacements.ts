import { LIMITS } from '../../limits.ts';
import { lazy } from '../../memo.ts';
import type { Head } from '../../yaml/document.ts';
import { unknownAt, withText, writtenAt } from '../../yaml/edit.ts';
import { get, isText, isTrue, itemsAt, type Node, stringAt, textAt, textsAt } from '../../yaml/node.ts';
import { plainScalar } from '../../yaml/plain.ts';
import { type Accumulator, giveUp, type Step, unmodelled, update } from '../accumulator.ts';
import { edit, editNow, effectiveNamespace, groupOf, headsOf, obscure, versionOf } from '../resource.ts';
import { decode, REPLACEMENT } from '../schema.ts';
import { readField, splitFieldPath, type Write, writeField } from './field-path.ts';
import { yamlOf } from './patches.ts';
import { selectorOf } from './selector.ts';

export function applyReplacements(step: Step, owner: Node): void {
  for (const item of itemsAt(owner, 'replacements')) {
    const path = textAt(item, 'path');
    const node = path
      ? yamlOf(step.entryAt(path))
          ?.documents.find(({ shape }) => shape !== 'empty')
          ?.node()
      : item;
    if (!node) giveUp(step.into, item, unmodelled('a replacement that may apply to it cannot be read'));
    for (const written of node?.kind === 'list' ? node.items : node ? [node] : []) {
      const replacement = decode(written, REPLACEMENT, '', () => {}) ?? written;
      const value = sourceValue(step.into, replacement);
      for (const target of itemsAt(replacement, 'targets')) replaceIn(step.into, target, value);
    }
  }
}

function sourceValue(into: Accumulator, replacement: Node): () => Node {
  const literal = get(replacement, 'sourceValue');
  const source = get(replacement, 'source') ?? replacement;
  if (literal) return () => literal;
  const fits = (key: string, value: string): boolean => ['', value].includes(stringAt(source, key));
  const isNamed = (head: Head): boolean =>
    fits('name', head.name) &&
    fits('kind', head.kind) &&
    fits('group', groupOf(head)) &&
    fits('version', versionOf(head)) &&
    fits('namespace', effectiveNamespace(head));
  const matches = into.resources.filter((resource) => headsOf(resource).some(isNamed));
  if (matches.length === 0 && into.isComplete && !into.resources.some(({ isUnsure }) => isUnsure)) {
    const named = ['kind', 'name']
      .map((key) => stringAt(source, key))
      .join(' ')
      .trim();
    const help = 'Name an object of this build. Kustomize would report: nothing selected by';
    into.faults.push({
      kind: 'patch',
      at: source,
      message: `the replacement's source "${named}" is not in the build`,
      help,
    });
  }
  return lazy(() => {
    const path = splitFieldPath(stringAt(source, 'fieldPath') || 'metadata.name');
    const found = matches.length === 1 ? readField(matches[0]?.body(), path) : undefined;
    const delimiter = stringAt(source, 'options', 'delimiter');
    const part = found?.kind === 'scalar' && delimiter ? found.text.split(delimiter)[indexOf(source)] : undefined;
    if (found?.kind === 'scalar' && part !== undefined) return withText(found, part);
    return found && (!delimiter || found.kind === 'unknown')
      ? found
      : unknownAt(source, unmodelled("a replacement's source is not known"));
  });
}

const indexOf = (owner: Node): number => Number(writtenAt(owner, 'options', 'index'));

function replaced(old: Node | undefined, value: Node, target: Node): Node {
  if (value.kind !== 'scalar') return value;
  const delimiter = stringAt(target, 'options', 'delimiter');
  if (delimiter && old?.kind === 'unknown') return old;
  let text = value.text;
  if (delimiter) {
    const parts = writtenAt(old).split(delimiter);
    const index = indexOf(target);
    text = (index < 0 ? [text, ...parts] : parts.toSpliced(index, 1, text)).join(delimiter);
  }
  if (text.length > LIMITS.documentBytes)
    return unknownAt(value, { reason: 'limit', message: 'a replaced value is larger than 2 MB' });
  // The field keeps its own type, and one that is created is typed by its text.
  return isText(old) ? withText(value, text) : { ...value, text, value: plainScalar(text) };
}

function replaceIn(into: Accumulator, target: Node, value: () => Node): void {
  const select = selectorOf(get(target, 'select') ?? target);
  const rejects = itemsAt(target, 'reject').map(selectorOf);
  const written = textsAt(target, 'fieldPaths').map((path) => path.value);
  const paths = written.length > 0 ? written : ['metadata.name'];
  const write: Write = {
    creates: isTrue(target, 'options', 'create'),
    at: target,
    value: (old) => replaced(old, value(), target),
    insideText: () => unknownAt(target, unmodelled('a replacement edits the text inside it')),
  };
  const change = (body: Node): Node => {
    const rejected = rejects.filter(({ hasLabels }) => hasLabels).map((reject) => reject.selectsLabels(body));
    const selected = select.selectsLabels(body);
    if (selected === false || rejected.includes(true)) return body;
    const result = paths.reduce<Node | undefined>(
      (node, path) => node && writeField(node, splitFieldPath(path), write),
      body,
    );
    const isSure = selected && !rejected.includes(undefined);
    return result && isSure
      ? result
      : obscure(body, target, unmodelled('a replacement does not apply to what is known of it'));
  };
  const mayRename = paths.some((path) => /^\.?(kind|apiVersion|metadata(\.name|\.namespace)?)$/.test(path));
  update(into, (resource) => {
    const heads = headsOf(resource);
    if (!heads.some(select.selectsHead) || rejects.some((reject) => reject.hasId && heads.some(reject.selectsHead)))
      return resource;
    return (mayRename ? editNow : edit)(resource, change);
  });
}
