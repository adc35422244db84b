// The kinds that an install leaves out of every app: `resource.exclusions` and `resource.inclusions` in argocd-cm.

import { cached, memoize } from '../../common/memo.ts';
import { compileGlob } from '../../golang/glob.ts';
import { groupOf, type KubeObject } from '../../kube/object.ts';
import { get, getItems, getTexts, isText, type Node } from '../../yaml/node.ts';
import type { ObjectId } from '../../yaml/object-id.ts';
import { parseEmbedded } from '../../yaml/read.ts';
import { roleOf } from '../sync/hooks.ts';
import { featureHolds } from '../version.ts';
import type { Install } from './install.ts';

/** An empty list matches everything. Groups and clusters are globs, but a kind is only itself or `*`. */
interface Filter {
  readonly apiGroups: readonly string[];
  readonly kinds: readonly string[];
  readonly clusters: readonly string[];
}

const everywhere = (apiGroups: string[], kinds: string[] = []): Filter => ({ apiGroups, kinds, clusters: [] });

/** coreExcludedResources, which no setting brings back. */
const ALWAYS_EXCLUDED: readonly Filter[] = [
  everywhere(['events.k8s.io', 'metrics.k8s.io']),
  everywhere([''], ['Event']),
  everywhere(['coordination.k8s.io'], ['Lease']),
];

/** Of the kinds that the stock argocd-cm excludes, those that a person may write. */
const STOCK_EXCLUSIONS: readonly Filter[] = [
  everywhere(['', 'discovery.k8s.io'], ['Endpoints', 'EndpointSlice']),
  everywhere(['certificates.k8s.io'], ['CertificateSigningRequest']),
  everywhere(['cert-manager.io'], ['CertificateRequest']),
  everywhere(['cilium.io'], ['CiliumIdentity', 'CiliumEndpoint', 'CiliumEndpointSlice']),
];

/** Undefined where the setting is there, but cannot be read. */
function readFilters(setting: Node | undefined): Filter[] | undefined {
  const [document] = isText(setting) ? parseEmbedded(setting).documents : [];
  if (document?.problem || setting?.kind === 'unknown') return undefined;
  return getItems(document ? document.node() : setting).map((entry) => {
    const listAt = (key: string): string[] => getTexts(entry, key).map(({ value }) => value);
    return { apiGroups: listAt('apiGroups'), kinds: listAt('kinds'), clusters: listAt('clusters') };
  });
}

interface Filters {
  readonly exclusions: readonly Filter[];
  readonly inclusions: readonly Filter[];
  /** One of the two settings cannot be read, so it may exclude any kind. */
  readonly isUnreadable: boolean;
}

export const filtersOf = memoize(({ settings, versions }: Install): Filters => {
  const stated = get(settings, 'resource.exclusions');
  const exclusions = readFilters(stated);
  const inclusions = readFilters(get(settings, 'resource.inclusions'));
  const mayBeStock = !stated && featureHolds(versions, 'stockExclusions') !== 'never';
  return {
    exclusions: [...ALWAYS_EXCLUDED, ...(mayBeStock ? STOCK_EXCLUSIONS : []), ...(exclusions ?? [])],
    inclusions: inclusions ?? [],
    isUnreadable: !exclusions || !inclusions,
  };
});

const fitsAny = (patterns: readonly string[], value: string): boolean =>
  patterns.length === 0 || patterns.some((pattern) => compileGlob(pattern, 'gobwas')(value));

const namesKind = ({ apiGroups, kinds }: Filter, id: ObjectId): boolean =>
  (kinds.length === 0 || kinds.includes('*') || kinds.includes(id.kind)) && fitsAny(apiGroups, groupOf(id));

/** Whether what it excludes differs from cluster to cluster. */
export function filtersByCluster(install: Install): boolean {
  const { exclusions, inclusions } = filtersOf(install);
  return [...exclusions, ...inclusions].some(({ clusters }) => clusters.length > 0);
}

const answersOf = memoize((_: Install) => new Map<string, boolean>());

/** IsExcludedResource, by the filters that can be read. With no server: whether it may hold on some cluster. */
export const excludesKind = (install: Install, id: ObjectId, server?: string): boolean =>
  cached(answersOf(install), `${id.apiVersion} ${id.kind} ${server}`, () => isFilteredOut(install, id, server));

function isFilteredOut(install: Install, id: ObjectId, server: string | undefined): boolean {
  const { exclusions, inclusions } = filtersOf(install);
  const mayApply = ({ clusters }: Filter): boolean => server === undefined || fitsAny(clusters, server);
  if (exclusions.some((filter) => namesKind(filter, id) && mayApply(filter))) return true;
  const included = inclusions.filter(mayApply);
  return included.length > 0 && !included.some((filter) => namesKind(filter, id));
}

/** Whether Argo CD hands an object of an app to the API server, under each of these installs. */
export const isApplied = ({ id, body }: KubeObject, installs: readonly Install[]): boolean =>
  roleOf(body()) !== 'skipped' &&
  !installs.some((install) => filtersOf(install).isUnreadable || excludesKind(install, id));
