// Two public charts are understood from their values alone, for when they are not downloaded or helm cannot run.

import { chartInstall } from '../argocd/install/chart.ts';
import { isUnverified, type UnverifiedReason } from '../common/unverified.ts';
import type { Dependency } from '../helm/chart.ts';
import { Tpl } from '../helm/tpl.ts';
import { compose, mapChildren, newMapping, newText, newUnknown, setIn, toData, walk, withText } from '../yaml/edit.ts';
import { get, getFields, getItems, getString, isNull, isText, keyOf, type Mapping, type Node } from '../yaml/node.ts';
import { plainScalar } from '../yaml/plain.ts';

const ARGO_HELM =
  /^(https?:\/\/argoproj\.github\.io|(oci:\/\/)?ghcr\.io\/argoproj)\/argo-helm\/(argo-cd|argocd-apps)$/i;

/** Another repository's chart of the same name, such as Bitnami's, takes other values. */
export const isKnownChart = (repository: string, name: string): boolean =>
  ARGO_HELM.test(`${repository.trim().replace(/\/+$/, '')}/${name}`);

export const isKnownDependency = ({ node, name, remote }: Dependency): boolean =>
  isKnownChart(remote?.repository ?? getString(node, 'repository'), name);

export interface KnownChart {
  readonly name: string;
  readonly at: Node;
  readonly version: Node | undefined;
  /** Unknown where some of them cannot be read. */
  readonly values: Node | undefined;
  readonly namespace: Node | undefined;
}

const API_VERSION = 'argoproj.io/v1alpha1';

/** Stands for apps that could not be read, so that they count as a source that was not checked. */
const unknownApp = (at: Node, why: UnverifiedReason): Node =>
  compose(at, {
    apiVersion: API_VERSION,
    kind: 'Application',
    metadata: newUnknown(at, why),
    spec: newUnknown(at, why),
  });

export function knownChartObjects(chart: KnownChart): Node[] {
  const { name, values, namespace } = chart;
  const declared = (kind: string, ...path: string[]): Node[] => declaredIn(get(values, ...path), kind, namespace);
  const tpl = new Tpl();
  if (name === 'argocd-apps') {
    if (values?.kind === 'unknown') return [unknownApp(values, values.why)];
    return [
      ...declared('Application', 'applications'),
      ...declared('ApplicationSet', 'applicationsets'),
      ...declared('AppProject', 'projects'),
      ...getItems(values, 'itemTemplates').flatMap((entry) => itemObjects(entry, tpl)),
    ];
  }
  if (name !== 'argo-cd') return [];
  return [
    ...chartInstall(chart),
    ...getItems(values, 'extraObjects').flatMap((object) => extraObjects(object, tpl)),
    ...declared('Application', 'server', 'additionalApplications'),
    ...declared('AppProject', 'server', 'additionalProjects'),
  ];
}

function itemObjects(entry: Node, tpl: Tpl): Node[] {
  const template = get(entry, 'template');
  return getItems(entry, 'items').flatMap((item) => {
    const objects = template ? tpl.objects(template, item) : [];
    return isUnverified(objects) ? [unknownApp(item, objects)] : objects;
  });
}

function extraObjects(object: Node, tpl: Tpl): Node[] {
  const hasActions = [...walk(object)].some((part) => isText(part) && part.value.includes('{{'));
  // A ConfigMap may hold a plugin, whose commands matter more than what is templated in it.
  if (object.kind === 'map' && (!hasActions || get(object, 'data'))) return [object];
  const objects = tpl.objects(object);
  if (!isUnverified(objects)) return objects;
  const kind = isText(object) ? /^kind:\W*(\w+)/m.exec(object.value)?.[1] : getString(object, 'kind');
  return kind === 'Application' || kind === 'ApplicationSet' ? [unknownApp(object, objects)] : [];
}

const METADATA_KEYS = ['name', 'namespace', 'additionalLabels', 'additionalAnnotations', 'finalizers'];
/** The chart prints these without quotes, so "true" becomes true. */
const UNQUOTED_KEYS = ['goTemplate', 'revisionHistoryLimit', 'permitOnlyProjectScopedClusters'];

/** Older versions of the chart take a list with names, newer ones a mapping by name. */
function declaredIn(entries: Node | undefined, kind: string, namespace: Node | undefined): Node[] {
  const named = [
    ...getItems(entries).map((entry) => ({ entry, name: get(entry, 'name') })),
    ...[...getFields(entries)].map(([key, entry]) => ({ entry, name: newText(keyOf(entry), key) })),
  ];
  return named.flatMap(({ entry, name }) => {
    if (entry.kind !== 'map' || entry.fields.size === 0) return [];
    const metadata = metadataOf(entry, name, namespace);
    return [compose(name ?? entry, { apiVersion: API_VERSION, kind, metadata, spec: specOf(entry) })];
  });
}

/** The chart leaves out what is empty, but always prints a destination. */
function isLeftOut(key: string, node: Node): boolean {
  if (node.kind === 'map') return node.fields.size === 0 && key !== 'destination';
  return node.kind === 'list' ? node.items.length === 0 : node.kind === 'scalar' && !node.value;
}

function metadataOf(entry: Mapping, name: Node | undefined, namespace: Node | undefined): Node {
  const printed = (key: string): Node | undefined => {
    const node = get(entry, key);
    return node && !isLeftOut(key, node) ? node : undefined;
  };
  const annotations = printed('additionalAnnotations');
  return compose(entry, {
    name,
    namespace: get(entry, 'namespace') ?? namespace,
    labels: printed('additionalLabels'),
    annotations: annotations && mapChildren(annotations, quoted),
    finalizers: printed('finalizers'),
  });
}

/** As Sprig's `quote`, which makes a string of any value, and prints nothing for a null. */
function quoted(node: Node): Node {
  if (node.kind === 'unknown' || isNull(node)) return node;
  return node.kind === 'scalar' ? withText(node, String(node.value)) : newText(node, JSON.stringify(toData(node)));
}

function specOf(entry: Mapping): Node {
  const fields = new Map<string, Node>();
  for (const [key, node] of entry.fields) {
    if (METADATA_KEYS.includes(key) || isLeftOut(key, node)) continue;
    fields.set(key, UNQUOTED_KEYS.includes(key) && isText(node) ? { ...node, value: plainScalar(node.text) } : node);
  }
  // It quotes the annotations of a set's template.
  const path = ['template', 'metadata', 'annotations'];
  return [...getFields(entry, ...path)].reduce<Node>(
    (spec, [key, node]) => (node.kind === 'scalar' ? setIn(spec, [...path, key], withText(node, node.text)) : spec),
    newMapping(entry, fields),
  );
}
