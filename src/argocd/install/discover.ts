// Finds the Argo CD installs among the objects that a repository applies.

import { isPresent, unique } from '../../common/collections.ts';
import { haveSameStart } from '../../common/file.ts';
import { groupOf, type KubeObject, objectOf } from '../../kube/object.ts';
import { compose } from '../../yaml/edit.ts';
import { get, getFields, getItems, getString, getText, type Node } from '../../yaml/node.ts';
import type { ObjectId } from '../../yaml/object-id.ts';
import { hasPlaceholder } from '../../yaml/placeholder.ts';
import { configMapsOf, isConfigMap, isPatch, mayBeSameNamespace, pluginFilesIn } from './config-maps.ts';
import type { Install } from './install.ts';
import { operatorInstall } from './operator.ts';
import { legacyPluginsIn, type Plugin, pluginIn } from './plugin.ts';
import { CONTAINERS, podOf } from './pod.ts';
import { argoVersionOf } from './release.ts';
import { sidecarsOf } from './sidecar.ts';
import { formOf } from './stubs.ts';

/** Objects that are applied together: one build, one chart, or the files of one folder. */
export type Group = readonly KubeObject[];

export const isRepoServer = ({ kind, name }: ObjectId): boolean =>
  kind === 'Deployment' && name.includes('repo-server');
export const isSetController = ({ kind, name }: ObjectId): boolean =>
  kind === 'Deployment' && name.includes('applicationset');
export const isOperatorResource = (id: ObjectId): boolean => id.kind === 'ArgoCD' && groupOf(id) === 'argoproj.io';

/** An install before its argocd-cm is chosen. */
interface Core {
  readonly server: KubeObject | undefined;
  readonly group: Group;
  readonly namespace: string;
  /** The argocd-cm that the operator writes, over any other in its namespace. */
  readonly operatorSettings?: Node;
  /** Only a patch of its repo-server or `ArgoCD` resource is shown. */
  readonly isPatch: boolean;
}

interface Settings {
  readonly data: Node;
  readonly group: Group;
  readonly namespace: string;
}

export function discoverInstalls(groups: readonly Group[]): Install[] {
  const shared = groups.flat().filter(({ id }) => id.kind === 'ConfigMap' || isSetController(id));
  const cores = groups.flatMap(coresOf);
  const looseSettings = groups.filter((group) => !group.some(isServer)).flatMap(settingsIn);
  const installs = cores.flatMap((core) =>
    variantsOf(core, looseSettings).map((data) => installOf(core, data, shared)),
  );
  const bare = looseSettings
    .filter(({ namespace }) => !cores.some((core) => mayBeSameNamespace(core.namespace, namespace)))
    .map(({ data, group, namespace }) =>
      installOf({ server: undefined, group, namespace, isPatch: false }, data, shared),
    );
  return [...installs, ...bare];
}

const namespaceOf = ({ id }: KubeObject): string => (hasPlaceholder(id.namespace) ? '' : id.namespace);

/** The chart may be given any name, but then it is labelled, or is a stub. */
function isServer({ id, body }: KubeObject): boolean {
  if (!isRepoServer(id)) return false;
  const isLabelled = (): boolean => getString(body(), 'metadata', 'labels', 'app.kubernetes.io/part-of') === 'argocd';
  return /argo-?cd.*repo-server/.test(id.name) || formOf(body()) !== undefined || isLabelled();
}

function coresOf(group: Group): Core[] {
  return group.flatMap((object): Core[] => {
    const resource = isOperatorResource(object.id) ? object.body() : undefined;
    if (!resource && !isServer(object)) return [];
    const common = { namespace: namespaceOf(object), isPatch: isPatch(object) };
    if (!resource) return [{ ...common, server: object, group }];
    const made = operatorInstall(resource).map(objectOf);
    const operatorSettings = settingsIn(made)[0]?.data;
    return [{ ...common, server: made.find(isServer), group: [...made, ...group], operatorSettings }];
  });
}

/** An argocd-cm that comes from upstream untouched is left out, since people edit that one in the cluster. */
function settingsIn(group: Group): Settings[] {
  return group
    .filter((object) => isConfigMap(object, 'argocd-cm'))
    .flatMap((object) => {
      const body = object.body();
      const data = get(body, 'data') ?? compose(object.at, {});
      const isUpstream = formOf(body) ? formOf(body) === 'manifests' : object.at.file.origin.kind === 'foreign';
      const isTouched = [...getFields(data).values()].some(({ file }) => file.origin.kind !== 'foreign');
      return isUpstream && !isTouched ? [] : [{ data, group, namespace: namespaceOf(object) }];
    });
}

/** Which of several argocd-cm a cluster ends up with cannot be told, so each makes an install. */
function variantsOf(core: Core, looseSettings: readonly Settings[]): (Node | undefined)[] {
  if (core.operatorSettings) return [core.operatorSettings];
  const all = [...settingsIn(core.group), ...looseSettings]
    .filter(({ namespace }) => mayBeSameNamespace(core.namespace, namespace))
    .map(({ data }) => data);
  // An empty one comes with the install, and is there to be replaced.
  const filled = all.filter((data) => data.kind !== 'map' || data.fields.size > 0);
  return filled.length > 0 ? filled : [all[0]];
}

/** The one that is applied with the install, or else any in its namespace. */
function setControllersOf({ group, namespace }: Core, all: readonly KubeObject[]): Node[] {
  const isController = (object: KubeObject): boolean =>
    isSetController(object.id) && mayBeSameNamespace(namespace, namespaceOf(object));
  const own = group.filter(isController);
  return (own.length > 0 ? own : all.filter(isController)).flatMap(({ body }) => getItems(body(), ...CONTAINERS));
}

function installOf(core: Core, data: Node | undefined, all: readonly KubeObject[]): Install {
  const maps = configMapsOf(core.group, all, core.namespace);
  const server = core.server?.body();
  const pod = podOf(server, core.isPatch);
  const sidecars = sidecarsOf(pod, maps);
  const mounted = (sidecars ?? []).map(({ plugin }) => plugin).filter(isPresent);
  const defined = maps.withPlugins.flatMap(pluginFilesIn).map(pluginIn);
  const isSame = (a: Plugin, b: Plugin): boolean => a.name === b.name || haveSameStart(a.at, b.at);
  // A patch of an `ArgoCD` resource shows what it sets, but not that the rest has its default.
  const isPartlySet = core.isPatch && core.operatorSettings !== undefined;
  const settings = data?.kind === 'unknown' || isPartlySet ? undefined : data;
  return {
    at: core.server?.at ?? data,
    namespace: core.namespace || undefined,
    ...argoVersionOf(server, pod.main),
    settings,
    buildOptions: isPartlySet ? getText(data, 'kustomize.buildOptions') : undefined,
    parameters: get(maps.find('argocd-cmd-params-cm')?.body(), 'data'),
    main: pod.main,
    setControllers: setControllersOf(core, all),
    // A patch that adds no sidecar says nothing of them.
    sidecars: pod.isPartial && !sidecars?.length ? undefined : sidecars,
    isPodPartial: server !== undefined && pod.isPartial,
    definitions: unique([...mounted, ...defined.filter((plugin) => !mounted.some((other) => isSame(plugin, other)))]),
    legacyPlugins: legacyPluginsIn(get(settings, 'configManagementPlugins')),
  };
}
