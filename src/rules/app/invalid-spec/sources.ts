// What Argo CD demands of sources beyond their CRD.

import type { App, Source } from '../../../argocd/application.ts';
import { isDrySource } from '../../../argocd/source/dry-source.ts';
import { fieldOf, rendersNothing } from '../../../argocd/source/spec.ts';
import { type Feature, featureHolds, holds, isAtLeast, type Version } from '../../../argocd/version.ts';
import type { Model } from '../../../load/model.ts';
import { get, isText } from '../../../yaml/node.ts';
import { type Diagnostic, errorIf } from '../../diagnostic.ts';
import { consequence } from '../../shared/sources.ts';

const REQUIRED = 'spec.source.repoURL and either spec.source.path or spec.source.chart are required';
const REQUIRED_IN_LIST = 'spec.source.repoURL and either source.path, source.chart, or source.ref are required';

function* inLocation({
  app,
  node,
  repoURL,
  path,
  chart,
  ref,
  targetRevision,
  isInList,
}: Source): Generator<Diagnostic> {
  const required = consequence(app, isInList ? REQUIRED_IN_LIST : REQUIRED);
  const emptyUrl = repoURL ? undefined : get(node, 'repoURL');
  if (emptyUrl) yield { at: emptyUrl, message: 'repoURL is empty', help: required };
  // The path of a dry source may be empty, and the CRD tells when it is absent.
  const isDry = isDrySource({ node }, app);
  if (!path && !chart && !(ref && isInList) && !isDry) {
    const advice = ref ? 'A ref works only under "sources". ' : `For the repository's root, write "path: .". `;
    const message = 'the source has neither a path nor a chart';
    yield { at: get(node, 'path') ?? node, fingerprint: 'path', message, help: advice + required };
  }
  if (isText(chart) && !targetRevision) {
    yield {
      at: get(node, 'targetRevision') ?? node,
      fingerprint: 'targetRevision',
      message: 'a chart needs a targetRevision',
      help: consequence(app, 'spec.source.targetRevision is required if the manifest source is a helm chart'),
    };
  }
}

const HELM_VERSIONS = new Map<string, Feature>([
  ['v2', 'helmV2'],
  ['v4', 'helmV4'],
]);

function* inHelmVersion(source: Source, versions: readonly Version[]): Generator<Diagnostic> {
  const at = fieldOf(source.tooling.settings, 'helm', 'version');
  if (!isText(at) || at.value === 'v3' || rendersNothing(source)) return;
  const feature = HELM_VERSIONS.get(at.value);
  const isKnown = feature ? featureHolds(versions, feature) : 'never';
  if (isKnown === 'always') return;
  yield {
    at,
    sources: [source],
    severity: errorIf(isKnown === 'never'),
    message: `"${at.value}" is not a Helm version that ${isKnown === 'never' ? 'this' : 'every'} Argo CD has`,
    help: `Remove it. ${consequence(source.app, `version '${at.value}' is not supported`)}`,
  };
}

/** Only Argo CD's API minds a repeated name, and Crossplane goes through it. */
function* inSourceNames(app: App, versions: readonly Version[]): Generator<Diagnostic> {
  const isRefused = app.isCrossplane && !app.set ? holds(versions, (version) => isAtLeast(version, '2.14')) : 'never';
  const names = isRefused === 'never' ? [] : app.sources.map(({ node }) => fieldOf(node, 'name')).filter(isText);
  for (const at of names) {
    if (names.find(({ value }) => value === at.value) === at) continue;
    const help = consequence(app, `has duplicate source name: ${at.value}`);
    yield { at, severity: errorIf(isRefused), message: `two sources are named "${at.value}"`, help };
  }
}

export function* inSources(app: App, { versions }: Model): Generator<Diagnostic> {
  if (app.isPartial) return;
  if (app.spec?.kind === 'map' && app.sources.length === 0 && !get(app.spec, 'sourceHydrator')) {
    const help = consequence(app, REQUIRED);
    yield { at: app.spec, fingerprint: 'source', message: 'the Application has no source', help };
  }
  for (const source of app.sources) {
    if (source.node.kind === 'map') yield* [...inLocation(source), ...inHelmVersion(source, versions)];
  }
  yield* inSourceNames(app, versions);
}
