import type { App, Source } from '../../argocd/application.ts';
import { isPermitted } from '../../argocd/project.ts';
import { destinationNamespaceOf } from '../../argocd/sync/destination.ts';
import { findSyncOption } from '../../argocd/sync/options.ts';
import { groupBy } from '../../common/collections.ts';
import { mayQuote } from '../../common/file.ts';
import { lazy } from '../../common/memo.ts';
import { groupOf } from '../../kube/object.ts';
import { clusterOf } from '../../load/destinations.ts';
import type { Model } from '../../load/model.ts';
import { getRaw } from '../../yaml/edit.ts';
import { get } from '../../yaml/node.ts';
import { type Diagnostic, errorIf } from '../diagnostic.ts';
import { defineRule } from '../rule.ts';
import { type AppliedOutput, appliedOutputs, unverifiedIf } from '../shared/applied.ts';
import { ownNamespacesOf, renderedNamespaces } from '../shared/namespaces.ts';
import { kindLineOf, nameOfObject, placesOf } from '../shared/places.ts';
import { destinationAnswersOf, destinationListsIn, readDestination } from '../shared/project-destinations.ts';
import { fullyKnownProjects, hasGlobalProjects, versionsFor } from '../shared/projects.ts';
import { kindRefusalsFor, projectKeyOf } from './resource-denied/kinds.ts';

const projectNameOf = (app: App): string => getRaw(app.spec, 'project') || 'default';

/** `sources` are of apps with one project. */
function* refusedKinds({ objects }: AppliedOutput, sources: readonly Source[], model: Model): Generator<Diagnostic> {
  const { app } = sources[0] as Source;
  const project = projectNameOf(app);
  const refusalOf = kindRefusalsFor(app, model);
  for (const object of objects) {
    const { id, whyUnverified } = object;
    const refusal = refusalOf(id);
    if (!refusal) continue;
    const advice = refusal.isDenied
      ? `Take it out of the app, or out of the project's ${refusal.list}.`
      : `Add { group: "${groupOf(id)}", kind: ${id.kind} } to the project's ${refusal.list}.`;
    for (const place of placesOf(kindLineOf(object), sources)) {
      yield unverifiedIf(whyUnverified, {
        ...place,
        severity: errorIf(refusal.isCertain),
        fingerprint: `${project} ${id.kind}`,
        groupKey: `${project} ${id.kind}`,
        hasSharedCause: true,
        message: `the project "${project}" ${refusal.isDenied ? 'denies' : 'does not allow'} the kind ${id.kind}`,
        help: `${advice} The whole sync would fail with: resource ${groupOf(id)}:${id.kind} is not permitted in project ${project}`,
        related: [{ at: refusal.at, message: "the project's list" }],
      });
    }
  }
}

/** `sources` are of apps with one project and one cluster. */
function* refusedNamespaces(applied: AppliedOutput, sources: readonly Source[], model: Model): Generator<Diagnostic> {
  const { app } = sources[0] as Source;
  const projects = fullyKnownProjects(app, model);
  const verdictsFor = (namespace: string, list: 'whole' | 'anyNamespace') =>
    projects.flatMap((project) => {
      const lists = destinationListsIn(model)(project);
      const written = { ...readDestination(get(app.spec, 'destination')), namespace };
      const destinations = list === 'whole' ? lists.whole : lists.anyNamespace();
      return versionsFor(app, model).flatMap(
        (version) => destinationAnswersOf(destinations, written, version, model).permissions,
      );
    });

  for (const [namespace, { at, object }] of ownNamespacesOf(applied, model)) {
    const verdicts = verdictsFor(namespace, 'whole');
    if (verdicts.length === 0 || verdicts.some(isPermitted)) continue;
    if (hasGlobalProjects(model) && verdicts.some(({ verdict }) => verdict !== 'denied')) continue;
    // A refused cluster, and the destination's own namespace, are project/destination-denied's to report.
    if (!verdictsFor(namespace, 'anyNamespace').some(isPermitted)) continue;
    const affected = sources.filter((source) => destinationNamespaceOf(source.app) !== namespace);
    if (affected.length === 0) continue;
    const project = projectNameOf(app);
    const named = mayQuote(at.file.origin) ? `the namespace "${namespace}"` : 'the namespace';
    for (const place of placesOf(at, affected)) {
      yield unverifiedIf(object.whyUnverified, {
        ...place,
        severity: 'warning',
        fingerprint: `${project} ${namespace}`,
        groupKey: `${project} ${namespace}`,
        message: `the project "${project}" does not permit ${named} of ${nameOfObject(object)}`,
        help: `Add it to the project's destinations. The whole sync would fail with: namespace NAME is not permitted in project '${project}'`,
        related: [{ at: get(projects[0]?.spec, 'destinations') ?? at, message: "the project's destinations" }],
      });
    }
  }
}

function* refusedCreations(model: Model): Generator<Diagnostic> {
  const rendered = lazy(() => renderedNamespaces(model));
  for (const app of model.apps) {
    const at = findSyncOption(app, 'CreateNamespace=true');
    const name = destinationNamespaceOf(app);
    const refusal =
      at && name && kindRefusalsFor(app, model)({ apiVersion: 'v1', kind: 'Namespace', name, namespace: '' });
    if (!refusal) continue;
    // Argo CD leaves a namespace that exists alone, unless it manages its metadata (syncNamespace).
    const isManaged = get(app.spec, 'syncPolicy', 'managedNamespaceMetadata') !== undefined;
    if (!isManaged && rendered().has(name)) continue;
    const project = projectNameOf(app);
    yield {
      at,
      apps: [app],
      severity: 'warning',
      groupKey: `${project} CreateNamespace`,
      message: `the project "${project}" does not let the app ${isManaged ? 'manage' : 'create'} its namespace`,
      help: `Allow the kind Namespace in the project's ${refusal.list}. ${isManaged ? 'The' : 'Unless the namespace exists already, the'} sync would fail with: resource :Namespace is not permitted in project ${project}`,
      related: [{ at: refusal.at, message: "the project's list" }],
    };
  }
}

export const projectResourceDenied = defineRule({
  id: 'project/resource-denied',
  severity: 'error',
  summary: "An app's project must permit the kind and the namespace of each object that it deploys.",
  details:
    'A cluster-scoped kind must be in `clusterResourceWhitelist`, and a namespaced one in `namespaceResourceWhitelist` if there is one. A deny-list always wins. A custom kind whose CRD no app renders is reported only if it is refused in both scopes.',
  dependsOnArgoVersion: true,
  checksObjects: true,
  *check(model) {
    for (const applied of appliedOutputs(model)) {
      for (const sources of groupBy(applied.sources, ({ app }) => projectKeyOf(app)).values()) {
        yield* refusedKinds(applied, sources, model);
        for (const [cluster, alike] of groupBy(sources, ({ app }) => clusterOf(app, model))) {
          if (cluster !== undefined) yield* refusedNamespaces(applied, alike, model);
        }
      }
    }
    yield* refusedCreations(model);
  },
});
