import type { SourceText, Spot } from '../common/file.ts';
import type { Node } from './node.ts';

export interface Problem {
  /** `syntax`: Go's parser certainly rejects it. `limit`: we declined to read it, or cannot tell what Go reads. */
  readonly kind: 'syntax' | 'limit';
  readonly message: string;
  readonly at: Spot;
}

/** An object's identity, each part as written and empty if it is absent, null or no scalar. */
export interface ObjectId {
  readonly apiVersion: string;
  readonly kind: string;
  readonly name: string;
  readonly namespace: string;
}

/** One document. Everything but its nodes is known after a cheap pass; the nodes are built on first use. */
export interface YamlDocument {
  /** Its first line of content. */
  readonly at: Spot;
  /** When set, `shape` is `empty` and there are no nodes. The other documents are still read. */
  readonly problem?: Problem;
  /** `empty` covers comments only and null. */
  readonly shape: 'empty' | 'map' | 'list' | 'scalar';
  readonly head: ObjectId;
  /** Whether it has a top-level `items` key. */
  readonly hasItems: boolean;
  /** What Argo CD accepts but kustomize rejects in a resource file: a repeated key, a key that is no string. */
  readonly strictProblem?: Problem;
  /** As sigs.k8s.io/yaml reads it: Argo CD, kubectl, Helm, and kustomize for the kustomization file. */
  node(): Node | undefined;
  /** As kustomize reads a resource or patch file, where `yes` and `no` are strings. */
  resourceNode(): Node | undefined;
}

export interface YamlFile {
  readonly source: SourceText;
  readonly documents: readonly YamlDocument[];
}
