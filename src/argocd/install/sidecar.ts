// Follows a repo-server sidecar from its mounts, through volumes and ConfigMap keys, to the plugin.yaml that it runs.
import { hasPlaceholder } from '../../placeholder.ts';
import { didYouMean, nearest } from '../../suggest.ts';
import { isWithin } from '../../tree/paths.ts';
import { unknownIn, walk, writtenAt } from '../../yaml/edit.ts';
import {
  fieldsAt,
  get,
  isText,
  itemsAt,
  keyOf,
  type Node,
  type Spot,
  stringAt,
  textAt,
  textsAt,
} from '../../yaml/node.ts';
import { type Plugin, pluginIn } from './plugin.ts';

export interface Link {
  readonly at: Spot;
  readonly message: string;
}

export interface SidecarFault extends Link {
  readonly help: string;
  readonly isCertain: boolean;
}

export interface Sidecar {
  readonly name: string;
  readonly container: Node;
  /** Undefined where the image may hold its own, or the chain cannot be followed. */
  readonly plugin: Plugin | undefined;
  readonly faults: readonly SidecarFault[];
  /** The steps from the container to its plugin.yaml. */
  readonly chain: readonly Link[];
}

export interface Pod {
  readonly containers: readonly Node[];
  readonly volumes: Node | undefined;
  readonly isPartial: boolean;
  /** The ConfigMap of a name, if the repository shows exactly one. */
  configMap(name: string): Node | undefined;
}

const SERVER = '/var/run/argocd/argocd-cmp-server';
const SOCKETS = '/home/argocd/cmp-server/plugins';
const CONFIG = '/home/argocd/cmp-server/config';

/** Volumes that some standard install gives the repo-server without their being written down. */
const BUILT_IN_VOLUMES =
  /^(var-files|plugins(-home)?|tmp|ssh-known-hosts|tls-certs|gpg-key(s|ring)|helm-working-dir|cmp-tmp-volume|argocd-(repo-server-tls|cmd-params-cm|operator-redis-tls|repo-server-mtls)|kube-api-access.*|redis-initial-pass|trusted-ca.*|repo-server-ca-trust)$/;

export const isMainContainer = (container: Node): boolean =>
  /^(argocd-)?repo-server$/.test(stringAt(container, 'name'));

const mountPathOf = (mount: Node): string => stringAt(mount, 'mountPath').replace(/(.)\/+$/, '$1');
const wordsOf = (container: Node): string =>
  ['command', 'args']
    .flatMap((key) => textsAt(container, key))
    .map(({ value }) => value)
    .join(' ');

export function sidecarsOf(pod: Pod): Sidecar[] {
  const runsPlugin = (container: Node): boolean =>
    unknownIn(container) !== undefined ||
    wordsOf(container).includes('cmp-server') ||
    itemsAt(container, 'volumeMounts').some(
      (mount) => mountPathOf(mount).includes('cmp-server') || stringAt(mount, 'name') === 'plugins',
    );
  return pod.containers
    .filter((container) => !isMainContainer(container) && runsPlugin(container))
    .map((container) => new Inspection(container, pod).run());
}

class Inspection {
  private readonly faults: SidecarFault[] = [];
  private readonly chain: Link[] = [];
  private readonly name: string;
  private readonly mounts: readonly Node[];
  /** Argo CD's own image is known to hold no plugin.yaml, and nothing under /var/run/argocd. */
  private readonly hasStockImage: boolean;

  constructor(
    private readonly container: Node,
    private readonly pod: Pod,
  ) {
    this.name = stringAt(container, 'name');
    this.mounts = itemsAt(container, 'volumeMounts');
    const image = stringAt(container, 'image');
    this.hasStockImage = image === '' || /(^|\/)argoproj\/argocd[:@]|\.Values\.global\.image\.repository/.test(image);
  }

  run(): Sidecar {
    const { name, container, faults, chain } = this;
    if (unknownIn(container) || this.pod.volumes?.kind === 'unknown')
      return { name, container, plugin: undefined, faults, chain };
    chain.push({ at: get(container, 'name') ?? container, message: `the sidecar "${name}"` });
    this.checkVolumes();
    this.checkServer();
    this.checkSockets();
    const file = this.configFile();
    return { name, container, plugin: file && pluginIn(file), faults, chain };
  }

  private fault(at: Spot, message: string, help: string, isCertain = true): undefined {
    this.faults.push({ at, message, help, isCertain: isCertain && !this.pod.isPartial });
  }

  private volumeOf(mount: Node | undefined): Node | undefined {
    return mount && itemsAt(this.pod.volumes).find((volume) => stringAt(volume, 'name') === stringAt(mount, 'name'));
  }

  /** The innermost mount that holds a path. */
  private mountOver(path: string): Node | undefined {
    const holding = this.mounts.filter((mount) => isWithin(path, mountPathOf(mount)));
    return holding.sort((a, b) => mountPathOf(b).length - mountPathOf(a).length)[0];
  }

  private checkVolumes(): void {
    const declared = itemsAt(this.pod.volumes).map((volume) => stringAt(volume, 'name'));
    for (const name of this.mounts.map((mount) => textAt(mount, 'name'))) {
      if (
        !name ||
        declared.includes(name.value) ||
        BUILT_IN_VOLUMES.test(name.value) ||
        [name.value, ...declared].some(hasPlaceholder)
      )
        continue;
      const guess = didYouMean(nearest(name.value, [...declared, 'var-files', 'plugins']));
      const help = `${guess}Declare it under the repo-server's volumes. Kubernetes would refuse the Deployment with: Not found: "${name.value}"`;
      this.fault(name, `the sidecar "${this.name}" mounts the volume "${name.value}", which is not declared`, help);
    }
  }

  private checkServer(): void {
    const command = get(this.container, 'command');
    if (!command || textsAt(command)[0]?.value !== SERVER || this.mountOver(SERVER)) return;
    const help =
      'Mount the volume var-files at /var/run/argocd. The container would fail to start with: no such file or directory';
    this.fault(
      command,
      `the sidecar "${this.name}" starts ${SERVER}, but mounts nothing there`,
      help,
      this.hasStockImage,
    );
  }

  private checkSockets(): void {
    const isMoved = (container: Node): boolean =>
      [...walk(get(container, 'env'))].some((node) => isText(node) && node.value === 'ARGOCD_PLUGINSOCKFILEPATH');
    if (this.pod.containers.some(isMoved) || get(this.container, 'envFrom')) return;
    const mount = this.mountOver(SOCKETS);
    const volume = this.volumeOf(mount);
    const readOnly = get(volume, 'configMap') ?? get(volume, 'secret');
    const help = `Mount the shared, writable volume "plugins" at ${SOCKETS}. Argo CD would report: couldn't find cmp-server plugin`;
    if (readOnly) {
      this.fault(
        keyOf(readOnly),
        `the folder for the plugin sockets is read-only, so the sidecar "${this.name}" cannot listen`,
        help,
      );
    } else if (!mount) {
      this.fault(
        get(this.container, 'volumeMounts') ?? this.container,
        `the sidecar "${this.name}" does not share the folder for the plugin sockets`,
        help,
        this.hasStockImage,
      );
    }
  }

  private configFile(): Node | undefined {
    const words = wordsOf(this.container);
    const path = `${(/--config-dir-path[= ]+(\S+)/.exec(words)?.[1] ?? CONFIG).replace(/\/+$/, '')}/plugin.yaml`;
    const mount = this.mountOver(path);
    const exits = 'The sidecar would exit at start with: no such file or directory';
    if (!mount) {
      const near = this.mounts
        .map((other) => textAt(other, 'mountPath'))
        .find((other) => other?.value.includes('cmp-server/config'));
      const isWrapped = /\b(ba)?sh\b/.test(words);
      if (isWrapped || !(this.hasStockImage || near)) return undefined;
      const at = near ?? get(this.container, 'volumeMounts') ?? this.container;
      return this.fault(
        at,
        `the sidecar "${this.name}" has nothing at ${path}`,
        `Mount its config under exactly that name. ${exits}`,
        this.hasStockImage,
      );
    }
    const volume = this.volumeOf(mount);
    const mapName = textAt(volume, 'configMap', 'name');
    const data = get(mapName && this.pod.configMap(mapName.value), 'data');
    this.chain.push({ at: get(mount, 'mountPath') ?? mount, message: 'the mount of its plugin.yaml' });
    if (!mapName || data?.kind !== 'map') return undefined;
    this.chain.push({ at: mapName, message: 'the volume behind that mount' });
    const inVolume = [writtenAt(mount, 'subPath'), path.slice(mountPathOf(mount).length + 1)].filter(Boolean).join('/');
    const items = itemsAt(volume, 'configMap', 'items');
    const item = items.find((entry) => stringAt(entry, 'path') === inVolume);
    const key = items.length > 0 ? stringAt(item, 'key') : inVolume;
    const file = data.fields.get(key);
    if (file || hasPlaceholder(inVolume) || get(mount, 'subPathExpr'))
      return file?.kind === 'unknown' ? undefined : file;
    const keys = items.length > 0 && !item ? items.map((entry) => stringAt(entry, 'path')) : [...fieldsAt(data).keys()];
    const wanted = key || inVolume;
    const at = get(item, 'key') ?? get(mount, 'subPath') ?? get(mount, 'mountPath') ?? mount;
    const help = `${didYouMean(nearest(wanted, keys))}It has: ${keys.join(', ') || 'nothing'}. ${exits}`;
    return this.fault(
      at,
      `the sidecar "${this.name}" mounts "${wanted}" of the ConfigMap "${mapName.value}", which has no such key`,
      help,
    );
  }
}
