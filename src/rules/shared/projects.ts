import type { App } from '../../argocd/application.ts';
import type { Declaration } from '../../argocd/declaration.ts';
import { settingOf, watchedNamespaces, watches } from '../../argocd/install/install.ts';
import { listsNamespace } from '../../argocd/project.ts';
import { fieldOf } from '../../argocd/source/spec.ts';
import type { Version } from '../../argocd/version.ts';
import { groupBy, unique } from '../../common/collections.ts';
import { memoize } from '../../common/memo.ts';
import type { Model } from '../../load/model.ts';
import { getRaw, unknownIn, walk } from '../../yaml/edit.ts';
import { get, isText, type Node } from '../../yaml/node.ts';
import { hasPlaceholder } from '../../yaml/placeholder.ts';

/** Argo CD reads projects only from its own namespace, not from those that it merely watches for apps. */
function isOutOfReach(project: Declaration, app: App, model: Model): boolean {
  const [home, appHome] = [getRaw(project.namespace), getRaw(app.namespace)];
  const installs = model.installsOf(app);
  if (home === '' || installs.some(({ namespace }) => !namespace)) return false;
  const isRead = installs.some((install) => install.namespace === home && watches(install, appHome));
  const isAppAtHome = installs.some(({ namespace }) => namespace === appHome);
  return !isRead && (isAppAtHome || listsNamespace(installs.flatMap(watchedNamespaces), home));
}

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
  const project = fieldOf(app.spec, 'project');
  const name = isText(project) ? project.value : project || app.isPartial ? undefined : 'default';
  return (name ? (projectsByName(model).get(name) ?? []) : []).filter(
    (declaration) => !isOutOfReach(declaration, app, model),
  );
}

/** Whether a list of the project is all there, with nothing left for another tool or for Crossplane to add. */
const isWhole = memoize((spec: Node): boolean => {
  const lists = ['sourceRepos', 'destinations', 'sourceNamespaces'].map((key) => get(spec, key));
  const hasReference = [spec, ...walk(lists[1])].some(
    (node) => node.kind === 'map' && [...node.fields.keys()].some((key) => /(Refs?|Selector)$/.test(key)),
  );
  return (
    !hasReference &&
    !lists.some((list) => unknownIn(list) || [...walk(list)].some((node) => isText(node) && hasPlaceholder(node.value)))
  );
});

export function fullyKnownProjects(app: App, model: Model): Declaration[] {
  const projects = projectsOf(app, model);
  return projects.every(({ spec, isPartial }) => spec && !isPartial && isWhole(spec)) ? projects : [];
}

/** Global projects add their lists to others, by label. */
export const hasGlobalProjects = ({ installs }: Model): boolean =>
  installs.some(({ settings }) => get(settings, 'globalProjects'));

/** The names of those projects. They tell nothing of where the projects that apps name are defined. */
export const globalProjectNames = ({ installs }: Model): string[] =>
  installs.flatMap((install) =>
    [...(settingOf(install, 'globalProjects') ?? '').matchAll(/projectName: *["']?([\w.-]+)/g)].map(
      ([, name = '']) => name,
    ),
  );
