// The load graph: kustomizations, and where each of their entries leads.
import type { Tree, TreeFile } from '../tree/tree.ts';
import type { Doubt } from '../unverified.ts';
import type { YamlFile } from '../yaml/document.ts';
import type { Node, Text } from '../yaml/node.ts';
import type { KustomizationFile } from './file.ts';
import type { Misreading } from './remote-spelling.ts';
import type { GitBase } from './remote-url.ts';

/** What kustomize expects an entry to hold. */
export type Role = 'resource' | 'component' | 'plugin' | 'patch' | 'data';

export interface Reference {
  /** The field that holds it, for messages. */
  readonly field: string;
  readonly role: Role;
  readonly node: Text;
  /** The path itself, which in `key=path` is a part of the value. */
  readonly path: string;
  readonly mayBeInline?: boolean;
}

export type Absence =
  'absent' | 'outside' | 'absolute' | 'loop' | 'is-file' | 'is-directory' | 'no-kustomization' | 'contains-root';

export type Target =
  | { readonly kind: 'file'; readonly file: TreeFile; readonly isOutsideRoot: boolean }
  | { readonly kind: 'inline'; readonly yaml: YamlFile }
  | { readonly kind: 'directory'; readonly kustomization: Kustomization }
  | { readonly kind: 'missing'; readonly why: Absence; readonly tree: Tree; readonly path: string }
  | { readonly kind: 'misread'; readonly misreading: Misreading }
  | { readonly kind: 'ref-missing'; readonly refs: readonly string[] }
  | { readonly kind: 'unverified'; readonly doubt: Doubt };

export interface Entry extends Reference {
  readonly target: Target;
  /** Set when kustomize clones it. */
  readonly remote?: GitBase;
}

/** An object listed under generators, transformers or validators. */
export interface PluginConfig {
  readonly entry: Entry;
  readonly object: Node;
}

/** An entry of `helmCharts`, or the same as a builtin generator. */
export interface InflatedChart {
  readonly node: Node;
  /** The key or entry that needs --enable-helm. */
  readonly at: Node;
  readonly chartHome?: Text;
  /** Where kustomize looks for it before it pulls it. */
  readonly path: string;
  readonly isLocal: boolean;
}

export interface Kustomization {
  readonly tree: Tree;
  readonly directory: string;
  /** Two are a fault, and only the first is read. */
  readonly paths: readonly string[];
  /** Undefined if it cannot be read; `doubt` then says why. */
  readonly file: KustomizationFile | undefined;
  readonly doubt: Doubt | undefined;
  readonly entries: readonly Entry[];
  readonly plugins: readonly PluginConfig[];
  readonly charts: readonly InflatedChart[];
}

export const basesOf = ({ entries }: Kustomization): { entry: Entry; base: Kustomization }[] =>
  entries.flatMap((entry) => (entry.target.kind === 'directory' ? [{ entry, base: entry.target.kustomization }] : []));
