// A file as kustomize reads it when it expects Kubernetes objects.

import type { Span } from '../common/file.ts';
import { memoize } from '../common/memo.ts';
import { type KubeObject, objectOf } from '../kube/object.ts';
import type { Problem, YamlFile } from '../yaml/document.ts';
import { get, type Node } from '../yaml/node.ts';

export interface ObjectFile {
  readonly objects: readonly KubeObject[];
  /** The first document that is not YAML, or that is beyond a limit. */
  readonly problem?: Problem;
  /** The first document that is YAML but no object. */
  readonly invalid?: { readonly at: Span; readonly message: string; readonly quote: string };
  /** YAML that fails once the object is written out. */
  readonly strictProblem?: Problem;
}

const isEmptyCollection = (node: Node | undefined): boolean =>
  (node?.kind === 'map' && node.fields.size === 0) || (node?.kind === 'list' && node.items.length === 0);

export const readObjects = memoize((file: YamlFile): ObjectFile => {
  const objects: KubeObject[] = [];
  let problem: Problem | undefined;
  let strictProblem: Problem | undefined;
  let invalid: ObjectFile['invalid'];

  const add = (object: KubeObject): void => {
    const { id, at } = object;
    const items = id.kind.endsWith('List') ? object.body() : undefined;
    if (items?.kind === 'map' && items.fields.has('items')) {
      const list = get(items, 'items');
      for (const item of list?.kind === 'list' ? list.items : []) add(objectOf(item));
    } else if (id.kind && (id.name || items)) {
      objects.push(object);
    } else if (id.kind) {
      const generated = get(object.body(), 'metadata', 'generateName') ? ' (generateName is not enough)' : '';
      invalid ??= {
        at,
        message: `a ${id.kind} with no metadata.name${generated}`,
        quote: 'missing metadata.name in object',
      };
    } else if (!isEmptyCollection(object.body())) {
      invalid ??= { at, message: 'a document with no kind', quote: 'missing kind in object' };
    }
  };

  for (const document of file.documents) {
    problem ??= document.problem;
    strictProblem ??= document.strictProblem;
    if (document.shape !== 'empty') add({ id: document.id, at: document.at, body: () => document.resourceNode() });
  }
  return { objects, problem, invalid, strictProblem };
});
