// ConfigMaps and Secrets made from literals and files. The hash suffix is left off, since references follow it.

import { lazy } from '../../memo.ts';
import type { Head } from '../../yaml/document.ts';
import { compose, mappingAt, mergePatch, setIn, stringNode, unknownAt, withText, writtenAt } from '../../yaml/edit.ts';
import { get, type Node, type SourceText, stringAt, type Text, textAt, textsAt } from '../../yaml/node.ts';
import { sourceOf } from '../../yaml/read.ts';
import { type Step, unmodelled } from '../accumulator.ts';
import { splitFileSource } from '../file.ts';
import { answersTo, describeHead, edit, resourceOf } from '../resource.ts';

function dataOf(step: Step, generator: Node): Node {
  const data = new Map<string, Node>();
  const unreadable = (at: Node): Node => unknownAt(at, unmodelled('a file that it is generated from cannot be read'));
  const read = (path: Text): SourceText | undefined => {
    const target = step.entryAt(path)?.target;
    return target?.kind === 'file' ? sourceOf(target.file) : undefined;
  };
  for (const path of [...textsAt(generator, 'envs'), textAt(generator, 'env')]) {
    const file = path && read(path);
    if (path && !file) return unreadable(path);
    for (const { 0: line, 1: key = '', 2: value = '', index } of file?.text.matchAll(
      /^[ \t]*([^#=\s][^=\n]*)=([^\r\n]*)/gm,
    ) ?? []) {
      if (file)
        data.set(key, stringNode({ file, start: index + line.length - value.length, end: index + line.length }, value));
    }
  }
  for (const literal of textsAt(generator, 'literals')) {
    const [, key = '', value = ''] = /^([^=]*)=(.*)$/s.exec(literal.value) ?? [];
    data.set(key, withText(literal, value.replace(/^(["'])(.*)\1$/s, '$2')));
  }
  for (const path of textsAt(generator, 'files')) {
    const file = read(path);
    data.set(
      splitFileSource(path.value)?.key ?? '',
      file ? stringNode({ file, start: 0, end: file.text.length }, file.text) : unreadable(path),
    );
  }
  return mappingAt(generator, data);
}

/** `names` holds name and namespace: the entry itself, or a builtin config's metadata. */
export function generate(
  step: Step,
  kind: 'ConfigMap' | 'Secret',
  generator: Node,
  names: Node | undefined,
  options?: Node,
): void {
  const { into } = step;
  const name = textAt(names, 'name');
  if (!name) return;
  const head: Head = { apiVersion: 'v1', kind, name: name.value, namespace: writtenAt(names, 'namespace') };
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
  const behavior = stringAt(generator, 'behavior');
  const changesOld = behavior === 'merge' || behavior === 'replace';
  const index = into.resources.findIndex(
    (old) => answersTo(old, head) || (old.isPartial && old.head.kind === kind && old.head.name === head.name),
  );
  const old = into.resources[index];
  if (old && (changesOld || old.isPartial)) {
    into.resources[index] = edit(old, (before) => {
      const data = mergePatch(behavior === 'merge' ? get(before, dataKey) : undefined, get(body(), dataKey));
      const labelled = ['labels', 'annotations'].reduce((node, key) => {
        const pairs = mergePatch(get(node, 'metadata', key), get(body(), 'metadata', key));
        return pairs ? setIn(node, ['metadata', key], pairs) : node;
      }, before);
      return data ? setIn(labelled, [dataKey], data) : labelled;
    });
  } else if (old && !old.isUnsure) {
    const help =
      'Add "behavior: merge" or "behavior: replace". Kustomize would report: exists; behavior must be merge or replace';
    const related = { at: old.at, message: 'the first of them' };
    into.faults.push({
      kind: 'duplicate',
      at: name,
      message: `${describeHead(head)} is already in the build`,
      help,
      related,
    });
  } else if (changesOld && into.isComplete && !into.resources.some(({ isUnsure }) => isUnsure)) {
    const help =
      'Remove behavior, or match the name and namespace of the original. Kustomize would report: does not exist; cannot merge or replace';
    into.faults.push({
      kind: 'patch',
      at: name,
      message: `${describeHead(head)} is not in the build, so there is nothing to ${behavior}`,
      help,
    });
  } else {
    into.resources.push(resourceOf({ head, at: name, body }, behavior === 'merge'));
  }
}
