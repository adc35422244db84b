// Two public charts are understood from their values alone, since registries are never contacted.
import { chartInstall } from '../argocd/install/chart.ts';
import { compose, stringNode, withField } from '../yaml/edit.ts';
import { fieldsAt, get, itemsAt, keyOf, type Node } from '../yaml/node.ts';

export const isKnownChart = (name: string): boolean => name === 'argo-cd' || name === 'argocd-apps';

export interface KnownChart {
  readonly name: string;
  readonly at: Node;
  readonly version: Node | undefined;
  /** Unknown where some of them cannot be read. */
  readonly values: Node | undefined;
  readonly namespace: Node | undefined;
}

export function knownChartObjects(chart: KnownChart): Node[] {
  const { name, values, namespace } = chart;
  const declared = (kind: string, ...path: string[]): Node[] => declaredIn(get(values, ...path), kind, namespace);
  if (name === 'argocd-apps') {
    return [
      ...declared('Application', 'applications'),
      ...declared('ApplicationSet', 'applicationsets'),
      ...declared('AppProject', 'projects'),
    ];
  }
  if (name !== 'argo-cd') return [];
  // The chart runs extraObjects through `tpl`, which Argo CD's own kinds would not survive unrendered.
  const extras = itemsAt(values, 'extraObjects').filter(
    (object) => object.kind === 'map' && !/\{\{/.test(object.file.text.slice(object.start, object.end)),
  );
  const configMaps = itemsAt(values, 'extraObjects').filter(
    (object) => !extras.includes(object) && get(object, 'data'),
  );
  const older = [
    ...declared('Application', 'server', 'additionalApplications'),
    ...declared('AppProject', 'server', 'additionalProjects'),
  ];
  return [...chartInstall(chart), ...extras, ...configMaps, ...older];
}

const METADATA_KEYS = ['name', 'namespace', 'additionalLabels', 'additionalAnnotations', 'finalizers', 'enabled'];

/** Older versions of the chart take a list with names, newer ones a mapping by name. */
function declaredIn(entries: Node | undefined, kind: string, namespace: Node | undefined): Node[] {
  const named = [
    ...itemsAt(entries).map((entry) => ({ entry, name: get(entry, 'name') })),
    ...[...fieldsAt(entries)].map(([key, entry]) => ({ entry, name: stringNode(keyOf(entry), key) })),
  ];
  return named.flatMap(({ entry, name }) => {
    if (entry.kind !== 'map' || entry.fields.size === 0) return [];
    const spec = METADATA_KEYS.reduce((fields, key) => withField(fields, key, undefined), entry);
    const metadata = compose(entry, { name, namespace: get(entry, 'namespace') ?? namespace });
    return [compose(name ?? entry, { apiVersion: 'argoproj.io/v1alpha1', kind, metadata, spec })];
  });
}
