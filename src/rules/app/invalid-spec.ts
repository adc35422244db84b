import type { App, Source } from '../../argocd/application.ts';
import { mismatchesOf } from '../../argocd/crd.ts';
import { fieldOf } from '../../argocd/source/spec.ts';
import { featureHolds } from '../../argocd/version.ts';
import type { Model } from '../../load/model.ts';
import { describeType } from '../../yaml/edit.ts';
import { get, isText, stringAt, textAt } from '../../yaml/node.ts';
import { type Draft, defineRule, errorIf } from '../rule.ts';
import { type Written, writtenSpecs } from '../shared/declarations.ts';
import { consequence, isRenderedByPlugin } from '../shared/sources.ts';

const TYPE_NAMES: Readonly<Record<string, string>> = {
  array: 'a list',
  integer: 'an integer',
  string: 'a string',
  boolean: 'true or false',
  'int-or-string': 'an integer or a string',
};

function* againstCrd({ declaration, blame }: Written): Generator<Draft> {
  const { spec, at, kind, isPartial } = declaration;
  if (!spec && !isPartial && kind !== 'AppProject')
    yield { ...blame, at, message: `the ${kind} has no spec`, help: 'Kubernetes would refuse it with: Required value' };
  for (const mismatch of mismatchesOf(declaration)) {
    const { node, name } = mismatch;
    if (mismatch.kind === 'missing' && !isPartial) {
      const message = `${mismatch.parent.path} lacks the required field "${name}"`;
      yield {
        ...blame,
        at: node,
        detail: name,
        message,
        help: `Kubernetes would refuse the ${kind} with: ${name}: Required value`,
      };
    } else if (mismatch.kind === 'type') {
      const isTemplated = isText(node) && node.value.includes('{{');
      const advice = isTemplated
        ? 'Only strings can be templated; use templatePatch. '
        : node.kind === 'scalar' && mismatch.type === 'string'
          ? `Quote it: "${node.text}". `
          : '';
      const message = `${name} must be ${TYPE_NAMES[mismatch.type] ?? 'a mapping'}, but is ${describeType(node)}`;
      yield {
        ...blame,
        at: node,
        message,
        help: `${advice}Kubernetes would refuse the ${kind} with: in body must be of type ${mismatch.type}`,
      };
    }
  }
}

const DNS_NAME = /^[a-z0-9]([-a-z0-9]*[a-z0-9])?$/;

function* inName(app: App, model: Model): Generator<Draft> {
  const { name, node, sources } = app;
  if (!name && !app.isPartial && !get(node, 'metadata', 'generateName')) {
    yield { at: get(node, 'metadata') ?? app.at, message: 'the Application has no name', help: 'Set metadata.name.' };
  }
  if (!isText(name)) return;
  const { value } = name;
  const isRelease = (source: Source): boolean =>
    (source.tooling.tool === 'helm' || source.chart !== undefined) &&
    !get(source.tooling.settings, 'helm', 'releaseName') &&
    !isRenderedByPlugin(source, model);
  if (value.length > 253 || !value.split('.').every((label) => DNS_NAME.test(label))) {
    const advice = app.set ? 'Use a normalized parameter, such as path.basenameNormalized. ' : '';
    yield {
      at: name,
      message: `"${value}" is not a valid name`,
      help: `${advice}Kubernetes would refuse it with: a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, '-' or '.'`,
    };
  } else if (value.length > 53 && sources.some(isRelease)) {
    yield {
      at: name,
      message: `"${value}" is also the Helm release's name, which may have 53 characters`,
      help: 'Set helm.releaseName. Helm would report: invalid release name',
    };
  } else if (value.length > 63 && featureHolds(model.versions, 'labelTracking') !== 'never') {
    const help =
      'Shorten it, or set application.resourceTrackingMethod to annotation. The sync would fail with: must be no more than 63 characters';
    yield {
      at: name,
      severity: 'warning',
      message: `"${value}" is too long for the label that tracks its resources`,
      help,
    };
  }
}

function* inDestination(app: App, { clusters }: Model): Generator<Draft> {
  const destination = get(app.spec, 'destination');
  if (destination?.kind !== 'map') return;
  const [server, name] = [fieldOf(destination, 'server'), fieldOf(destination, 'name')];
  const isByReference =
    (app.set ?? app).isCrossplane && [...destination.fields.keys()].some((key) => /(Ref|Selector)$/.test(key));
  if (isText(server) && isText(name)) {
    const keys = [...destination.fields.keys()];
    const at = keys.indexOf('name') > keys.indexOf('server') ? name : server;
    yield {
      at,
      message: 'the destination has both a server and a name',
      help: `Keep one. ${consequence(app, "application destination can't have both name and server defined")}`,
    };
  } else if (!server && !name && !isByReference && !app.isPartial) {
    yield {
      at: destination,
      message: 'the destination has neither a server nor a name',
      help: consequence(app, 'Destination server missing from app spec'),
    };
  } else if (isText(server) && !/:\/\/|\.|:\d/.test(server.value)) {
    const isName = server.value === 'in-cluster' || clusters.some((cluster) => cluster.name === server.value);
    const help = `${isName ? "That is a cluster's name" : "If that is a cluster's name"}: write it under "name". Argo CD would report: cluster "${server.value}" not found`;
    yield { at: server, severity: 'warning', message: `the server "${server.value}" is not a URL`, help };
  }
}

function* inSources(app: App, { versions }: Model): Generator<Draft> {
  if (app.isPartial) return;
  if (app.spec?.kind === 'map' && app.sources.length === 0) {
    yield {
      at: app.spec,
      detail: 'source',
      message: 'the Application has no source',
      help: consequence(app, 'spec.source.repoURL and either source.path or source.chart are required'),
    };
  }
  for (const { node, repoURL, path, chart, ref, targetRevision, isInList, tooling } of app.sources) {
    if (node.kind !== 'map') continue;
    const required = consequence(app, 'spec.source.repoURL and either source.path or source.chart are required');
    const emptyUrl = repoURL ? undefined : get(node, 'repoURL');
    if (emptyUrl) yield { at: emptyUrl, message: 'repoURL is empty', help: required };
    if (!path && !chart && !(ref && isInList)) {
      yield {
        at: get(node, 'path') ?? node,
        detail: 'path',
        message: 'the source has neither a path nor a chart',
        help: `For the repository's root, write "path: .". ${required}`,
      };
    }
    if (isText(chart) && !targetRevision) {
      yield {
        at: get(node, 'targetRevision') ?? node,
        detail: 'targetRevision',
        message: 'a chart needs a targetRevision',
        help: consequence(app, 'spec.source.targetRevision is required if the manifest source is a helm chart'),
      };
    }
    const version = textAt(tooling.settings, 'helm', 'version');
    const known =
      version?.value === 'v3'
        ? 'always'
        : version?.value === 'v2'
          ? featureHolds(versions, 'helmV2')
          : version?.value === 'v4'
            ? featureHolds(versions, 'helmV4')
            : 'never';
    if (version && known !== 'always' && isText(fieldOf(tooling.settings, 'helm', 'version'))) {
      const help = `Remove it. ${consequence(app, `helm chart version '${stringAt(version)}' is not supported`)}`;
      yield {
        at: version,
        severity: errorIf(known === 'never'),
        message: `"${version.value}" is not a Helm version that this Argo CD has`,
        help,
      };
    }
  }
}

export const appInvalidSpec = defineRule({
  id: 'app/invalid-spec',
  severity: 'error',
  summary: 'An Application, ApplicationSet or project must have a valid name, its required fields and the right types.',
  details:
    "The fields are those of Argo CD's CRDs. An unquoted `targetRevision: 1.10` is a number, and is refused. A `destination.server` that is no URL is a warning.",
  *check(model) {
    for (const written of writtenSpecs(model)) yield* againstCrd(written);
    for (const app of model.apps) {
      if (app.kind !== 'Application') continue;
      for (const draft of [...inName(app, model), ...inDestination(app, model), ...inSources(app, model)])
        yield { ...draft, apps: [app] };
    }
  },
});
