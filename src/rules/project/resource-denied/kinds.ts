// Whether an app's project refuses an object for its kind.

import type { App } from '../../../argocd/application.ts';
import type { Declaration } from '../../../argocd/declaration.ts';
import { entryFor, KIND_LIST_KEYS, KIND_LISTS } from '../../../argocd/project-kinds.ts';
import { whyValueUnverified } from '../../../argocd/sync/options.ts';
import { hasFeature } from '../../../argocd/version.ts';
import { isPresent, unique } from '../../../common/collections.ts';
import type { Span } from '../../../common/file.ts';
import { memoize } from '../../../common/memo.ts';
import type { Scope } from '../../../kube/scope.ts';
import { scopeOf } from '../../../load/destinations.ts';
import type { Model } from '../../../load/model.ts';
import { getRaw, walk } from '../../../yaml/edit.ts';
import { get, getItems } from '../../../yaml/node.ts';
import type { ObjectId } from '../../../yaml/object-id.ts';
import {
  globalProjectNames,
  hasGlobalProjects,
  keepsDefaultList,
  projectsByName,
  projectsOf,
  versionsFor,
} from '../../shared/projects.ts';

export interface KindRefusal {
  /** The key of the list that decides, and the entry or list to show. */
  readonly list: string;
  readonly at: Span;
  readonly isDenied: boolean;
  /** No global project can lift it. */
  readonly isCertain: boolean;
}

const hasKnownLists = memoize(
  ({ spec, isPartial }: Declaration): boolean =>
    spec !== undefined &&
    !isPartial &&
    !KIND_LIST_KEYS.some((key) => [...walk(get(spec, key))].some(whyValueUnverified)),
);

/** Whichever projects these select, they can only add to a list. */
const globalProjects = memoize((model: Model): Declaration[] =>
  globalProjectNames(model).flatMap((name) => projectsByName(model).get(name) ?? []),
);

/** A test for the objects of an app. A refusal holds under every definition of its project and on every release. */
export function kindRefusalsFor(app: App, model: Model): (id: ObjectId) => KindRefusal | undefined {
  const projects = projectsOf(app, model);
  if (projects.length === 0 || !projects.every(hasKnownLists)) return () => undefined;
  const nameReadings = unique(versionsFor(app, model).map((version) => hasFeature(version, 'clusterResourceNames')));
  const isFinal = !hasGlobalProjects(model) && model.installsOf(app).every(({ settings }) => settings !== undefined);

  const refusalBy = (
    project: Declaration,
    id: ObjectId,
    scope: Scope,
    readsNames: boolean,
  ): KindRefusal | undefined => {
    const { allow, deny } = KIND_LISTS[scope];
    const entryIn = ({ spec }: Declaration, key: string): Span | undefined =>
      entryFor(get(spec, key), id, readsNames && scope === 'cluster');
    const denial = entryIn(project, deny);
    if (denial) return { list: deny, at: denial, isDenied: true, isCertain: true };

    const allowed = get(project.spec, allow);
    const allowsAll = scope === 'namespaced' ? !allowed : keepsDefaultList(project, 'clusterResourceWhitelist');
    if (allowsAll || [project, ...globalProjects(model)].some((one) => entryIn(one, allow))) return undefined;
    // An empty list allows no namespaced kind, but it is dropped, and so allows all, once Argo CD saves the project.
    const mayBeDropped = scope === 'namespaced' && getItems(allowed).length === 0;
    return { list: allow, at: allowed ?? project.at, isDenied: false, isCertain: isFinal && !mayBeDropped };
  };

  return (id) => {
    const scope = scopeOf(id, model);
    const scopes: Scope[] = scope ? [scope] : ['namespaced', 'cluster'];
    const answers = projects.flatMap((project) =>
      scopes.flatMap((one) => nameReadings.map((readsNames) => refusalBy(project, id, one, readsNames))),
    );
    const refusals = answers.filter(isPresent);
    if (refusals.length < answers.length) return undefined;
    return refusals.find(({ isCertain }) => !isCertain) ?? refusals[0];
  };
}

/** What apps must share to get the same answers, beside their installs. */
export const projectKeyOf = (app: App): string =>
  JSON.stringify([getRaw(app.spec, 'project'), get(app.spec, 'project')?.kind, getRaw(app.namespace), app.isPartial]);
