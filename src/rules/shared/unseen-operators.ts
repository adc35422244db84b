// A source that was not rendered may hold the operator of a custom resource: its webhook, or another copy of its CRD.

import type { App, Source } from '../../argocd/application.ts';
import { rendersNothing } from '../../argocd/source/spec.ts';
import { whyNotDownloaded } from '../../argocd/source/value-files.ts';
import { destinationNamespaceOf } from '../../argocd/sync/destination.ts';
import { groupBy, unique } from '../../common/collections.ts';
import type { Gap } from '../../common/gap.ts';
import { cached, memoize } from '../../common/memo.ts';
import { groupDefinedBy, projectOf } from '../../kube/crd.ts';
import type { KubeObject } from '../../kube/object.ts';
import { isCrd } from '../../kube/scope.ts';
import { clusterOf } from '../../load/destinations.ts';
import { knownOutputOf } from '../../load/known-output.ts';
import type { Model } from '../../load/model.ts';
import { getRaw } from '../../yaml/edit.ts';
import { appliedBy, appliedOutputs } from './applied.ts';
import { fleetsOf } from './fleets.ts';
import type { ValidatedObject } from './validated.ts';

export interface UnseenOperator {
  /** An app that may bring a mutating webhook for the kind. */
  readonly withWebhook: App | undefined;
  /** An app that may bring another CRD for the kind than the one in sight. */
  readonly withCrd: App | undefined;
}

const NONE: UnseenOperator = { withWebhook: undefined, withCrd: undefined };

/** A reason counts only if it holds for every app that deploys the object. */
export function unseenOperatorOf({ crd, sources = [] }: ValidatedObject, model: Model): UnseenOperator {
  if (!crd) return NONE;
  const known = cached(operatorCacheOf(model), crd, () => new Map());
  const ofApps = sources.map(({ app }) => cached(known, app, () => operatorFor(app, crd, model)));
  const inEvery = (key: keyof UnseenOperator): App | undefined =>
    ofApps.every((one) => one[key]) ? ofApps[0]?.[key] : undefined;
  return { withWebhook: inEvery('withWebhook'), withCrd: inEvery('withCrd') };
}

const operatorCacheOf = memoize((_model: Model) => new Map<KubeObject, Map<App, UnseenOperator>>());

function operatorFor(app: App, crd: KubeObject, model: Model): UnseenOperator {
  const byCluster = unseenByCluster(model);
  const group = groupDefinedBy(crd.id);
  const showsGroup = (source: Source): boolean => model.groupSigns?.get(source)?.mayGovern(group) ?? false;
  const unseen = unique([clusterOf(app, model), undefined])
    .flatMap((cluster) => byCluster.get(cluster) ?? [])
    .filter((source) => showsGroup(source) || !wasSearched(source, model));
  if (unseen.length === 0) return NONE;

  const owners = ownersOfCrds(model).get(crd) ?? [];
  const project = projectOf(group);
  const namespaces = new Set(owners.map(destinationNamespaceOf).filter(Boolean));
  const likely =
    unseen.find(showsGroup) ??
    unseen.find((source) => project && namesOf(source, model).includes(project)) ??
    unseen.find((source) => namespaces.has(destinationNamespaceOf(source.app)));
  // Where the CRD comes without its controller, that may be in any source.
  const possible = likely ?? (owners.some((owner) => runsController(owner, model)) ? undefined : unseen[0]);

  // An app applies its own CRD first. Loose apps of one folder may be for several clusters, each with its own.
  if (owners.includes(app)) return { withWebhook: possible?.app, withCrd: undefined };
  const isSameCluster = sureFleets(model).some((fleet) => fleet.has(app) && owners.some((owner) => fleet.has(owner)));
  return { withWebhook: possible?.app, withCrd: (isSameCluster ? likely : possible)?.app };
}

const sureFleets = memoize((model: Model): ReadonlySet<App>[] =>
  fleetsOf(model).flatMap(({ apps, isOnlyFolder }) => (isOnlyFolder ? [] : [new Set(apps)])),
);

const ownersOfCrds = memoize((model: Model): ReadonlyMap<KubeObject, readonly App[]> => {
  const entries = appliedOutputs(model).flatMap(({ objects, sources }) => {
    const apps = sources.map(({ app }) => app);
    return objects.filter(({ id }) => isCrd(id)).map((crd) => [crd, apps] as const);
  });
  return new Map(entries);
});

const runsController = ({ sources }: App, model: Model): boolean =>
  sources.some((source) =>
    appliedBy(source, model)?.objects.some(({ id }) => /^(Deployment|StatefulSet|DaemonSet)$/.test(id.kind)),
  );

/** The text to search for an operator's name. This repository's URL is left out, since many sources share it. */
function namesOf(source: Source, model: Model): string {
  const { app, repoURL, chart, path, contents } = source;
  const url = getRaw(repoURL);
  const dependencies = contents.chart?.dependencies.map(({ name }) => name) ?? [];
  const gaps = model.outputOf(source)?.gaps.flatMap(({ why }) => (why === 'fault' ? [] : [why.skipped ?? why.message]));
  return [app.label, model.isSelf(url) ? '' : url, getRaw(chart), getRaw(path), dependencies, gaps].join(' ');
}

const unseenByCluster = memoize((model: Model) =>
  groupBy(
    model.sources.filter((source) => mayHideObjects(source, model)),
    ({ app }) => clusterOf(app, model),
  ),
);

/** These gaps leave a value unknown, and hide no object. */
const isOfValue = ({ why }: Gap): boolean => why !== 'fault' && why.reason === 'transformer';

function mayHideObjects(source: Source, model: Model): boolean {
  if (rendersNothing(source) || source.folder?.kind === 'absent') return false;
  if (model.isUnchanged(source)) return true;
  const output = knownOutputOf(source, model);
  return !output || (!output.isPrinted && !output.gaps.every(isOfValue));
}

/** Whether it is an unchanged chart whose text is all at hand, so that `groupSigns` would show a CRD or a webhook in it. */
function wasSearched(source: Source, model: Model): boolean {
  const { contents, valueFiles } = source;
  const { chart } = contents;
  if (!chart || !model.isUnchanged(source) || valueFiles.some(whyNotDownloaded)) return false;
  return chart.dependencies.every(({ local, remote }) => local !== undefined || remote?.pulled.status === 'found');
}

/** A sentence for a finding that rests on a CRD which this app may replace. */
export const mayBringCrd = ({ label }: App): string =>
  `The app "${label}" was not rendered in full, and may give the cluster another CRD for this kind.`;
