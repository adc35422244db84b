// Every object that an app applies, or that a kustomization with no app builds, with what the API server would make of it.

import type { Source } from '../../argocd/application.ts';
import { argoKindOf } from '../../argocd/declaration.ts';
import { formOf } from '../../argocd/install/stubs.ts';
import { roleOf } from '../../argocd/sync/hooks.ts';
import { groupBy } from '../../common/collections.ts';
import { isCertainFailure } from '../../common/fault.ts';
import { cached, memoize } from '../../common/memo.ts';
import { compileRegexp } from '../../golang/regexp.ts';
import { servedVersionsOf } from '../../kube/crd.ts';
import { groupOf, type KubeObject, versionOf } from '../../kube/object.ts';
import { minorOf } from '../../kube/removed.ts';
import { builtInSchema } from '../../kube/schema/built-in.ts';
import type { Violation } from '../../kube/schema/violation.ts';
import { validateBuiltIn, validateCustom, validateMetadata } from '../../kube/validate.ts';
import type { Model } from '../../load/model.ts';
import type { KustomizationUse } from '../../load/uses.ts';
import type { RenderOutput } from '../../render/output.ts';
import type { Node } from '../../yaml/node.ts';
import { type AppliedObject, type AppliedOutput, appliedOutputs } from './applied.ts';
import { definitionFor, definitionIn, definitionsIn } from './definitions.ts';

interface Outcome {
  readonly violations: readonly Violation[];
  /** What it was checked against: the table, a CRD's schema, or nothing but what holds for any metadata. */
  readonly schema: 'built-in' | Node | undefined;
}

interface Validated extends Outcome {
  /** The cluster's minor release of Kubernetes 1, if it is known. */
  readonly release: number | undefined;
  readonly crd: KubeObject | undefined;
}

export interface ValidatedInApp extends Validated {
  readonly object: AppliedObject;
  readonly applied: AppliedOutput;
  /** Those of `applied` whose clusters agree on the release and the CRD. */
  readonly sources: readonly Source[];
  readonly kustomization?: undefined;
}

export interface ValidatedInBuild extends Validated {
  readonly object: KubeObject;
  readonly applied?: undefined;
  readonly sources?: undefined;
  readonly kustomization: KustomizationUse;
}

export type ValidatedObject = ValidatedInApp | ValidatedInBuild;

export const validatedObjects = memoize((model: Model): readonly ValidatedObject[] => [
  ...appliedOutputs(model).flatMap((applied) => [...validateApplied(applied, model)]),
  ...validateUnloaded(model),
]);

function isValidated({ id, body, isPartial }: KubeObject): boolean {
  // These have rules of their own.
  if (argoKindOf(id) || groupOf(id) === 'kustomize.config.k8s.io' || id.kind === '' || id.apiVersion === '')
    return false;
  // A stub, or a patch of what was not loaded, is not what gets applied. Its source is said to be rendered in part.
  return !isPartial && !formOf(body());
}

/** A tool that fails has left out a step, such as a patch, so its objects are not what a repaired build would give. */
const hasFailed = ({ gaps, faults }: RenderOutput): boolean =>
  gaps.some(({ why }) => why === 'fault') || faults.some(isCertainFailure);

function* validateApplied(applied: AppliedOutput, model: Model): Generator<ValidatedInApp> {
  // The files of a directory stand alone.
  if (!applied.sources[0]?.contents.directory && hasFailed(applied.output)) return;
  const byRelease = groupBy(applied.sources, ({ app }) => minorOf(app.kubeVersion));
  for (const [release, ofRelease] of byRelease) {
    const byKind = new Map<string, ReadonlyMap<KubeObject | undefined, readonly Source[]>>();
    for (const object of applied.objects.filter(isValidated)) {
      const { id } = object;
      const byCrd = cached(byKind, `${id.apiVersion} ${id.kind}`, () => {
        const mayBeCustom = groupOf(id).includes('.') && !builtInSchema(id);
        return groupBy(ofRelease, ({ app }) => (mayBeCustom ? definitionFor(id, app, model) : undefined));
      });
      for (const [crd, sources] of byCrd) {
        const { violations, schema } = outcomeOf(object, release, crd);
        yield { object, applied, sources, release, crd, violations, schema };
      }
    }
  }
}

/** The outermost kustomizations that no app loads, and that build. */
export function* unloadedBuilds(model: Model): Generator<{ kustomization: KustomizationUse; output: RenderOutput }> {
  const unloaded = model.kustomizations.filter(({ state }) => state !== 'loaded');
  const uses = new Map(unloaded.map((use) => [use.kustomization, use]));
  for (const { input, output, depth, home } of model.producers) {
    const isOutermost = input.kind === 'build' && depth === 0 && home === model.checkout;
    const kustomization = isOutermost ? uses.get(input.kustomization) : undefined;
    if (kustomization && !kustomization.kustomization.file?.isComponent && !hasFailed(output))
      yield { kustomization, output };
  }
}

function* validateUnloaded(model: Model): Generator<ValidatedInBuild> {
  const release = minorOf(model.kubeVersion);
  for (const { kustomization, output } of unloadedBuilds(model)) {
    const definitions = definitionsIn(output.objects);
    for (const object of output.objects.filter(isValidated)) {
      if (object.isUnsure || roleOf(object.body()) === 'skipped') continue;
      const crd = definitionIn(definitions, object.id);
      const { violations, schema } = outcomeOf(object, release, crd);
      yield { object, kustomization, release, crd, violations, schema };
    }
  }
}

/** Overlays, apps and the two sides of a change share the objects that they do not edit. */
const outcomesOf = memoize((_body: Node) => new Map<Node | number | undefined, Outcome>());

function outcomeOf({ id, body }: KubeObject, release: number | undefined, crd: KubeObject | undefined): Outcome {
  const node = body();
  if (node?.kind !== 'map') return { violations: [], schema: undefined };
  const openApi = crd && servedVersionsOf(crd.body()).get(versionOf(id));
  return cached(outcomesOf(node), openApi ?? release, () => {
    if (openApi) return { violations: validateCustom(id, node, openApi, compileRegexp), schema: openApi };
    const violations = validateBuiltIn(id, node, release);
    return violations
      ? { violations, schema: 'built-in' }
      : { violations: validateMetadata(id, node), schema: undefined };
  });
}
