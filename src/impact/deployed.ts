// The objects of one app on one side, under keys that stay the same when only a generated part of a name moves.

import type { App, Source } from '../argocd/application.ts';
import { formOf } from '../argocd/install/stubs.ts';
import { rendersNothing } from '../argocd/source/spec.ts';
import { destinationNamespaceOf, namespaceOnCluster } from '../argocd/sync/destination.ts';
import { roleOf } from '../argocd/sync/hooks.ts';
import { unique } from '../common/collections.ts';
import { isCertainFailure } from '../common/fault.ts';
import type { KubeObject } from '../kube/object.ts';
import { groupKindOf } from '../kube/scope.ts';
import { scopeOf } from '../load/destinations.ts';
import { isFullyRendered, knownOutputOf } from '../load/known-output.ts';
import type { Model } from '../load/model.ts';
import type { RenderOutput } from '../render/output.ts';
import { get } from '../yaml/node.ts';

export interface DeployedObject {
  readonly object: KubeObject;
  readonly source: Source;
  /** On the cluster. Empty if it has none, or that is not known. */
  readonly namespace: string;
  /** Its name without a content hash or a random suffix. */
  readonly stem: string;
}

export interface Deployed {
  readonly objects: ReadonlyMap<string, DeployedObject>;
  /** The stem of each name that has a suffix. */
  readonly stems: ReadonlyMap<string, string>;
}

/** One for each source. A registry chart that was not downloaded has only stubs for objects, so it counts as having none. */
export const outputsOf = (app: App, model: Model): (RenderOutput | undefined)[] =>
  app.sources.map((source) => (source.revision.kind === 'registry' ? undefined : knownOutputOf(source, model)));

/** Whether every object is known, apart from those of sources that the change leaves alone. */
export const hasKnownObjects = (app: App, model: Model): boolean =>
  app.sources.length > 0 &&
  app.sources.every(
    (source) => model.isUnchanged(source) || (isFullyRendered(source, model) && !hasFault(source, model)),
  );

const hasFault = (source: Source, model: Model): boolean =>
  model.outputOf(source)?.faults.some(isCertainFailure) ?? false;

/**
 * Why some of the app's objects are not known, as texts that are equal on both sides for the same gap.
 * Undefined if something is broken, so that any object may be missing.
 */
export function gapsOf(app: App, model: Model): string[] | undefined {
  const outputs = outputsOf(app, model);
  const gaps = app.sources.flatMap((source, index) => {
    if (rendersNothing(source) || model.isUnchanged(source)) return [];
    const output = outputs[index];
    if (!output) {
      const lacksFolder = source.revision.kind === 'found' && source.folder?.kind !== 'found';
      return lacksFolder ? ['fault'] : [`source ${index}`];
    }
    if (hasFault(source, model)) return ['fault'];
    return output.gaps.map(({ why }) => (why === 'fault' ? why : why.message));
  });
  return gaps.includes('fault') || app.sources.length === 0 ? undefined : unique(gaps);
}

const KUSTOMIZE_HASH = /^-[2456789bcdfghkmt]{10}$/;

/** Kustomize adds a hash to a generated name, and a chart may add a random word. */
function stemOf({ id, previousIds, body }: KubeObject): string {
  const unhashed = previousIds?.at(-1)?.name;
  if (unhashed && id.name.startsWith(unhashed) && KUSTOMIZE_HASH.test(id.name.slice(unhashed.length))) return unhashed;
  const name = get(body(), 'metadata', 'name') ?? get(body(), 'metadata', 'generateName');
  const isRandom = name?.kind === 'scalar' && name.secondText !== undefined;
  if (isRandom) return id.name.replace(/[^-.]*$/, '*');
  return id.name || (name?.kind === 'scalar' ? name.text : '');
}

export function deployedBy(app: App | undefined, model: Model): Deployed {
  const objects = new Map<string, DeployedObject>();
  const stems = new Map<string, string>();
  if (!app) return { objects, stems };
  const destination = destinationNamespaceOf(app);
  for (const [index, output] of outputsOf(app, model).entries()) {
    const source = app.sources[index] as Source;
    for (const object of output?.objects ?? []) {
      const { id, body } = object;
      if (roleOf(body()) === 'skipped' || formOf(body())) continue;
      const namespace = namespaceOnCluster(body(), scopeOf(id, model), destination) ?? '';
      const stem = stemOf(object);
      if (stem !== id.name) stems.set(id.name, stem);
      // Of two with one key, Argo CD keeps the later.
      objects.set(`${groupKindOf(id)}/${namespace}/${stem}`, { object, source, namespace, stem });
    }
  }
  return { objects, stems };
}
