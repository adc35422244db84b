// Keys that a pod reads from a ConfigMap or Secret which its app renders without them.

import type { App, Source } from '../../../argocd/application.ts';
import { destinationNamespaceOf } from '../../../argocd/sync/destination.ts';
import { whyValueUnverified } from '../../../argocd/sync/options.ts';
import { groupBy, isPresent } from '../../../common/collections.ts';
import { mayQuote } from '../../../common/file.ts';
import { cached } from '../../../common/memo.ts';
import { didYouMean, nearest } from '../../../common/suggest.ts';
import type { UnverifiedReason } from '../../../common/unverified.ts';
import { listOf } from '../../../common/words.ts';
import type { KubeObject } from '../../../kube/object.ts';
import { podReferencesOf } from '../../../kube/pod-references.ts';
import type { Model } from '../../../load/model.ts';
import { get, getFields, getItems, getString, type Text } from '../../../yaml/node.ts';
import { hasPlaceholder } from '../../../yaml/placeholder.ts';
import type { Diagnostic } from '../../diagnostic.ts';
import { type AppliedOutput, appliedBy } from '../../shared/applied.ts';
import { isEditable, kindLineOf, nameOfObject, placesOf } from '../../shared/places.ts';
import { unloadedBuilds } from '../../shared/validated.ts';
import { namesInCustomResources } from './producers.ts';

interface RenderedObject extends KubeObject {
  readonly whyUnverified?: UnverifiedReason | undefined;
}

interface Rendered {
  readonly objects: readonly RenderedObject[];
}

/** Controllers add keys to an object that asks for it with such a label or annotation. */
const ASKS_FOR_KEYS = /generat|inject|replicat|reflect|kubernetes\.io\/service-account/i;

/** Undefined if it may have other keys in the cluster. An empty object is there to be filled in. */
function keysOf({ body, isPartial, isUnsure, whyUnverified }: RenderedObject): string[] | undefined {
  const maps = ['data', 'stringData', 'binaryData'].map((field) => get(body(), field)).filter(isPresent);
  const keys = maps.flatMap((map) => [...getFields(map).keys()]);
  const marks = ['labels', 'annotations'].flatMap((field) => [...getFields(body(), 'metadata', field).keys()]);
  const isKnown =
    !isPartial && !isUnsure && !whyUnverified && maps.every(({ kind }) => kind === 'map') && !keys.some(hasPlaceholder);
  return isKnown && keys.length > 0 && !marks.some((mark) => ASKS_FOR_KEYS.test(mark)) ? keys : undefined;
}

interface AbsentKey {
  /** Of the source that renders the pod, among those of its app. */
  readonly index: number;
  readonly pod: RenderedObject;
  readonly key: Text;
  readonly target: RenderedObject;
  readonly keys: readonly string[];
}

/** Whatever the namespaces, which depend on the app. */
function* candidatesIn(outputs: readonly (Rendered | undefined)[]): Generator<AbsentKey> {
  const rendered = outputs.filter(isPresent);
  const holders = rendered.flatMap(({ objects }) => objects.filter(({ id }) => id.apiVersion === 'v1'));
  const byName = groupBy(holders, ({ id }) => `${id.kind}/${id.name}`);
  for (const [index, output] of outputs.entries()) {
    for (const pod of output?.objects ?? []) {
      for (const { kind, name, keys: wanted } of podReferencesOf(pod)) {
        if (wanted.length === 0 || pod.whyUnverified) continue;
        for (const target of byName.get(`${kind}/${name.value}`) ?? []) {
          const keys = keysOf(target);
          const absent = wanted.filter((key) => keys && !keys.includes(key.value) && !whyValueUnverified(key));
          if (!keys || absent.length === 0) continue;
          if (rendered.some((one) => namesInCustomResources(one).has(name.value))) continue;
          for (const key of absent) yield { index, pod, key, target, keys };
        }
      }
    }
  }
}

function isMissingIn(app: App, { pod, target }: AbsentKey): boolean {
  const namespaceOf = ({ id }: RenderedObject): string | undefined => id.namespace || destinationNamespaceOf(app);
  // An app ignores the differences of an object that something else writes to.
  const isWrittenElsewhere = getItems(app.spec, 'ignoreDifferences').some(
    (entry) => getString(entry, 'kind') === target.id.kind && ['', target.id.name].includes(getString(entry, 'name')),
  );
  return namespaceOf(pod) === namespaceOf(target) && !isWrittenElsewhere;
}

function describe({ key, target, keys }: AbsentKey): Omit<Diagnostic, 'at'> {
  const named = mayQuote(key.file.origin) ? `the key "${key.value}"` : 'a key';
  const known = mayQuote(target.at.file.origin)
    ? didYouMean(nearest(key.value, keys)) || `It has ${listOf(keys)}. `
    : '';
  return {
    fingerprint: `key ${key.value}`,
    message: `a pod needs ${named}, which ${nameOfObject(target)} does not have`,
    help: `${known}Add the key, or mark the reference optional. The sync would pass, and the pod would not start.`,
    related: [{ at: kindLineOf(target), message: `the ${target.id.kind}` }],
  };
}

export function* absentKeys(model: Model): Generator<Diagnostic> {
  const numbers = new Map<AppliedOutput | undefined, number>();
  const outputsOf = ({ sources }: App): (AppliedOutput | undefined)[] => sources.map((one) => appliedBy(one, model));
  const alike = groupBy(model.apps, (app) =>
    outputsOf(app)
      .map((output) => cached(numbers, output, () => numbers.size))
      .join(),
  );
  for (const apps of alike.values()) {
    for (const candidate of candidatesIn(outputsOf(apps[0] as App))) {
      const { index, key } = candidate;
      const sources = apps.filter((app) => isMissingIn(app, candidate)).map((app) => app.sources[index] as Source);
      for (const place of sources.length > 0 ? placesOf(key, sources) : []) yield { ...place, ...describe(candidate) };
    }
  }
  for (const { kustomization, output } of unloadedBuilds(model)) {
    for (const candidate of candidatesIn([output])) {
      const { key, pod, target } = candidate;
      if (pod.id.namespace === target.id.namespace && !pod.isUnsure && isEditable(key))
        yield { at: key, kustomization, ...describe(candidate) };
    }
  }
}
