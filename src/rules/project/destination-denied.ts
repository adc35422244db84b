import type { App } from '../../argocd/application.ts';
import type { Declaration } from '../../argocd/declaration.ts';
import { type Destination, Destinations, isPermitted, type Permission } from '../../argocd/project.ts';
import { IN_CLUSTER } from '../../argocd/registered.ts';
import { fieldOf } from '../../argocd/source/spec.ts';
import { featureHolds, hasFeature, type Version } from '../../argocd/version.ts';
import { groupBy } from '../../common/collections.ts';
import { lazy, memoize } from '../../common/memo.ts';
import type { Model } from '../../load/model.ts';
import { getRaw } from '../../yaml/edit.ts';
import { get, getItems, getString, isText, type Node } from '../../yaml/node.ts';
import { type Diagnostic, errorIf } from '../diagnostic.ts';
import { defineRule } from '../rule.ts';
import { fullyKnownProjects, hasGlobalProjects, keepsDefaultList, versionsFor } from '../shared/projects.ts';
import { consequence } from '../shared/sources.ts';

const read = (node: Node | undefined): Destination => ({
  server: getString(node, 'server'),
  name: getString(node, 'name'),
  namespace: getString(node, 'namespace'),
});

/** Each project's list, and the same with any namespace allowed, which tells whether the cluster is at fault. */
const listsIn = memoize((model: Model) =>
  memoize((project: Declaration) => {
    // A cluster whose Secret names the project is added to its list.
    const scoped = model.clusters.filter((cluster) => cluster.project === getRaw(project.name));
    const entries = [
      ...(keepsDefaultList(project, 'destinations') ? [{ server: '*', name: '', namespace: '*' }] : []),
      ...getItems(project.spec, 'destinations').map(read),
      ...scoped.map(({ server }) => ({ server, name: '', namespace: '*' })),
    ];
    return {
      whole: new Destinations(entries),
      anyNamespace: lazy(() => new Destinations(entries.map((entry) => ({ ...entry, namespace: '*' })))),
    };
  }),
);

const knownClusters = memoize(({ clusters }: Model) => ({
  server: groupBy([...clusters, IN_CLUSTER], ({ server }) => server),
  name: groupBy([...clusters, IN_CLUSTER], ({ name }) => name),
}));

interface Answers {
  readonly permissions: readonly Permission[];
  /** The app names its cluster in one way, the project in the other, and only the cluster list could tell. */
  readonly isOpen: boolean;
}

function answersOf(list: Destinations, written: Destination, version: Version, model: Model): Answers {
  const [given, other] = written.server ? (['server', 'name'] as const) : (['name', 'server'] as const);
  if (other === 'name' && !hasFeature(version, 'serverResolvesToName'))
    return { permissions: [list.permits(written, version)], isOpen: false };
  const known = knownClusters(model)[given].get(written[given]);
  if (known) {
    const permissions = known.map((cluster) => list.permits({ ...written, [other]: cluster[other] }, version));
    return { permissions, isOpen: false };
  }
  const permissions = list.permitsEach(other, written, version);
  if (!permissions) return { permissions: [], isOpen: true };
  return { permissions, isOpen: permissions.some(isPermitted) && !permissions.every(isPermitted) };
}

function quoteOf({ server, name, namespace }: Destination, project: string, versions: readonly Version[]): string {
  return featureHolds(versions, 'rewordedDestinationError') === 'never'
    ? `application destination {${server || name} ${namespace}} is not permitted in project '${project}'`
    : `do not match any of the allowed destinations in project '${project}'`;
}

function checkDestination(app: App, model: Model): Diagnostic | undefined {
  const projects = fullyKnownProjects(app, model);
  const [project] = projects;
  if (!project) return undefined;
  const [server, name, namespace] = ['server', 'name', 'namespace'].map((key) => fieldOf(app.spec, 'destination', key));
  const cluster = server ?? name;
  const isNamespaceOpen = namespace ? !isText(namespace) : app.isPartial;
  if (!isText(cluster) || (server && name) || isNamespaceOpen) return undefined;

  const [label, written, versions] = [
    getRaw(project.name),
    read(get(app.spec, 'destination')),
    versionsFor(app, model),
  ];
  const ask = (list: Destinations): Answers[] => versions.map((version) => answersOf(list, written, version, model));
  const answers = projects.flatMap((one) => ask(listsIn(model)(one).whole));
  const permissions = answers.flatMap((answer) => answer.permissions);
  if (answers.some(({ isOpen }) => isOpen)) {
    const message = `whether the project "${label}" permits the cluster ${cluster.value} depends on that cluster's ${server ? 'name' : 'server'}`;
    return { at: cluster, apps: [app], message, help: '', unverified: { reason: 'cluster', message } };
  }
  const isDenied = permissions.every(({ verdict }) => verdict === 'denied');
  if (permissions.some(isPermitted) || (!isDenied && hasGlobalProjects(model))) return undefined;

  const anyNamespace = listsIn(model)(project).anyNamespace();
  const isClusterPermitted = ask(anyNamespace).some((answer) => answer.permissions.some(isPermitted));
  const where = namespace ? `the namespace "${written.namespace}"` : 'a destination with no namespace';
  const what = isClusterPermitted ? `${where} on ${cluster.value}` : `the cluster ${cluster.value}`;
  const [first] = permissions;
  const rule = first?.verdict === 'denied' ? getItems(project.spec, 'destinations')[first.index] : undefined;
  return {
    at: (isClusterPermitted && namespace) || cluster,
    apps: [app],
    severity: errorIf(isDenied),
    groupKey: label,
    message: `the project "${label}" ${isDenied ? 'denies' : 'does not list'} ${what}`,
    help:
      (isDenied ? 'A "!" rule wins over every other entry. ' : "Add it to the project's destinations. ") +
      consequence(app, quoteOf(written, label, versions)),
    related: [{ at: rule ?? get(project.spec, 'destinations') ?? project.at, message: "the project's destinations" }],
  };
}

export const projectDestinationDenied = defineRule({
  id: 'project/destination-denied',
  severity: 'error',
  summary: "An app's project must permit its cluster and namespace.",
  details:
    'A `!` rule rejects what it matches and permits all else. Only such a rule is an error, since Secrets in the cluster can extend the list. Where the app gives a name and the project a server, or the reverse, it is unverified unless the cluster is known.',
  dependsOnArgoVersion: true,
  *check(model) {
    const unverifiedMessages = new Set<string>();
    for (const app of model.apps) {
      const diagnostic = checkDestination(app, model);
      if (!diagnostic || unverifiedMessages.has(diagnostic.message)) continue;
      if (diagnostic.unverified) unverifiedMessages.add(diagnostic.message);
      yield diagnostic;
    }
  },
});
