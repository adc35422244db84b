import type { App } from '../../argocd/application.ts';
import type { Declaration } from '../../argocd/declaration.ts';
import { settingOf, watchedNamespaces, watches } from '../../argocd/install/install.ts';
import { listsNamespace } from '../../argocd/project.ts';
import { fieldOf } from '../../argocd/source/spec.ts';
import type { Version } from '../../argocd/version.ts';
import { groupBy, unique } from '../../common/collections.ts';
import { memoize } from '../../common/memo.ts';
import type { Model } from '../../load/model.ts';
import { getRaw, walk } from '../../yaml/edit.ts';
import { get, getFields, isText, type Node } from '../../yaml/node.ts';
import { hasPlaceholder } from '../../yaml/placeholder.ts';

/** Argo CD reads projects only from its own namespace, not from those that it merely watches for apps. */
function isOutOfReach(project: Declaration, app: App, model: Model): boolean {
  const projectNamespace = getRaw(project.namespace);
  const appNamespace = getRaw(app.namespace);
  const installs = model.installsOf(app);
  if (projectNamespace === '' || installs.some(({ namespace }) => !namespace)) return false;
  if (installs.some((install) => install.namespace === projectNamespace && watches(install, appNamespace)))
    return false;

  // Otherwise the project may belong to an install that the repository does not show.
  const isAppOfKnownInstall = installs.some(({ namespace }) => namespace === appNamespace);
  const isOnlyWatched = listsNamespace(installs.flatMap(watchedNamespaces), projectNamespace);
  return isAppOfKnownInstall || isOnlyWatched;
}

/** The Argo CD releases that may load the app. */
export const versionsFor = (app: App, model: Model): Version[] =>
  unique(model.installsOf(app).flatMap(({ versions }) => versions));

export const projectsByName = memoize(
  (model: Model): ReadonlyMap<string, Declaration[]> =>
    groupBy(
      model.declarations.filter(({ kind }) => kind === 'AppProject'),
      ({ name }) => getRaw(name),
    ),
);

/** Every definition of the app's project. A finding must hold under each, as they may be for different clusters. */
export function projectsOf(app: App, model: Model): Declaration[] {
  const name = projectNameOf(app);
  const definitions = name === undefined ? undefined : projectsByName(model).get(name);
  return (definitions ?? []).filter((project) => !isOutOfReach(project, app, model));
}

/** Undefined where it is not known. A fragment of an app may get its project from elsewhere. */
function projectNameOf({ spec, isPartial }: App): string | undefined {
  const project = fieldOf(spec, 'project');
  if (project) return isText(project) ? project.value : undefined;
  return isPartial ? undefined : 'default';
}

/** Whether the project's lists are all there, with nothing left for another tool or for Crossplane to add. */
const isWhole = memoize((spec: Node): boolean => {
  if ([spec, ...walk(get(spec, 'destinations'))].some(hasCrossplaneReference)) return false;
  const values = ['sourceRepos', 'destinations', 'sourceNamespaces'].flatMap((key) => [...walk(get(spec, key))]);
  return !values.some((node) => node.kind === 'unknown' || (isText(node) && hasPlaceholder(node.value)));
});

/** A key such as `serverRef` or `sourceReposSelector`, which Crossplane resolves to values later. */
const hasCrossplaneReference = (node: Node): boolean =>
  [...getFields(node).keys()].some((key) => /(Refs?|Selector)$/.test(key));

/** The app's projects, or none if the lists of any are only partly known. */
export function fullyKnownProjects(app: App, model: Model): Declaration[] {
  const projects = projectsOf(app, model);
  return projects.every(({ spec, isPartial }) => spec && !isPartial && isWhole(spec)) ? projects : [];
}

/** Argo CD creates `default` with lists that permit all. Applying a manifest over it leaves those that it does not state. */
export const keepsDefaultList = (
  { name, spec }: Declaration,
  list: 'sourceRepos' | 'destinations' | 'clusterResourceWhitelist',
): boolean => getRaw(name) === 'default' && !getFields(spec).has(list);

/** Global projects add their lists to others, by label. */
export const hasGlobalProjects = ({ installs }: Model): boolean =>
  installs.some(({ settings }) => get(settings, 'globalProjects'));

/** The names of the global projects. Defining one does not suggest that the apps' own projects are defined here. */
export const globalProjectNames = ({ installs }: Model): string[] =>
  installs.flatMap((install) =>
    [...(settingOf(install, 'globalProjects') ?? '').matchAll(/projectName: *["']?([\w.-]+)/g)].map(
      ([, name = '']) => name,
    ),
  );
