// The annotations and labels that kustomize itself writes: `buildMetadata`, and its own notes.

import { posix } from 'node:path';
import { baseName } from '../../tree/paths.ts';
import { compose, newMapping, setIn, withField } from '../../yaml/edit.ts';
import { get, getFields, getTexts, type Node, type Text } from '../../yaml/node.ts';
import { type BuildOrigin, type Step, unknownValue, unmodelled, update } from '../accumulator.ts';
import type { Entry, Kustomization } from '../kustomization.ts';
import { type Resource, withContent } from '../resource.ts';
import { asStrings, builtText } from '../scalars.ts';

const ORIGIN = 'config.kubernetes.io/origin';
const TRANSFORMATIONS = 'alpha.config.kubernetes.io/transformations';

const optionOf = ({ file }: Kustomization, name: string): Text | undefined =>
  getTexts(file?.node, 'buildMetadata').find(({ value }) => value === name);

/** Any option makes kustomize track origins, even if it does not print them. */
export function originOf({ file }: Kustomization): BuildOrigin | undefined {
  const [at] = getTexts(file?.node, 'buildMetadata');
  return at && { at, path: '' };
}

export function originBelow(origin: BuildOrigin | undefined, { path, remote }: Entry): BuildOrigin | undefined {
  return (
    origin && { at: origin.at, path: remote || origin.path === undefined ? undefined : posix.join(origin.path, path) }
  );
}

function withMetadata(resource: Resource, field: string, key: string, value: Node): Resource {
  const content = resource.content();
  return content ? withContent(resource, setIn(content, ['metadata', field, key], value)) : resource;
}

/** `text` is undefined where it is not computed. A path that YAML would quote or fold is not. */
function withOrigin({ into }: Step, { at }: BuildOrigin, resource: Resource, text: string | undefined): Resource {
  const isPlain = text !== undefined && /^(?: *\w+:(?: [\w./][\w./@+=-]*)?\n)+$/.test(text);
  const value = isPlain
    ? builtText(at, text)
    : unknownValue(into, at, unmodelled('this origin annotation is not computed'));
  return withMetadata(resource, 'annotations', ORIGIN, value);
}

export function withFileOrigin(step: Step, entry: Entry, resources: readonly Resource[]): readonly Resource[] {
  const origin = originBelow(step.origin, entry);
  if (!origin) return resources;
  return resources.map((resource) => withOrigin(step, origin, resource, origin.path && `path: ${origin.path}\n`));
}

export function withPluginOrigin(step: Step, resource: Resource, kind: string, config: Node): Resource {
  const { origin, kustomization } = step;
  if (!origin) return resource;
  const isInKustomization = origin.path !== undefined && !get(config, 'metadata', 'name');
  const file = posix.join(origin.path ?? '', baseName(kustomization.paths[0] ?? ''));
  const text = `configuredIn: ${file}\nconfiguredBy:\n  apiVersion: builtin\n  kind: ${kind}\n`;
  return withOrigin(step, origin, resource, isInKustomization ? text : undefined);
}

/** AddTransformerAnnotation: an object that has lost its origin gets that of the transformer which has just run. */
export function afterTransformer(step: Step, kind: string, config: Node): void {
  if (!step.origin) return;
  update(step.into, (resource) => {
    const content = resource.content();
    if (!get(content, 'metadata', 'annotations', ORIGIN)) return withPluginOrigin(step, resource, kind, config);
    const written = content && withStringPairs(content, 'annotations');
    return written && written !== content ? withContent(resource, written) : resource;
  });
}

/** The two options whose values depend on the binary or on every step. */
export function applyBuildMetadata({ into, kustomization }: Step): void {
  const unknowns = [
    ['managedByLabel', 'labels', 'app.kubernetes.io/managed-by'],
    ['transformerAnnotations', 'annotations', TRANSFORMATIONS],
  ] as const;
  for (const [option, field, key] of unknowns) {
    const at = optionOf(kustomization, option);
    const value = at && unknownValue(into, at, unmodelled(`the value of ${key} is not computed`));
    if (value) update(into, (resource) => withMetadata(resource, field, key, value));
  }
}

export function withAnnotations(body: Node): Node {
  return get(body, 'metadata', 'annotations') ? body : setIn(body, ['metadata', 'annotations'], compose(body, {}));
}

/** Kustomize keeps its notes on an object in the annotations, so an edit can count on those being there. */
export function withOwnAnnotations({ origin }: Step, { previousIds, notes }: Resource, body: Node): Node {
  return origin || previousIds.length > 0 || notes.madeBy ? withAnnotations(body) : body;
}

/** RNode.SetLabels and SetAnnotations: every value becomes a string, and an empty field goes. */
export function withStringPairs(body: Node, field: 'labels' | 'annotations', dropped?: (key: string) => boolean): Node {
  const metadata = get(body, 'metadata');
  const pairs = getFields(metadata).get(field);
  if (body.kind !== 'map' || metadata?.kind !== 'map' || !pairs || pairs.kind === 'unknown') return body;
  const kept = [...getFields(pairs)].filter(([key]) => !dropped?.(key));
  const isWhole = kept.length === getFields(pairs).size;
  const strings = kept.length > 0 ? asStrings(isWhole ? pairs : newMapping(pairs, new Map(kept))) : undefined;
  return strings === pairs ? body : withField(body, 'metadata', withField(metadata, field, strings));
}

const INTERNAL =
  /^(internal\.)?config\.kubernetes\.io\/(path|index)$|^config\.k8s\.io\/id$|^internal\.config\.kubernetes\.io\/(id|seqindent|annotations-migration-resource-id|previous(Kinds|Names|Namespaces)|prefixes|suffixes|allow(Name|Kind)Change|refBy|generatorBehavior|needsHashSuffix|helm-generated)$/;

/** Whether an annotation is removed before the objects are printed. */
export function unprintedAnnotationsOf(kustomization: Kustomization): (key: string) => boolean {
  const keepsOrigin = optionOf(kustomization, 'originAnnotations') !== undefined;
  const keepsTransformations = optionOf(kustomization, 'transformerAnnotations') !== undefined;
  return (key) =>
    INTERNAL.test(key) || (key === ORIGIN && !keepsOrigin) || (key === TRANSFORMATIONS && !keepsTransformations);
}
