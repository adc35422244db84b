// The repo-server's pod: its containers, their mounts, and the volumes behind them.
import { isWithin } from '../../tree/paths.ts';
import { get, getItems, getString, getTexts, type Node } from '../../yaml/node.ts';
import { type Form, formOf } from './stubs.ts';

/** Where a workload lists its containers. */
export const CONTAINERS = ['spec', 'template', 'spec', 'containers'];

export interface Pod {
  /** The repo-server's own container. */
  readonly main: Node | undefined;
  /** Undefined if they are not known. */
  readonly others: readonly Node[] | undefined;
  readonly volumes: readonly Node[];
  /** Volumes that the install brings without their being written down. */
  readonly builtInVolumes: readonly string[];
  /** Only a patch of it is shown. */
  readonly isPartial: boolean;
  readonly form: Form | undefined;
}

const COMMON_VOLUMES = [
  'var-files',
  'plugins',
  'tmp',
  'ssh-known-hosts',
  'tls-certs',
  'gpg-keys',
  'gpg-keyring',
  'argocd-repo-server-tls',
];

/** Each name that some release of that kind of install has. */
const OWN_VOLUMES: Readonly<Record<Form, readonly string[]>> = {
  manifests: ['helm-working-dir', 'argocd-repo-server-mtls', 'argocd-cmd-params-cm'],
  chart: ['helm-working-dir', 'tmp-dir'],
  operator: ['argocd-operator-redis-tls', 'redis-initial-pass', 'argocd-ca-trust-source', 'argocd-ca-trust-target'],
};

/** Its command and arguments. */
export const wordsOf = (container: Node): string[] =>
  ['command', 'args'].flatMap((key) => getTexts(container, key)).map(({ value }) => value);

export const mountPathOf = (mount: Node): string => getString(mount, 'mountPath').replace(/(.)\/+$/, '$1');

/** The innermost mount that holds a path. */
export const mountOver = (container: Node | undefined, path: string): Node | undefined =>
  getItems(container, 'volumeMounts')
    .filter((mount) => mountPathOf(mount) !== '' && isWithin(path, mountPathOf(mount)))
    .sort((a, b) => mountPathOf(b).length - mountPathOf(a).length)[0];

export const volumeOf = ({ volumes }: Pod, mount: Node): Node | undefined =>
  volumes.find((volume) => getString(volume, 'name') === getString(mount, 'name'));

const isMain = (container: Node): boolean =>
  /^(argocd-)?repo-server$/.test(getString(container, 'name')) ||
  wordsOf(container).some((word) => /(^|\/)argocd-repo-server$/.test(word));

export function podOf(server: Node | undefined, isPatch: boolean): Pod {
  const containers = get(server, ...CONTAINERS);
  const spec = get(server, 'spec', 'template', 'spec');
  const [initContainers, volumes] = [get(spec, 'initContainers'), get(spec, 'volumes')];
  // An init container that restarts is Kubernetes' own form of a sidecar.
  const native = getItems(initContainers).filter((container) => getString(container, 'restartPolicy') === 'Always');
  const main = getItems(containers).find(isMain);
  const isKnown = containers?.kind === 'list' && initContainers?.kind !== 'unknown' && volumes?.kind !== 'unknown';
  const form = formOf(server);
  return {
    main,
    others: isKnown ? [...containers.items, ...native].filter((container) => !isMain(container)) : undefined,
    volumes: getItems(volumes),
    builtInVolumes: [...COMMON_VOLUMES, ...(form ? OWN_VOLUMES[form] : Object.values(OWN_VOLUMES).flat())],
    // A Deployment with no image is a patch, even if nothing lists it as one.
    isPartial: isPatch || !get(main, 'image'),
    form,
  };
}
