// Where an app deploys to: its cluster, and the namespace that each of its objects ends up in.

import type { Scope } from '../../kube/scope.ts';
import { get, isText, type Node } from '../../yaml/node.ts';
import type { App } from '../application.ts';
import { type Cluster, IN_CLUSTER } from '../registered.ts';
import { fieldOf } from '../source/spec.ts';
import { whyValueUnverified } from './options.ts';

/** The servers of the clusters that are known by name. */
export const serversByName = (clusters: readonly Cluster[]): ReadonlyMap<string, string> =>
  new Map([IN_CLUSTER, ...clusters].filter(({ server }) => server !== '').map(({ name, server }) => [name, server]));

/**
 * The cluster's server URL, or `name:NAME` where only its name is known, or undefined where neither is.
 * Every Argo CD calls its own cluster by the same URL, so equal keys mean one cluster only for the apps of one Argo CD.
 */
export function clusterKeyOf({ spec }: Pick<App, 'spec'>, servers: ReadonlyMap<string, string>): string | undefined {
  const server = fieldOf(spec, 'destination', 'server');
  const written = server ?? fieldOf(spec, 'destination', 'name');
  if (!isText(written) || whyValueUnverified(written)) return undefined;
  const url = server ? written.value : servers.get(written.value);
  return url === undefined ? `name:${written.value}` : url.replace(/\/+$/, '');
}

/** Empty if the app names none, and undefined if it is not known. */
export function destinationNamespaceOf({ spec, isPartial }: App): string | undefined {
  const namespace = fieldOf(spec, 'destination', 'namespace');
  if (!namespace) return isPartial ? undefined : '';
  return isText(namespace) && !whyValueUnverified(namespace) ? namespace.value : undefined;
}

/**
 * As NormalizeTargetObjects sets it: a cluster-scoped object loses its own, and any other with none gets the
 * destination's. Empty if it ends up with none, and undefined if that is not known.
 */
export function namespaceOnCluster(
  body: Node | undefined,
  scope: Scope | undefined,
  destination: string | undefined,
): string | undefined {
  if (scope === 'cluster') return '';
  const own = get(body, 'metadata', 'namespace');
  if (whyValueUnverified(own)) return undefined;
  return own?.kind === 'scalar' && own.text !== '' ? own.text : destination;
}
