// Whether there may be apps that load this repository's folders, and that are not in the model.

import type { App, Source } from '../argocd/application.ts';
import { argoKindOf } from '../argocd/declaration.ts';
import { memoize } from '../common/memo.ts';
import { urlsInNode, valuesNameThisRepository, valuesOfSource } from '../load/app-signs.ts';
import type { Model } from '../load/model.ts';
import type { RenderOutput } from '../render/output.ts';
import { dirName } from '../tree/paths.ts';
import { repoKey } from '../tree/repo-url.ts';
import { getRaw } from '../yaml/edit.ts';
import { rootProducers } from './roots.ts';

/** Whether the loader knows that it has left some apps out. */
export const hasUnloadedApps = ({ unrenderedApps, sets, unsettled, hasIgnoredApps }: Model): boolean =>
  unrenderedApps.length > 0 || unsettled !== undefined || hasIgnoredApps || sets.some(({ isStopped }) => isStopped);

/** Most sources with an unknown output hold only workloads, so this needs a sign that the source declares apps. */
export function mayDeclareHiddenApps(source: Source, model: Model): boolean {
  const { revision, repoURL, app } = source;
  const isElsewhere = revision.kind === 'registry' || !model.isSelf(getRaw(repoURL));
  const output = model.outputOf(source);
  if (isElsewhere && !output && valuesNameThisRepository(valuesOfSource(source), model)) return true;
  // The apps in another repository are not followed.
  if (isElsewhere && output && model.childrenOf(source).length === 0 && declaresAppsHere(model)(output)) return true;

  const isUnfetched = isElsewhere && revision.kind === 'unverified' && source.path !== undefined;
  const isUnread = (isUnfetched && ownersOfSelf(model).has(ownerOf(source))) || (output && lacksJsonnet(output));
  return isUnread === true && mayBeAppOfApps(app, model);
}

const lacksJsonnet = memoize(({ gaps }: RenderOutput): boolean =>
  gaps.some(({ why }) => why !== 'fault' && why.reason === 'jsonnet'),
);

/** An app of apps is applied by hand, or deploys to the namespace that holds the apps. */
function mayBeAppOfApps(app: App, model: Model): boolean {
  const destination = getRaw(app.spec, 'destination', 'namespace');
  return (destination !== '' && destination === getRaw(app.namespace)) || appsOfRoots(model).has(app);
}

const appsOfRoots = memoize(
  (model: Model): ReadonlySet<App> => new Set(rootProducers(model).flatMap(({ apps }) => apps)),
);

/** The host and the organisation. A third party's repository holds no app that points here. */
const ownerOf = ({ repoURL }: Source): string => dirName(repoKey(getRaw(repoURL)) ?? '');

const ownersOfSelf = memoize(({ sources, isSelf }: Model): ReadonlySet<string> => {
  const owners = sources.filter(({ repoURL }) => isSelf(getRaw(repoURL))).map(ownerOf);
  return new Set(owners.filter((owner) => owner !== ''));
});

const declaresAppsHere = memoize(({ isSelf }: Model) =>
  memoize(({ objects }: RenderOutput): boolean => {
    const apps = objects.filter(({ id }) => argoKindOf(id)?.startsWith('Application'));
    return apps.some(({ body }) => urlsInNode(body()).some((url) => isSelf(url)));
  }),
);
