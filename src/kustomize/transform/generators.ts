// ConfigMaps and Secrets made from literals and files. The hash suffix is left off, since references follow it.

import type { FaultKind } from '../../common/fault.ts';
import type { FileText } from '../../common/file.ts';
import { lazy } from '../../common/memo.ts';
import { compose, getRaw, mergePatch, newMapping, newText, newUnknown, setIn, withText } from '../../yaml/edit.ts';
import { get, getString, getText, getTexts, type Node, type Text } from '../../yaml/node.ts';
import type { ObjectId } from '../../yaml/object-id.ts';
import { textOfFile } from '../../yaml/read.ts';
import { knowsEveryName, matchesOf, replace, type Step, unmodelled } from '../accumulator.ts';
import { splitFileSource } from '../file.ts';
import { describeObject, edit, isCertain, isTemplated, resourceOf } from '../resource.ts';

/** `KEY=VALUE` or a bare `KEY`, on a line that is no comment. */
const ENV_LINE = /^[ \t]*([^#=\s][^=\r\n]*)=?([^\r\n]*)/gm;

function* envPairs(file: FileText): Generator<[string, Node]> {
  for (const { 0: line, 1: key = '', 2: value = '', index } of file.text.matchAll(ENV_LINE)) {
    const end = index + line.length;
    yield [key, newText({ file, start: end - value.length, end }, value)];
  }
}

function dataOf(step: Step, generator: Node): Node {
  const data = new Map<string, Node>();
  const unreadable = (at: Node): Node => newUnknown(at, unmodelled('a file that it is generated from cannot be read'));
  const read = (path: Text): FileText | undefined => {
    const target = step.entryAt(path)?.target;
    return target?.kind === 'file' ? textOfFile(target.file) : undefined;
  };
  for (const path of [...getTexts(generator, 'envs'), getText(generator, 'env')]) {
    const file = path && read(path);
    if (path && !file) return unreadable(path);
    if (file) for (const [key, value] of envPairs(file)) data.set(key, value);
  }
  for (const literal of getTexts(generator, 'literals')) {
    const [, key = '', value = ''] = /^([^=]*)=(.*)$/s.exec(literal.value) ?? [];
    data.set(key, withText(literal, value.replace(/^(["'])(.*)\1$/s, '$2')));
  }
  for (const path of getTexts(generator, 'files')) {
    const file = read(path);
    data.set(
      splitFileSource(path.value)?.key ?? '',
      file ? newText({ file, start: 0, end: file.text.length }, file.text) : unreadable(path),
    );
  }
  return newMapping(generator, data);
}

/** `names` holds name and namespace: the entry itself, or a builtin config's metadata. */
export function generateObject(
  step: Step,
  kind: 'ConfigMap' | 'Secret',
  generator: Node,
  names: Node | undefined,
  options?: Node,
): void {
  const { into } = step;
  const name = getText(names, 'name');
  if (!name) return;
  const id: ObjectId = { apiVersion: 'v1', kind, name: name.value, namespace: getRaw(names, 'namespace') };
  const dataKey = kind === 'Secret' ? 'stringData' : 'data';
  const body = lazy(() => {
    const merged = mergePatch(options, get(generator, 'options'));
    const parts = {
      name,
      namespace: get(names, 'namespace'),
      labels: get(merged, 'labels'),
      annotations: get(merged, 'annotations'),
    };
    return compose(name, {
      apiVersion: 'v1',
      kind,
      metadata: compose(name, parts),
      [dataKey]: dataOf(step, generator),
    });
  });
  const behavior = getString(generator, 'behavior');
  const changesOld = behavior === 'merge' || behavior === 'replace';
  const made = resourceOf({ id, at: name, body }, behavior === 'merge');
  const [old, other] = matchesOf(into, id);
  // Before kustomize 5.1 the components run first, and may add or remove the original.
  const since = step.kustomization.entries.some(({ role }) => role === 'component') ? '5.1.0' : undefined;
  const fail = (kind: FaultKind, problem: string, help: string): void =>
    step.fail({
      kind,
      at: name,
      since,
      message: `${describeObject(made)} ${problem}`,
      help,
      related: old && { at: old.at, message: 'the first of them' },
    });

  if (old && other && isCertain(old) && isCertain(other)) {
    fail(
      'duplicate',
      'names several objects of the build',
      'Use the name that the one has now. Kustomize would report: found multiple objects',
    );
  } else if (old && (changesOld || old.isPartial)) {
    replace(
      into,
      old,
      edit(old, (before) => absorb(before, body(), dataKey, behavior === 'merge')),
    );
  } else if (old && !old.isUnsure) {
    const help =
      'Add "behavior: merge" or "behavior: replace". Kustomize would report: exists; behavior must be merge or replace';
    fail('duplicate', 'is already in the build', help);
  } else {
    const help =
      'Remove behavior, or match the name and namespace of the original. Kustomize would report: does not exist; cannot merge or replace';
    if (changesOld && knowsEveryName(into) && !isTemplated(id))
      fail('unmatched', `is not in the build, so there is nothing to ${behavior}`, help);
    into.resources.push({ ...made, isUnsure: changesOld && since !== undefined });
  }
}

/** The original keeps its name, labels and annotations, and its data too if the two are merged. */
function absorb(original: Node, generated: Node, dataKey: string, keepsData: boolean): Node {
  const data = mergePatch(keepsData ? get(original, dataKey) : undefined, get(generated, dataKey));
  const labelled = ['labels', 'annotations'].reduce((node, key) => {
    const pairs = mergePatch(get(node, 'metadata', key), get(generated, 'metadata', key));
    return pairs ? setIn(node, ['metadata', key], pairs) : node;
  }, original);
  return data ? setIn(labelled, [dataKey], data) : labelled;
}
