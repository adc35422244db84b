// The objects that each app hands to the API server, and how. Sources that agree on all of that are looked at once.

import type { App, Source } from '../../argocd/application.ts';
import { excludesKind, filtersByCluster, filtersOf } from '../../argocd/install/exclusions.ts';
import type { Install } from '../../argocd/install/install.ts';
import { isTakenByPlugin } from '../../argocd/install/plugin-use.ts';
import { annotationOf, HOOK } from '../../argocd/sync/annotations.ts';
import { destinationNamespaceOf } from '../../argocd/sync/destination.ts';
import { roleOf, type SyncRole } from '../../argocd/sync/hooks.ts';
import {
  type ApplyMode,
  applyModes,
  type SyncOptions,
  syncOptionsOfApp,
  syncOptionsOfObject,
  whyValueUnverified,
} from '../../argocd/sync/options.ts';
import type { Version } from '../../argocd/version.ts';
import { groupBy, isPresent } from '../../common/collections.ts';
import { cached, memoize } from '../../common/memo.ts';
import type { UnverifiedReason } from '../../common/unverified.ts';
import type { KubeObject } from '../../kube/object.ts';
import { groupKindOf } from '../../kube/scope.ts';
import { clusterOf, resourceKeyOf } from '../../load/destinations.ts';
import { knownOutputOf } from '../../load/known-output.ts';
import type { Model } from '../../load/model.ts';
import { GUESSED } from '../../render/helm-output.ts';
import type { RenderOutput } from '../../render/output.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { versionsFor } from './projects.ts';
import { isRawOverTool } from './sources.ts';

export interface AppliedObject extends KubeObject {
  readonly role: Extract<SyncRole, 'resource' | 'hook'>;
  /** Those of its own annotation. */
  readonly syncOptions: SyncOptions;
  /** Every way in which it may be applied. There are several where the release or the options are not known. */
  readonly modes: readonly ApplyMode[];
  /** Set if it may not be applied as it stands here. Pass it to `unverifiedIf` with any diagnostic. */
  readonly whyUnverified: UnverifiedReason | undefined;
}

export interface AppliedOutput {
  readonly output: RenderOutput;
  /** Never empty. Their apps may differ in cluster, namespace and project. */
  readonly sources: readonly Source[];
  readonly installs: readonly Install[];
  readonly versions: readonly Version[];
  /** Those of the apps. */
  readonly syncOptions: SyncOptions;
  /** What a sync applies: not what is skipped, excluded, kept for the app's deletion, or replaced by a later object. */
  readonly objects: readonly AppliedObject[];
  /** Set if the chart's values are a guess, or a plugin may render the sources in another way. Each object has it too. */
  readonly whyUnverified: UnverifiedReason | undefined;
}

/** A source that was not rendered, as one that a change does not reach, is in none of them. */
export const appliedOutputs = memoize((model: Model): readonly AppliedOutput[] => {
  const numbers = new Map<object | undefined, number>();
  const numberOf = (shared: object | undefined): number => cached(numbers, shared, () => numbers.size);
  const keyOf = (source: Source): string => {
    const { app } = source;
    const outputs = outputsFrom(source, model);
    const { values, unknown } = syncOptionsOfApp(app);
    const mayRepeat = outputs.length > 1 || (outputs[0] !== undefined && hasLookalikes(outputs[0]));
    return JSON.stringify([
      [...outputs, model.installsOf(app)].map(numberOf),
      values.toSorted(),
      unknown?.message,
      whySourceUnverified(source, model)?.message,
      mayRepeat && destinationNamespaceOf(app),
      serverToFilterBy(app, model),
    ]);
  };
  const rendered = model.sources.filter((source) => knownOutputOf(source, model) && !isRawOverTool(source));
  return [...groupBy(rendered, keyOf).values()].map((sources) => appliedOutputOf(sources, model));
});

const bySource = memoize(
  (model: Model): ReadonlyMap<Source, AppliedOutput> =>
    new Map(appliedOutputs(model).flatMap((applied) => applied.sources.map((source) => [source, applied] as const))),
);

export const appliedBy = (source: Source, model: Model): AppliedOutput | undefined => bySource(model).get(source);

/** The diagnostic, or an unverified one that says both the fault and why it is not certain. */
export function unverifiedIf(whyUnverified: UnverifiedReason | undefined, diagnostic: Diagnostic): Diagnostic {
  if (!whyUnverified) return diagnostic;
  return {
    ...diagnostic,
    unverified: { ...whyUnverified, message: `${diagnostic.message}, but ${whyUnverified.message}` },
  };
}

function appliedOutputOf(sources: readonly Source[], model: Model): AppliedOutput {
  const source = sources[0] as Source;
  const { app } = source;
  const outputs = outputsFrom(source, model);
  const output = outputs[0] as RenderOutput;
  const installs = model.installsOf(app);
  const versions = versionsFor(app, model);
  const ofApp = syncOptionsOfApp(app);
  const whyUnverified = whySourceUnverified(source, model);
  const server = serverToFilterBy(app, model);
  const replaced = replacedObjects(outputs, destinationNamespaceOf(app), model);

  const variesByCluster = output.gaps.some(({ why }) => why !== 'fault' && why.reason === 'cluster');

  const modesOf = memoize((ofObject: SyncOptions) => applyModes(ofApp, ofObject, versions));

  const objects: AppliedObject[] = [];
  for (const object of output.objects) {
    if (replaced.has(object) || installs.some((install) => excludesKind(install, object.id, server))) continue;
    const { id, at, body, isPartial, isUnsure, previousIds } = object;
    const role = roleOf(body());
    if (role !== 'resource' && role !== 'hook') continue;
    const syncOptions = syncOptionsOfObject(body());
    const modes = modesOf(syncOptions);
    const ownReason = whyUnverified ?? whyObjectUnverified(object, variesByCluster);
    objects.push({
      id,
      at,
      body,
      isPartial,
      isUnsure,
      previousIds,
      role,
      syncOptions,
      modes,
      whyUnverified: ownReason,
    });
  }
  return { output, sources, installs, versions, syncOptions: ofApp, objects, whyUnverified };
}

/** The source's output, then those of the later sources of its app, which may override it. */
function outputsFrom(source: Source, model: Model): RenderOutput[] {
  const { sources } = source.app;
  return sources
    .slice(sources.indexOf(source))
    .map((one) => knownOutputOf(one, model))
    .filter(isPresent);
}

/** Whether two of its objects have one kind and name, so that the destination's namespace may make them one. */
export const hasLookalikes = memoize((output: RenderOutput): boolean => {
  const objects = output.objects;
  return new Set(objects.map(({ id }) => `${groupKindOf(id)}/${id.name}`)).size < objects.length;
});

/** Of the objects with one key, Argo CD keeps the last (NormalizeTargetObjects). */
function replacedObjects(outputs: RenderOutput[], namespace: string | undefined, model: Model): Set<KubeObject> {
  const [own, ...later] = outputs;
  if (!own || (later.length === 0 && !hasLookalikes(own))) return new Set();
  // Objects with no namespace get the same one, even where it is not known.
  const keyOf = (object: KubeObject): string | undefined => resourceKeyOf(object, namespace ?? '', model);
  const seen = new Set(later.flatMap(({ objects }) => objects).map(keyOf));
  const replaced = new Set<KubeObject>();
  for (const object of own.objects.toReversed()) {
    const key = keyOf(object);
    if (key !== undefined && seen.has(key)) replaced.add(object);
    seen.add(key);
  }
  return replaced;
}

function serverToFilterBy(app: App, model: Model): string | undefined {
  const cluster = model.installsOf(app).some(filtersByCluster) ? clusterOf(app, model) : undefined;
  return cluster?.includes('://') ? cluster : undefined;
}

const guessedOutputs = memoize(
  ({ releases }: Model): ReadonlySet<RenderOutput> =>
    new Set(releases.filter(({ input }) => input.areValuesGuessed).map(({ output }) => output)),
);

const MAY_BE_TAKEN: UnverifiedReason = { reason: 'plugin', message: 'a plugin may render the source in another way' };

const MAY_BE_REMOVED: UnverifiedReason = {
  reason: 'transformer',
  message: 'a step that is not modelled may rename or remove the object',
};

const MAY_BE_EXCLUDED: UnverifiedReason = {
  reason: 'unreadable',
  message: 'resource.exclusions or resource.inclusions in argocd-cm cannot be read, and may leave the object out',
};

const ASKS_CLUSTER: UnverifiedReason = {
  reason: 'cluster',
  message: 'the template asks what the cluster offers, which helm.apiVersions can state',
};

function whyObjectUnverified(
  { at, body, isUnsure }: KubeObject,
  variesByCluster: boolean,
): UnverifiedReason | undefined {
  if (isUnsure) return MAY_BE_REMOVED;
  if (variesByCluster && at.file.text.includes('.Capabilities')) return ASKS_CLUSTER;
  return whyValueUnverified(annotationOf(body(), HOOK));
}

function whySourceUnverified(source: Source, model: Model): UnverifiedReason | undefined {
  const output = model.outputOf(source);
  if (output && guessedOutputs(model).has(output)) return GUESSED;
  const mayBeTaken = model.pluginUses(source).some(({ kind }) => kind !== 'native');
  if (mayBeTaken && !isTakenByPlugin(source, model)) return MAY_BE_TAKEN;
  return model.installsOf(source.app).some((install) => filtersOf(install).isUnreadable) ? MAY_BE_EXCLUDED : undefined;
}
