// The load graph: kustomizations, and where each of their entries leads.

import { groupBy } from '../common/collections.ts';
import type { TreeFile } from '../common/file.ts';
import { memoize } from '../common/memo.ts';
import type { UnverifiedReason } from '../common/unverified.ts';
import type { ChartRequest, Pulled } from '../tree/registry/pull.ts';
import type { Tree } from '../tree/tree.ts';
import type { YamlFile } from '../yaml/document.ts';
import type { Node, Text } from '../yaml/node.ts';
import { readYaml } from '../yaml/read.ts';
import type { KustomizationFile } from './file.ts';
import type { Misreading } from './remote-slips.ts';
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
  /** A file's URL answers 404. */
  | { readonly kind: 'url-missing' }
  | { readonly kind: 'ref-missing'; readonly refs: readonly string[] }
  | { readonly kind: 'unverified'; readonly why: UnverifiedReason };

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

/** An entry of `helmCharts`, or the same as a builtin generator. A legacy entry has its fields renamed to match. */
export interface InflatedChart {
  readonly node: Node;
  /** The key or entry that needs --enable-helm. */
  readonly at: Node;
  readonly chartHome?: Text;
  /** The folder that `chartHome` stands for. */
  readonly home: string;
  /** Where kustomize looks for it before it pulls it. */
  readonly path: string;
  readonly isLocal: boolean;
  /** Set when kustomize pulls it. */
  readonly remote?: { readonly request?: ChartRequest; readonly pulled: Pulled };
}

export interface Kustomization {
  readonly tree: Tree;
  readonly directory: string;
  /** Two are a fault, and only the first is read. */
  readonly paths: readonly string[];
  /** Undefined if it cannot be read; `unreadable` then says why. */
  readonly file: KustomizationFile | undefined;
  readonly unreadable: UnverifiedReason | undefined;
  readonly entries: readonly Entry[];
  readonly plugins: readonly PluginConfig[];
  /** The entries under generators, transformers and validators whose configs could not all be read. */
  readonly unknownPlugins: readonly Entry[];
  readonly charts: readonly InflatedChart[];
  /** An Application's settings are written into its file. */
  readonly hasAppSettings?: boolean;
}

/** Whether it is an Application's own `kustomize` settings, which have no file, and not a folder's kustomization. */
export const isAppOverlay = ({ paths }: Kustomization): boolean => paths.length === 0;

export function yamlOf(entry: Entry | undefined): YamlFile | undefined {
  const target = entry?.target;
  if (target?.kind === 'file') return readYaml(target.file);
  return target?.kind === 'inline' ? target.yaml : undefined;
}

export function basesOf({ entries }: Kustomization): { entry: Entry; base: Kustomization }[] {
  const bases = [];
  for (const entry of entries)
    if (entry.target.kind === 'directory') bases.push({ entry, base: entry.target.kustomization });
  return bases;
}

/** Itself, and all that it loads at any depth. */
export const withAllBases = memoize((root: Kustomization): Kustomization[] => {
  const reached = new Set([root]);
  for (const one of reached) for (const { base } of basesOf(one)) reached.add(base);
  return [...reached];
});

/** The configs of one field in the order in which they run, inline ones first. One that is not known has no object. */
export function pluginsIn(
  { entries, plugins, unknownPlugins }: Kustomization,
  field: 'generators' | 'transformers' | 'validators',
): { entry: Entry; object?: Node }[] {
  const listed = entries.filter((entry) => entry.field === field);
  if (listed.length === 0) return [];
  const isInline = ({ target }: Entry): boolean => target.kind === 'inline';
  const configs = groupBy(plugins, ({ entry }) => entry);
  const unknown = new Set(unknownPlugins);
  return [...listed.filter(isInline), ...listed.filter((entry) => !isInline(entry))].flatMap((entry) =>
    unknown.has(entry) ? [{ entry }] : (configs.get(entry) ?? []),
  );
}
