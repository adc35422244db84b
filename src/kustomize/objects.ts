// A file as kustomize reads it when it expects Kubernetes objects.

import type { Fault } from '../common/fault.ts';
import { memoize } from '../common/memo.ts';
import { type KubeObject, objectOf } from '../kube/object.ts';
import type { Problem, YamlDocument, YamlFile } from '../yaml/document.ts';
import { get, type Node } from '../yaml/node.ts';
import { invalidFault } from './fault.ts';

export interface ObjectFile {
  readonly objects: readonly KubeObject[];
  /** The first document that is not YAML, or that is beyond a limit. */
  readonly problem?: Problem;
  /** The first document that is YAML but no object. The message says what it is instead: "a document with no kind". */
  readonly invalid?: Fault;
  /** YAML that fails once the object is written out. */
  readonly strictProblem?: Problem;
}

export const isEmptyCollection = (node: Node | undefined): boolean =>
  (node?.kind === 'map' && node.fields.size === 0) || (node?.kind === 'list' && node.items.length === 0);

const objectInDocument = (document: YamlDocument): KubeObject => ({
  id: document.id,
  at: document.at,
  body: () => document.resourceNode(),
});

export const readObjects = memoize((file: YamlFile): ObjectFile => {
  const objects: KubeObject[] = [];
  const pending: KubeObject[] = [];
  let problem: Problem | undefined;
  let strictProblem: Problem | undefined;
  let invalid: Fault | undefined;

  const add = (object: KubeObject): void => {
    const { id, at } = object;
    const items = id.kind.endsWith('List') ? object.body() : undefined;
    if (items?.kind === 'map' && items.fields.has('items')) {
      const list = get(items, 'items');
      for (const item of list?.kind === 'list' ? list.items : []) pending.push(objectOf(item));
    } else if (id.kind && (id.name || items)) {
      objects.push(object);
    } else if (id.kind) {
      const generated = get(object.body(), 'metadata', 'generateName') ? ' (generateName is not enough)' : '';
      invalid ??= invalidFault(at, `a ${id.kind} with no metadata.name${generated}`, 'missing metadata.name in object');
    } else if (!isEmptyCollection(object.body())) {
      invalid ??= invalidFault(at, 'a document with no kind', 'missing kind in object');
    }
  };

  for (const document of file.documents) {
    problem ??= document.problem;
    strictProblem ??= document.strictProblem;
    if (document.shape !== 'empty') pending.push(objectInDocument(document));
  }
  // The items of a List come after the file's other documents.
  for (const object of pending) add(object);
  return { objects, problem, invalid, strictProblem };
});
