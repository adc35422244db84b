import type { App, Source } from '../../argocd/application.ts';
import { destinationNamespaceOf } from '../../argocd/sync/destination.ts';
import { findSyncOption, syncOptionsOfApp } from '../../argocd/sync/options.ts';
import { mayQuote, textOf } from '../../common/file.ts';
import { byText } from '../../common/memo.ts';
import { scopeOf } from '../../load/destinations.ts';
import { isFullyRendered } from '../../load/known-output.ts';
import type { Model } from '../../load/model.ts';
import { getRaw } from '../../yaml/edit.ts';
import { getText } from '../../yaml/node.ts';
import { textOfFile } from '../../yaml/read.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { defineRule } from '../rule.ts';
import { type AppliedOutput, appliedOutputs } from '../shared/applied.ts';
import { ownNamespacesOf, renderedNamespaces } from '../shared/namespaces.ts';
import { placesOf } from '../shared/places.ts';

/** The cluster comes with these. */
const BUILT_IN = /^(default|openshift|(kube|openshift)-.+)$/;

/** The namespaces that the base deploys to, and those that the head makes or that Argo CD's own objects are in. */
function existingNamespaces(model: Model, base: Model): Set<string | undefined> {
  const mayCreate = (app: App): boolean =>
    findSyncOption(app, 'CreateNamespace=true') !== undefined || syncOptionsOfApp(app).unknown !== undefined;
  return new Set([
    ...base.apps.map(destinationNamespaceOf),
    ...appliedOutputs(base).flatMap(({ objects }) => objects.map(({ id }) => id.namespace)),
    ...renderedNamespaces(base),
    ...renderedNamespaces(model),
    ...model.apps.filter(mayCreate).map(destinationNamespaceOf),
    ...model.installs.map(({ namespace }) => namespace),
    ...base.declarations.map(({ namespace }) => getRaw(namespace)),
  ]);
}

/**
 * Whether a source whose objects are not all known may make the namespace. A chart is taken to make only one that its
 * app or its values name. One in git that has a Namespace template is rendered whenever a destination is new.
 */
function mayMake(source: Source, namespace: string, isDestination: boolean, model: Model): boolean {
  const { chart, kustomization, yamlFiles = [] } = source.contents;
  const isUnchanged = model.isUnchanged(source);
  const isChart = source.chart !== undefined || chart !== undefined || (isUnchanged && kustomization !== undefined);
  if (!isChart || (chart && !(isUnchanged && isDestination))) return true;
  const texts = [textOf(source.node), ...yamlFiles.map((file) => textOfFile(file).text)];
  return destinationNamespaceOf(source.app) === namespace || texts.some((text) => text.includes(namespace));
}

const missing = (namespace: string | undefined, advice: string): Pick<Diagnostic, 'message' | 'help'> => ({
  message: `no app deployed to ${namespace ? `the namespace "${namespace}"` : 'a namespace that this uses'} before, and nothing here creates it`,
  help: `${advice} Unless it was made by hand, the sync would fail with: namespaces "${namespace ?? 'NAME'}" not found`,
});

function* checkOutput(
  applied: AppliedOutput,
  isMissing: (namespace: string) => boolean,
  model: Model,
): Generator<Diagnostic> {
  const own = ownNamespacesOf(applied, model);
  const usesDestination = applied.objects.some(({ id }) => !id.namespace && scopeOf(id, model) === 'namespaced');
  for (const source of applied.sources) {
    const at = getText(source.app.spec, 'destination', 'namespace');
    const namespace = destinationNamespaceOf(source.app);
    if (!at || !namespace || !(usesDestination || own.has(namespace)) || !isMissing(namespace)) continue;
    const advice = "Add CreateNamespace=true to the app's syncOptions, or add a Namespace object.";
    yield { at, sources: [source], ...missing(namespace, advice) };
  }
  for (const [namespace, { at }] of own) {
    if (!isMissing(namespace)) continue;
    const sources = applied.sources.filter(({ app }) => destinationNamespaceOf(app) !== namespace);
    const advice = "Add a Namespace object. CreateNamespace=true makes only the destination's namespace.";
    for (const place of sources.length > 0 ? placesOf(at, sources) : [])
      yield { ...place, fingerprint: namespace, ...missing(mayQuote(at.file.origin) ? namespace : undefined, advice) };
  }
}

export const resourceNamespaceMissing = defineRule({
  id: 'resource/namespace-missing',
  severity: 'warning',
  summary: 'A namespace that a change starts to use should be created by something.',
  details:
    'Namespaces are often made by hand, so one that any app on the base uses is taken to exist. The rule is silent where a source that was not rendered may create it.',
  needsChange: true,
  *check(model) {
    const { base } = model;
    if (!base) return;
    const existing = existingNamespaces(model, base);
    const destinations = new Set(model.apps.map(destinationNamespaceOf));
    const unrendered = [model, base].map((side) => ({
      side,
      sources: side.sources.filter((source) => !isFullyRendered(source, side)),
    }));
    const isMissing = byText((namespace) => {
      if (BUILT_IN.test(namespace) || existing.has(namespace)) return false;
      return !unrendered.some(({ side, sources }) =>
        sources.some((source) => mayMake(source, namespace, destinations.has(namespace), side)),
      );
    });
    for (const applied of appliedOutputs(model))
      if (!applied.whyUnverified) yield* checkOutput(applied, isMissing, model);
  },
});
