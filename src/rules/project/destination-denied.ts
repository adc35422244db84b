import type { App } from '../../argocd/application.ts';
import { type Destination, type Destinations, isPermitted } from '../../argocd/project.ts';
import { fieldOf } from '../../argocd/source/spec.ts';
import { featureHolds, type Version } from '../../argocd/version.ts';
import type { Model } from '../../load/model.ts';
import { getRaw } from '../../yaml/edit.ts';
import { get, getItems, isText } from '../../yaml/node.ts';
import { type Diagnostic, errorIf } from '../diagnostic.ts';
import { defineRule } from '../rule.ts';
import {
  type Answers,
  destinationAnswersOf,
  destinationListsIn,
  readDestination,
} from '../shared/project-destinations.ts';
import { fullyKnownProjects, hasGlobalProjects, versionsFor } from '../shared/projects.ts';
import { consequence } from '../shared/sources.ts';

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
  const isNamespaceUnknown = namespace ? !isText(namespace) : app.isPartial;
  if (!isText(cluster) || (server && name) || isNamespaceUnknown) return undefined;

  const projectName = getRaw(project.name);
  const written = readDestination(get(app.spec, 'destination'));
  const versions = versionsFor(app, model);
  const ask = (list: Destinations): Answers[] =>
    versions.map((version) => destinationAnswersOf(list, written, version, model));
  const answers = projects.flatMap((one) => ask(destinationListsIn(model)(one).whole));
  const permissions = answers.flatMap((answer) => answer.permissions);
  if (answers.some(({ dependsOnCluster }) => dependsOnCluster)) {
    const message = `whether the project "${projectName}" permits the cluster ${cluster.value} depends on that cluster's ${server ? 'name' : 'server'}`;
    return { at: cluster, apps: [app], message, help: '', unverified: { reason: 'cluster', message } };
  }
  const isDenied = permissions.every(({ verdict }) => verdict === 'denied');
  if (permissions.some(isPermitted) || (!isDenied && hasGlobalProjects(model))) return undefined;

  const anyNamespace = destinationListsIn(model)(project).anyNamespace();
  const isClusterPermitted = ask(anyNamespace).some((answer) => answer.permissions.some(isPermitted));
  const where = namespace ? `the namespace "${written.namespace}"` : 'a destination with no namespace';
  const what = isClusterPermitted ? `${where} on ${cluster.value}` : `the cluster ${cluster.value}`;
  const [first] = permissions;
  const rule = first?.verdict === 'denied' ? getItems(project.spec, 'destinations')[first.index] : undefined;
  return {
    at: (isClusterPermitted && namespace) || cluster,
    apps: [app],
    severity: errorIf(isDenied),
    groupKey: projectName,
    message: `the project "${projectName}" ${isDenied ? 'denies' : 'does not list'} ${what}`,
    help:
      (isDenied ? 'A "!" rule wins over every other entry. ' : "Add it to the project's destinations. ") +
      consequence(app, quoteOf(written, projectName, versions)),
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
