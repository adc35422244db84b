// The objects of one app on one side, under keys that stay the same when only a generated part of a name moves.

import type { App, Source } from '../argocd/application.ts';
import { formOf } from '../argocd/install/stubs.ts';
import { rendersNothing } from '../argocd/source/spec.ts';
import { destinationNamespaceOf, namespaceOnCluster } from '../argocd/sync/destination.ts';
import { roleOf } from '../argocd/sync/hooks.ts';
import { unique } from '../common/collections.ts';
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
  /** Without a suffix that follows its content. */
  readonly stem: string;
}

export interface Deployed {
  readonly objects: ReadonlyMap<string, DeployedObject>;
  /** The stem of each name that has a suffix. */
  readonly stems: ReadonlyMap<string, string>;
}

/** A registry chart that is only read from its values has stand-ins for objects. */
export const outputsOf = (app: App, model: Model): (RenderOutput | undefined)[] =>
  app.sources.map((source) => (source.revision.kind === 'registry' ? undefined : knownOutputOf(source, model)));

/** Whether every object is known, apart from those of sources that the change leaves alone. */
export const isWhole = (app: App, model: Model): boolean =>
  app.sources.length > 0 &&
  app.sources.every(
    (source) => model.isUnchanged(source) || (isFullyRendered(source, model) && !hasFault(source, model)),
  );

const hasFault = (source: Source, model: Model): boolean =>
  model
    .outputOf(source)
    ?.faults.some(({ kind, isUncertain, since, until }) => kind !== 'ignored' && !isUncertain && !since && !until) ??
  false;

/** What keeps objects out of sight, in words that are equal on both sides if it is the same thing. Undefined: anything may be missing. */
export function blindnessOf(app: App, model: Model): string[] | undefined {
  const outputs = outputsOf(app, model);
  const reasons = app.sources.flatMap((source, index) => {
    if (rendersNothing(source) || model.isUnchanged(source)) return [];
    const output = outputs[index];
    if (!output)
      return source.revision.kind === 'found' && source.folder?.kind !== 'found' ? ['fault'] : [`source ${index}`];
    return hasFault(source, model) ? ['fault'] : output.gaps.map(({ why }) => (why === 'fault' ? why : why.message));
  });
  return reasons.includes('fault') || app.sources.length === 0 ? undefined : unique(reasons);
}

/** Kustomize adds a hash to a generated name, and a chart may add a random word. */
function stemOf({ id, previousIds, body }: KubeObject): string {
  const unhashed = previousIds?.at(-1)?.name;
  if (unhashed && id.name.startsWith(unhashed) && /^-[2456789bcdfghkmt]{10}$/.test(id.name.slice(unhashed.length)))
    return unhashed;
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
