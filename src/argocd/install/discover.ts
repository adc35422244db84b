// Finds the Argo CD installs among the objects that a repository applies.
import { objectOf } from '../../kustomize/objects.ts';
import { groupOf, type Resource } from '../../kustomize/resource.ts';
import { CONTAINERS, splitImage } from '../../kustomize/transform/images.ts';
import { groupBy, isPresent, unique } from '../../memo.ts';
import { hasPlaceholder } from '../../placeholder.ts';
import type { Head } from '../../yaml/document.ts';
import { compose, writtenAt } from '../../yaml/edit.ts';
import { fieldsAt, get, isText, itemsAt, type Node, stringAt } from '../../yaml/node.ts';
import type { Manifest } from '../declaration.ts';
import { ANY_3X, isSupported, OLDEST, parseArgoVersion, versionsOfChart } from '../version.ts';
import type { Install } from './install.ts';
import { operatorInstall } from './operator.ts';
import { legacyPluginsIn, type Plugin, pluginIn } from './plugin.ts';
import { isMainContainer, sidecarsOf } from './sidecar.ts';
import { CHART_VERSION, STAND_IN } from './stand-ins.ts';

/** Objects that are applied together: one build, one chart, or the files of one folder. */
export type Group = readonly Manifest[];

export const isRepoServer = ({ kind, name }: Head): boolean =>
  kind === 'Deployment' && /argo-?cd.*repo-server/.test(name);
export const isOperatorResource = (head: Head): boolean => head.kind === 'ArgoCD' && groupOf(head) === 'argoproj.io';

const namesOf = (manifest: Manifest): string[] =>
  [manifest.head, ...((manifest as Partial<Resource>).formerHeads ?? [])].map(({ name }) => name);
const isConfigMap = (manifest: Manifest, name: string): boolean =>
  manifest.head.kind === 'ConfigMap' && namesOf(manifest).includes(name);
const mayShare = (a: string, b: string): boolean => !a || !b || a === b;

interface Core {
  readonly server: Manifest | undefined;
  readonly group: Group;
  readonly namespace: string;
  /** The operator overwrites any other argocd-cm in its namespace. */
  readonly ownsSettings: boolean;
}

export function discoverInstalls(groups: readonly Group[]): Install[] {
  const all = groups.flat();
  const maps = all.filter(({ head }) => head.kind === 'ConfigMap');
  const cores = groups.flatMap(coresOf);
  const strays = groups
    .filter((group) => !group.some(({ head }) => isRepoServer(head)))
    .flatMap((group) =>
      group.filter((manifest) => isConfigMap(manifest, 'argocd-cm')).map((settings) => ({ settings, group })),
    );
  const homeless = strays.filter(
    ({ settings }) => !cores.some(({ namespace }) => mayShare(namespace, settings.head.namespace)),
  );
  const installs = cores.flatMap((core) => {
    const own = get(findMap(core, 'argocd-cm')?.body(), 'data');
    const others = core.ownsSettings
      ? []
      : strays.filter(({ settings }) => mayShare(core.namespace, settings.head.namespace));
    const variants = [own, ...others.map(({ settings }) => dataOf(settings))].filter(isPresent);
    // Which of several argocd-cm a cluster ends up with cannot be told, so each makes an install.
    return (variants.length > 0 ? variants : [undefined]).map((settings) => installOf(core, settings, maps));
  });
  const bare = homeless.map(({ settings, group }) =>
    installOf(
      { server: undefined, group, namespace: settings.head.namespace, ownsSettings: false },
      dataOf(settings),
      maps,
    ),
  );
  return [...installs, ...bare];
}

const dataOf = ({ body, at }: Manifest): Node => get(body(), 'data') ?? compose(at, {});

function coresOf(group: Group): Core[] {
  return group.flatMap((manifest): Core[] => {
    const { head, body } = manifest;
    const namespace = hasPlaceholder(head.namespace) ? '' : head.namespace;
    if (isRepoServer(head)) return [{ server: manifest, group, namespace, ownsSettings: false }];
    const resource = isOperatorResource(head) ? body() : undefined;
    // A patch of a resource that is not shown leaves the rest of it unknown.
    if (!resource || manifest.isPartial) return [];
    const made = operatorInstall(resource).map(objectOf);
    return [
      {
        server: made.find((object) => isRepoServer(object.head)),
        group: [...made, ...group],
        namespace,
        ownsSettings: true,
      },
    ];
  });
}

const findMap = ({ group, namespace }: Core, name: string): Manifest | undefined =>
  group.find((manifest) => isConfigMap(manifest, name) && mayShare(namespace, manifest.head.namespace));

function installOf(core: Core, settings: Node | undefined, maps: readonly Manifest[]): Install {
  const nearby = maps.filter(({ head }) => mayShare(core.namespace, head.namespace));
  const configMap = (name: string): Node | undefined => {
    const own = findMap(core, name);
    if (own && get(own.body(), 'data')) return own.body();
    const others = nearby.filter((manifest) => isConfigMap(manifest, name) && get(manifest.body(), 'data'));
    return groupBy(others, ({ at }) => `${at.file.path} ${at.start}`).size === 1 ? others[0]?.body() : undefined;
  };
  const server = core.server?.body();
  const containers = get(server, ...CONTAINERS);
  const volumes = get(server, 'spec', 'template', 'spec', 'volumes');
  const main = itemsAt(containers).find(isMainContainer);
  const isStandIn = stringAt(server, 'metadata', 'annotations', STAND_IN) !== '';
  const isPartial = !isStandIn && core.server?.isPartial === true;
  const sidecars =
    containers?.kind === 'list'
      ? sidecarsOf({ containers: containers.items, volumes, isPartial, configMap })
      : undefined;
  const mounted = (sidecars ?? []).map(({ plugin }) => plugin).filter(isPresent);
  const isInGroup = (manifest: Manifest): boolean =>
    core.group.includes(manifest) || manifest.at.file.text.includes('ConfigManagementPlugin');
  const defined = nearby.filter(isInGroup).flatMap(definitionsIn);
  const isSame = (a: Plugin, b: Plugin): boolean =>
    a.name === b.name || (a.at.file === b.at.file && a.at.start === b.at.start);
  return {
    at: core.server?.at ?? settings,
    namespace: core.namespace || undefined,
    ...versionOf(server, main),
    settings: settings?.kind === 'unknown' ? undefined : settings,
    parameters: get(configMap('argocd-cmd-params-cm'), 'data'),
    main,
    // A patch that adds no sidecar says nothing of them.
    sidecars: get(main, 'image') || sidecars?.length ? sidecars : undefined,
    isPodPartial: isPartial,
    definitions: unique([...mounted, ...defined.filter((plugin) => !mounted.some((other) => isSame(plugin, other)))]),
    legacyPlugins: legacyPluginsIn(get(settings, 'configManagementPlugins')),
  };
}

function definitionsIn({ body }: Manifest): Plugin[] {
  const isPluginFile = (value: Node): boolean =>
    isText(value)
      ? /^[{ ]*"?kind"?: *["']?ConfigManagementPlugin/m.test(value.value)
      : stringAt(value, 'kind') === 'ConfigManagementPlugin';
  return [...fieldsAt(body(), 'data').values()].filter(isPluginFile).map(pluginIn);
}

function versionOf(server: Node | undefined, main: Node | undefined): Pick<Install, 'versions' | 'versionFrom'> {
  const image = get(main, 'image');
  const { name, tag } = splitImage(writtenAt(image));
  // Other builds, such as Red Hat's, number their images differently.
  const tagged = /(^|\/)argo-?cd$/.test(name) ? parseArgoVersion(tag) : undefined;
  if (tagged && tagged.major >= 2 && tagged.major < 10)
    return { versions: [isSupported(tagged) ? tagged : OLDEST], versionFrom: image };
  const chart = get(server, 'metadata', 'annotations', CHART_VERSION);
  const versions = versionsOfChart(writtenAt(chart));
  return versions.length > 0 ? { versions, versionFrom: chart } : { versions: ANY_3X };
}
