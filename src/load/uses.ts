// Which apps load each kustomization, and through which line of this repository.

import type { Source } from '../argocd/application.ts';
import { groupBy, unique } from '../common/collections.ts';
import type { Span } from '../common/file.ts';
import { cached, lazy } from '../common/memo.ts';
import { basesOf, type Entry, isAppOverlay, type Kustomization } from '../kustomize/kustomization.ts';
import type { Tree } from '../tree/tree.ts';
import type { Inventory } from './inventory.ts';
import { pinnedKustomizations } from './pinned.ts';

/** A kustomization, as it is reached in one way. It has one route, unless it is in another tree or is also reached as a remote base. */
interface Route {
  readonly kustomization: Kustomization;
  /** For one in another tree: the entry here that leads to it. Without it, each source's own path does. */
  readonly referencedFrom: Span | undefined;
  /** It is a remote base or lies below one, where no flag lifts the load restriction. */
  readonly isCloned: boolean;
}

export interface KustomizationUse extends Route {
  /** The sources whose builds include it. */
  readonly sources: () => readonly Source[];
  /** `other-revision`: apps load this folder, but only at a revision that the checkout does not stand for. */
  readonly state: 'loaded' | 'other-revision' | 'unloaded';
}

/** Whether a fault in it stands even if none of its sources does. */
export function standsWithoutApps({ kustomization, referencedFrom }: KustomizationUse): boolean {
  const hasLineHere = referencedFrom !== undefined || kustomization.tree.origin.kind === 'checkout';
  return !isAppOverlay(kustomization) && hasLineHere;
}

/** A use for every kustomization of the checkout, and for each that an app or one of those leads to. */
export function usesOf(
  inventory: Inventory,
  sources: readonly Source[],
  isSelf: (url: string) => boolean,
): KustomizationUse[] {
  const routes = new Routes(inventory.tree);
  // Kept in groups, since thousands of sources may share one base and most uses are never asked for theirs.
  const sourceGroups = new Map<Route, (readonly Source[])[]>();
  for (const key of ['kustomization', 'appOverlay'] as const) {
    for (const [root, group] of groupBy(sources, ({ contents }) => contents[key])) {
      if (!root) continue;
      for (const route of routes.from([root])) cached(sourceGroups, route, () => []).push(group);
    }
  }
  const loaded = new Set(routes.kustomizations());

  // This adds the routes of the kustomizations that no app loads.
  routes.from(inventory.kustomizations);
  const pinned = pinnedKustomizations(inventory, { sources, loaded, all: routes.kustomizations(), isSelf });
  const atOtherRevision = routes.from(pinned);

  const stateOf = (route: Route): KustomizationUse['state'] => {
    if (sourceGroups.has(route)) return 'loaded';
    return atOtherRevision.has(route) ? 'other-revision' : 'unloaded';
  };
  return routes.all().map((route) => ({
    kustomization: route.kustomization,
    referencedFrom: route.referencedFrom,
    isCloned: route.isCloned,
    sources: lazy(() => unique(sourceGroups.get(route)?.flat() ?? [])),
    state: stateOf(route),
  }));
}

/** The routes that have been walked so far, one object for each. */
class Routes {
  private readonly known = new Map<Kustomization, Map<Span | boolean, Route>>();

  constructor(private readonly checkout: Tree) {}

  /** The routes to these kustomizations, and to their bases at every depth. */
  from(roots: readonly Kustomization[]): Set<Route> {
    const reached = new Set<Route>();
    for (const root of roots) {
      const pending = [this.routeTo(root, undefined, false)];
      for (let route = pending.pop(); route; route = pending.pop()) {
        if (reached.has(route)) continue;
        reached.add(route);
        for (const { entry, base } of basesOf(route.kustomization)) pending.push(this.step(route, entry, base));
      }
    }
    return reached;
  }

  kustomizations(): Kustomization[] {
    return [...this.known.keys()];
  }

  all(): Route[] {
    return [...this.known.values()].flatMap((routes) => [...routes.values()]);
  }

  private step(parent: Route, entry: Entry, base: Kustomization): Route {
    const isCloned = parent.isCloned || entry.remote !== undefined;
    if (base.tree === this.checkout) return this.routeTo(base, undefined, isCloned);
    const isEntryHere = entry.node.file.origin.kind === 'checkout';
    return this.routeTo(base, isEntryHere ? entry.node : parent.referencedFrom, isCloned);
  }

  private routeTo(kustomization: Kustomization, referencedFrom: Span | undefined, isCloned: boolean): Route {
    const routes = cached(this.known, kustomization, () => new Map());
    return cached(routes, referencedFrom ?? isCloned, () => ({ kustomization, referencedFrom, isCloned }));
  }
}
