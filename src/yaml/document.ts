import type { Fault } from '../common/fault.ts';
import type { FileText, Span } from '../common/file.ts';
import type { Gap } from '../common/gap.ts';
import type { Node } from './node.ts';
import type { ObjectId } from './object-id.ts';

export interface Problem {
  /** `syntax`: Go's parser certainly rejects it. `limit`: we declined to read it, or cannot tell what Go reads. */
  readonly kind: 'syntax' | 'limit';
  readonly message: string;
  readonly at: Span;
}

export interface YamlDocument {
  /** Its first line of content. */
  readonly at: Span;
  /** When set, `shape` is `empty` and there are no nodes. The other documents are still read. */
  readonly problem?: Problem;
  /** `empty` covers comments only and null. */
  readonly shape: 'empty' | 'map' | 'list' | 'scalar';
  readonly id: ObjectId;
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
  readonly file: FileText;
  readonly documents: readonly YamlDocument[];
}

/** Why objects are missing from a broken file: a limit of ours, or else a fault of the file. */
export const whyUnparsed = (problem: Problem | undefined): Gap['why'] =>
  problem?.kind === 'limit' ? { reason: 'limit', message: problem.message } : 'fault';

/** The fault of a file that certainly does not parse, if this is one. `help` is what the tool that reads it would say. */
export const syntaxFaults = (problem: Problem | undefined, help: string): Fault[] =>
  problem?.kind === 'syntax'
    ? [{ kind: 'syntax', at: problem.at, message: `not valid YAML: ${problem.message}`, help }]
    : [];

/** A document that does not parse counts, since a reader stops at it too. */
export const hasContent = ({ shape, problem }: YamlDocument): boolean => problem !== undefined || shape !== 'empty';
