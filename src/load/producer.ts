import type { App, Source, Unverified } from '../argocd/application.ts';
import type { Expansion } from '../argocd/appset/expand.ts';
import type { Declaration, Manifest } from '../argocd/declaration.ts';
import type { Span } from '../common/file.ts';
import type { Tree } from '../tree/tree.ts';
import { walk } from '../yaml/edit.ts';
import { get } from '../yaml/node.ts';

/** A file, a build or a render, with the objects that come out of it. */
export interface Producer {
  readonly kind: 'file' | 'build' | 'chart';
  /** The file, kustomization or chart. One of them may be produced in several ways. */
  readonly subject: object;
  /** The components that an app adds to the kustomization. */
  readonly components: readonly object[];
  /** The tree whose apps are being collected. */
  readonly home: Tree;
  readonly depth: number;
  /** The line here that leads to it, when some of it may be written elsewhere. */
  readonly referencedFrom: Span | undefined;
  manifests: readonly Manifest[];
  readonly declarations: Declaration[];
  readonly sets: Expansion[];
  /** The trees that each set's git generators read. */
  readonly generatorTrees: Map<Declaration, Set<Tree>>;
  /** The sets that may fill in their templates from another repository's files. */
  readonly setsOfForeignFiles: Declaration[];
  apps: readonly App[];
  readonly children: Map<Source, readonly Producer[]>;
  readonly unverified: Unverified[];
  /** Templates that declare apps which could not be rendered. */
  unrendered: readonly Unverified[];
  failure?: string;
}

/** Whether a set may fill in its template from another repository's files. */
export function readsForeignFiles({ generatorTrees }: Producer, set: Declaration): boolean {
  const isForeign = [...(generatorTrees.get(set) ?? [])].some(({ origin }) => origin.kind === 'foreign');
  return isForeign && [...walk(get(set.spec, 'generators'))].some((node) => get(node, 'git', 'files'));
}

function closureOf(starts: readonly Producer[], into: Set<Producer>): void {
  const pending = [...starts];
  for (let next = pending.pop(); next; next = pending.pop()) {
    if (into.has(next)) continue;
    into.add(next);
    for (const children of next.children.values()) for (const child of children) pending.push(child);
  }
}

/**
 * The producers that count. A kustomization or chart that was tried by itself gives way to the same one as an app
 * loads it, with that app's patches or values.
 */
export function liveProducers(standalone: readonly Producer[], all: readonly Producer[]): Producer[] {
  const starts = new Set(standalone);
  const isLoadedIn = (producers: Iterable<Producer>): ((producer: Producer) => boolean) => {
    const loaded = [...producers].filter((producer) => !starts.has(producer));
    const subjects = new Set(loaded.flatMap(({ subject, components }) => [subject, ...components]));
    return ({ subject }) => subjects.has(subject);
  };
  const live = new Set<Producer>();
  const isLoaded = isLoadedIn(all);
  closureOf(
    standalone.filter((producer) => !isLoaded(producer)),
    live,
  );
  // What is left is loaded only by an app that it makes itself, or by one that has given way.
  for (const producer of standalone.filter(isLoaded)) {
    if (isLoadedIn(live)(producer)) continue;
    const itself = [...producer.children.values()].flat().filter(({ subject }) => subject === producer.subject);
    closureOf(itself.length > 0 ? itself : [producer], live);
  }
  return all.filter((producer) => live.has(producer));
}
