// The order in which the objects are printed.

import { compareText } from '../../common/collections.ts';
import { get, getString, getTexts, type Node } from '../../yaml/node.ts';
import type { Step } from '../accumulator.ts';
import type { Resource } from '../resource.ts';
import { type Gvk, gvkOf } from './field-specs.ts';

const FIRST =
  'Namespace ResourceQuota StorageClass CustomResourceDefinition ServiceAccount PodSecurityPolicy Role ClusterRole RoleBinding ClusterRoleBinding ConfigMap Secret Endpoints Service LimitRange PriorityClass PersistentVolume PersistentVolumeClaim Deployment StatefulSet CronJob PodDisruptionBudget';
const LAST = 'MutatingWebhookConfiguration ValidatingWebhookConfiguration';

const ranksOf = (first: readonly string[], last: readonly string[]): ReadonlyMap<string, number> =>
  new Map([
    ...first.map((kind, index) => [kind, index - first.length] as const),
    ...last.map((kind, index) => [kind, index + 1] as const),
  ]);

const DEFAULT_RANKS = ranksOf(FIRST.split(' '), LAST.split(' '));

const sortText = ({ group, version, kind }: Gvk): string => `${group || '~G'}_${version || '~V'}_${kind || '~K'}`;

/** Gvk.IsLessThan */
export const compareGvks = (a: Gvk, b: Gvk): number =>
  (DEFAULT_RANKS.get(a.kind) ?? 0) - (DEFAULT_RANKS.get(b.kind) ?? 0) || compareText(sortText(a), sortText(b));

/** Only the options of the kustomization that is built count, never those of a base. */
export function applySortOrder(step: Step, options: Node | undefined): void {
  const { into, fail } = step;
  const order = options ? getString(options, 'order') : 'legacy';
  const legacy = get(options, 'legacySortOptions');
  if (options && order !== 'legacy' && order !== 'fifo') {
    const help = "Kustomize would report: the field 'sortOptions.order' must be one of [fifo, legacy]";
    fail({ kind: 'invalid', at: get(options, 'order') ?? options, message: 'the order must be fifo or legacy', help });
  } else if (order === 'fifo' && legacy) {
    const help = "Remove it. Kustomize would report: is set but the selected sort order is 'fifo', not 'legacy'";
    fail({ kind: 'invalid', at: legacy, message: 'legacySortOptions needs "order: legacy"', help });
  }
  if (order !== 'legacy') return;
  const kindsIn = (key: string): string[] => getTexts(legacy, key).map(({ value }) => value);
  into.resources = sorted(
    into.resources,
    legacy ? ranksOf(kindsIn('orderFirst'), kindsIn('orderLast')) : DEFAULT_RANKS,
  );
}

function sorted(resources: readonly Resource[], ranks: ReadonlyMap<string, number>): Resource[] {
  const keyed = resources.map((resource) => {
    const { kind, namespace, name } = resource.id;
    const isNamespace = kind === 'Namespace';
    const type = sortText(gvkOf(resource.id));
    return { resource, rank: ranks.get(kind) ?? 0, isNamespace, type, name: `${namespace || '~X'}|${name}` };
  });
  keyed.sort((a, b) => {
    // Kubernetes' own Namespace comes before a custom kind of that name.
    const isReversed = a.isNamespace && b.isNamespace && (a.type.startsWith('~G') || b.type.startsWith('~G'));
    return a.rank - b.rank || compareText(a.type, b.type) * (isReversed ? -1 : 1) || compareText(a.name, b.name);
  });
  return keyed.map(({ resource }) => resource);
}
