import { meets } from '../../golang/labels.ts';
import { sanitizeName } from '../../golang/template/names.ts';
import { Opaque, StringMap, type Value } from '../../golang/template/value.ts';
import type { Doubt } from '../../unverified.ts';
import { unknownIn } from '../../yaml/edit.ts';
import { get, isTrue, type Node } from '../../yaml/node.ts';
import { type Cluster, IN_CLUSTER } from '../registered.ts';
import type { SetContext } from './context.ts';
import { flatten, openRow, type Params, type Row } from './row.ts';
import { requirementsOf } from './selector.ts';

const UNKNOWN: Doubt = { reason: 'cluster', message: 'it depends on which clusters are registered' };

export function clusterRows(generator: Node, context: SetContext): Row[] {
  if (isTrue(generator, 'flatList')) return [openRow(UNKNOWN)];
  const selector = get(generator, 'selector');
  const requirements = requirementsOf(selector);
  const { known, isComplete } = context.clusters();
  const chosen = known.filter(({ labels }) =>
    requirements.every((requirement) => meets(requirement, labels[requirement.key])),
  );
  if (unknownIn(selector) || (chosen.length === 0 && !isComplete)) return [unknownCluster(context)];
  const rows = chosen.map((cluster) => rowOf(cluster, context));
  const listsItself = requirements.length === 0 && !known.some(({ server }) => server === IN_CLUSTER.server);
  // The local cluster may have a Secret of its own, with labels, or be switched off.
  return listsItself ? [...rows, { ...rowOf(IN_CLUSTER, context), doubt: UNKNOWN }] : rows;
}

function rowOf({ name, server, project, labels, annotations }: Cluster, { usesGoTemplate }: SetContext): Row {
  const metadata: Params = new Map();
  for (const [field, pairs] of Object.entries({ labels, annotations })) {
    const map = new StringMap(Object.entries(pairs));
    if (map.size > 0) metadata.set(field, map);
  }
  const params = new Map<string, Value>(
    Object.entries({ name, nameNormalized: sanitizeName(name), server, project, metadata }),
  );
  return { params: usesGoTemplate ? params : flatten(params), origins: [] };
}

function unknownCluster({ usesGoTemplate }: SetContext): Row {
  const keys = ['name', 'nameNormalized', 'server', 'project', ...(usesGoTemplate ? ['metadata'] : [])];
  const params: Params = new Map(keys.map((key) => [key, new Opaque(UNKNOWN)]));
  return { params, origins: [], open: { prefix: 'metadata.', doubt: UNKNOWN }, doubt: UNKNOWN };
}
