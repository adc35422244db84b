import type { Declaration } from '../../argocd/declaration.ts';
import { type Destination, type Permission, permitsDestination } from '../../argocd/project.ts';
import { IN_CLUSTER } from '../../argocd/registered.ts';
import { fieldOf } from '../../argocd/source/spec.ts';
import { hasFeature } from '../../argocd/version.ts';
import type { Model } from '../../load/model.ts';
import { writtenAt } from '../../yaml/edit.ts';
import { get, itemsAt, type Node, stringAt } from '../../yaml/node.ts';
import { defineRule, errorIf } from '../rule.ts';
import { hasGlobalProjects, judgedProjects } from '../shared/projects.ts';
import { consequence } from '../shared/sources.ts';

const read = (node: Node | undefined): Destination => ({
  server: stringAt(node, 'server'),
  name: stringAt(node, 'name'),
  namespace: stringAt(node, 'namespace'),
});

/** The answer on each release, and for each way that the cluster's other name may match. */
function answersOf(entries: readonly Destination[], written: Destination, { versions, clusters }: Model): Permission[] {
  const side = written.server ? 'name' : 'server';
  const cluster = [...clusters, IN_CLUSTER].find(({ name, server }) =>
    side === 'name' ? server === written.server : name === written.name,
  );
  return versions.flatMap((version) => {
    if (side === 'name' && !hasFeature(version, 'serverResolvesToName'))
      return [permitsDestination(entries, written, version)];
    if (cluster) return [permitsDestination(entries, { ...written, [side]: cluster[side] }, version)];
    return [true, false].map((matches) => permitsDestination(entries, written, version, { side, matches }));
  });
}

export const projectDestinationDenied = defineRule({
  id: 'project/destination-denied',
  severity: 'error',
  summary: "An app's project must permit its cluster and namespace.",
  details:
    'A `!` rule rejects what it matches and permits all else. Only such a rule is an error, since Secrets in the cluster can extend the list.',
  *check(model) {
    for (const app of model.apps) {
      const projects = judgedProjects(app, model);
      const [project] = projects;
      const [server, name, namespace] = ['server', 'name', 'namespace'].map((key) =>
        fieldOf(app.spec, 'destination', key),
      );
      const cluster = server ?? name;
      if (!project || !cluster || (server && name) || [cluster, namespace].some((node) => node?.kind === 'unknown'))
        continue;
      const label = writtenAt(project.name);
      const written = read(get(app.spec, 'destination'));
      const scoped = model.clusters.filter((one) => one.project === label).map((one) => ({ ...one, namespace: '*' }));
      const entriesOf = ({ spec }: Declaration): Destination[] => [
        ...itemsAt(spec, 'destinations').map(read),
        ...scoped,
      ];
      const answers = projects.flatMap((one) => answersOf(entriesOf(one), written, model));
      const isDenied = answers.every(({ verdict }) => verdict === 'denied');
      if (answers.some(({ verdict }) => verdict === 'permitted') || (!isDenied && hasGlobalProjects(model))) continue;
      const anyNamespace = entriesOf(project).map((entry) => ({ ...entry, namespace: '*' }));
      const isClusterPermitted = answersOf(anyNamespace, written, model).some(({ verdict }) => verdict === 'permitted');
      const [first] = answers;
      const rule = first?.verdict === 'denied' ? itemsAt(project.spec, 'destinations')[first.index] : undefined;
      const what = isClusterPermitted
        ? `the namespace "${written.namespace}" on ${writtenAt(cluster)}`
        : `the cluster ${writtenAt(cluster)}`;
      yield {
        at: (isClusterPermitted && namespace) || cluster,
        apps: [app],
        severity: errorIf(isDenied),
        cause: `${label} ${what}`,
        message: `the project "${label}" ${isDenied ? 'denies' : 'does not list'} ${what}`,
        help:
          (isDenied ? '' : "Add it to the project's destinations. ") +
          consequence(app, `do not match any of the allowed destinations in project '${label}'`),
        related: [
          { at: rule ?? get(project.spec, 'destinations') ?? project.at, message: "the project's destinations" },
        ],
      };
    }
  },
});
