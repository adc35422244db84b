import type { UnverifiedReason } from '../../common/unverified.ts';
import { sanitizeName } from '../../golang/template/names.ts';
import { Opaque, StringMap, type Value } from '../../golang/template/value.ts';
import { meets } from '../../kube/labels.ts';
import { get, type Node } from '../../yaml/node.ts';
import { type Cluster, IN_CLUSTER } from '../registered.ts';
import { asGuess, mayNotExist } from './assumption.ts';
import type { SetContext } from './context.ts';
import { flatten, type Params, type Row } from './row.ts';
import { checkLabelSelector, requirementsOf, whyUnknown } from './selector.ts';

const UNKNOWN: UnverifiedReason = { reason: 'cluster', message: 'it depends on which clusters are registered' };

export function clusterRows(generator: Node, context: SetContext): Row[] {
  const selector = get(generator, 'selector');
  checkLabelSelector(selector, 'label', context);
  const requirements = requirementsOf(selector);
  const { known, isComplete } = context.clusters();
  const chosen = known.filter(({ labels }) =>
    requirements.every((requirement) => meets(requirement, labels[requirement.key])),
  );
  if (whyUnknown(selector) || (chosen.length === 0 && !isComplete))
    // A selector may well be meant for one cluster.
    return [{ ...unknownCluster(context), standsForMany: requirements.length === 0 && !whyUnknown(selector) }];
  const rows = chosen.map((cluster) => rowOf(cluster, isComplete, context));
  const listsItself = requirements.length === 0 && !known.some(({ server }) => server === IN_CLUSTER.server);
  // The local cluster may have a Secret of its own, with labels, or be switched off.
  return listsItself ? [...rows, { ...rowOf(IN_CLUSTER, false, context), assumption: UNKNOWN }] : rows;
}

/** With `flatList` there is always one row, which holds all the clusters. */
export function flatListOf(rows: readonly Row[]): Row {
  const why = rows.find((row) => row.assumption)?.assumption;
  const clusters = why ? new Opaque(asGuess(why)) : rows.map(({ params }) => params);
  return { params: new Map([['clusters', clusters]]), writtenIn: [] };
}

const UNSTATED: UnverifiedReason = { reason: 'cluster', message: 'the config file does not say this of the cluster' };

/** A Secret shows all of a cluster. The config file has no project, and need not give annotations. */
function rowOf(cluster: Cluster, isConfigured: boolean, { usesGoTemplate, may }: SetContext): Row {
  const { name, server, labels, annotations } = cluster;
  const metadata: Params = new Map();
  for (const [field, pairs] of Object.entries({ labels, annotations })) {
    const map = new StringMap(Object.entries(pairs));
    if (map.size > 0) metadata.set(field, map);
  }
  const hidesAnnotations = isConfigured && !metadata.has('annotations');
  if (hidesAnnotations && usesGoTemplate) metadata.set('annotations', new Opaque(UNSTATED));
  const project = isConfigured ? new Opaque(UNSTATED) : cluster.project;
  const params = new Map<string, Value>(
    Object.entries({ name, nameNormalized: sanitizeName(name), server, project, metadata }),
  );
  if (!may('clusterProjectParameter')) params.delete('project');
  if (usesGoTemplate) return { params, writtenIn: [] };
  const open = hidesAnnotations ? { prefix: 'metadata.annotations.', why: UNSTATED } : undefined;
  return { params: flatten(params), writtenIn: [], open };
}

function unknownCluster({ usesGoTemplate }: SetContext): Row {
  const keys = ['name', 'nameNormalized', 'server', 'project', ...(usesGoTemplate ? ['metadata'] : [])];
  const params: Params = new Map(keys.map((key) => [key, new Opaque(UNKNOWN)]));
  return { params, writtenIn: [], open: { prefix: 'metadata.', why: UNKNOWN }, assumption: mayNotExist(UNKNOWN) };
}
