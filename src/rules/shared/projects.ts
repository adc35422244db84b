import type { App } from '../../argocd/application.ts';
import type { Declaration } from '../../argocd/declaration.ts';
import { watchedNamespaces } from '../../argocd/install/install.ts';
import { listsNamespace } from '../../argocd/project.ts';
import { fieldOf } from '../../argocd/source/spec.ts';
import type { Model } from '../../load/model.ts';
import { groupBy, memoize } from '../../memo.ts';
import { hasPlaceholder } from '../../placeholder.ts';
import { unknownIn, walk, writtenAt } from '../../yaml/edit.ts';
import { get, isText, type Node } from '../../yaml/node.ts';

/** Argo CD reads projects only from its own namespace, not from those that it merely watches for apps. */
export function isOutsideControlPlane({ namespace }: Declaration, { installs }: Model): boolean {
  const name = writtenAt(namespace);
  const watched = installs.flatMap(watchedNamespaces);
  return (
    name !== '' &&
    installs.every((install) => install.namespace && install.namespace !== name) &&
    listsNamespace(watched, name)
  );
}

export const projectsByName = memoize(
  (model: Model): ReadonlyMap<string, Declaration[]> =>
    groupBy(
      model.declarations.filter(({ kind }) => kind === 'AppProject'),
      ({ name }) => writtenAt(name),
    ),
);

/** Every definition of the app's project. A finding must hold under each, as they may be for different clusters. */
export function projectsOf(app: App, model: Model): Declaration[] {
  const project = fieldOf(app.spec, 'project');
  const name = isText(project) ? project.value : project || app.isPartial ? undefined : 'default';
  return (name ? (projectsByName(model).get(name) ?? []) : []).filter(
    (declaration) => !isOutsideControlPlane(declaration, model),
  );
}

/** Whether a list of the project is all there, with nothing left for another tool or for Crossplane to add. */
export const isWhole = memoize((spec: Node): boolean => {
  const lists = ['sourceRepos', 'destinations', 'sourceNamespaces'].map((key) => get(spec, key));
  const hasReference = [spec, ...walk(lists[1])].some(
    (node) => node.kind === 'map' && [...node.fields.keys()].some((key) => /(Refs?|Selector)$/.test(key)),
  );
  return (
    !hasReference &&
    !lists.some((list) => unknownIn(list) || [...walk(list)].some((node) => isText(node) && hasPlaceholder(node.value)))
  );
});

export function judgedProjects(app: App, model: Model): Declaration[] {
  const projects = projectsOf(app, model);
  return projects.every(({ spec, isPartial }) => spec && !isPartial && isWhole(spec)) ? projects : [];
}

/** Global projects add their lists to others, by label. */
export const hasGlobalProjects = ({ installs }: Model): boolean =>
  installs.some(({ settings }) => get(settings, 'globalProjects'));
