// What a plugin sidecar needs: the server, the shared folder for its socket, its volumes and its plugin.yaml.

import type { Fault, Related } from '../../common/fault.ts';
import type { Span } from '../../common/file.ts';
import { didYouMean, nearest } from '../../common/suggest.ts';
import { unknownIn } from '../../yaml/edit.ts';
import { get, getItems, getString, getText, isTrue, keyOf, type Node } from '../../yaml/node.ts';
import { hasPlaceholder } from '../../yaml/placeholder.ts';
import type { ConfigMaps } from './config-maps.ts';
import { type Followed, followMount, NO_CONFIG } from './config-mount.ts';
import { type Plugin, pluginIn } from './plugin.ts';
import { mountOver, mountPathOf, type Pod, volumeOf, wordsOf } from './pod.ts';

export interface Sidecar {
  readonly name: string;
  readonly container: Node;
  /** Undefined where the image may hold its own, or the chain cannot be followed. */
  readonly plugin: Plugin | undefined;
  readonly faults: readonly Fault[];
  /** The steps from the container to its plugin.yaml. */
  readonly chain: readonly Related[];
}

const SERVER = '/var/run/argocd/argocd-cmp-server';
const SOCKETS = '/home/argocd/cmp-server/plugins';
const CONFIG = '/home/argocd/cmp-server/config';

interface Subject {
  readonly container: Node;
  readonly pod: Pod;
  readonly name: string;
  /** Argo CD's own image holds no plugin.yaml and nothing under /var/run/argocd, and starts nothing by itself. */
  readonly hasStockImage: boolean;
  /** It starts something other than the server, which may set the server up in any way. */
  readonly isWrapped: boolean;
}

export const sidecarsOf = (pod: Pod, maps: ConfigMaps): Sidecar[] | undefined =>
  pod.others?.filter(mayRunPlugin).map((container) => inspect(subjectOf(container, pod), maps));

const mayRunPlugin = (container: Node): boolean =>
  unknownIn(container) !== undefined ||
  wordsOf(container).some((word) => word.includes('cmp-server')) ||
  getItems(container, 'volumeMounts').some(
    (mount) => mountPathOf(mount).includes('cmp-server') || getString(mount, 'name') === 'plugins',
  );

function subjectOf(container: Node, pod: Pod): Subject {
  const written = getString(container, 'image');
  const usesMainImage = written === '' ? pod.form === 'operator' : written.includes('.Values.global.image.repository');
  const image = usesMainImage ? getString(pod.main, 'image') : written;
  const program = wordsOf(container).find((word) => !/(^|\/)tini$|^--$/.test(word));
  return {
    container,
    pod,
    name: getString(container, 'name'),
    hasStockImage: /(^|\/)argoproj\/argocd([:@]|$)/.test(image),
    isWrapped: program !== undefined && !/(^|\/)argocd-cmp-server$|^-/.test(program),
  };
}

const uncertain = (fault: Fault): Fault => ({ ...fault, isUncertain: true });

function inspect(subject: Subject, maps: ConfigMaps): Sidecar {
  const { container, pod, name } = subject;
  const isPatchOfOne = pod.isPartial && !get(container, 'image') && pod.form !== 'operator';
  const hasOpenMount = getItems(container, 'volumeMounts').some((mount) => hasPlaceholder(mountPathOf(mount)));
  if (unknownIn(container) || isPatchOfOne || hasOpenMount)
    return { name, container, plugin: undefined, faults: [], chain: [] };
  const { chain, file, fault } = configOf(subject, maps);
  const faults = [
    ...volumeFaults(subject),
    ...serverFaults(subject),
    ...socketFaults(subject),
    ...(fault ? [fault] : []),
  ];
  return {
    name,
    container,
    plugin: file && pluginIn(file),
    faults: pod.isPartial ? faults.map(uncertain) : faults,
    chain: [{ at: get(container, 'name') ?? container, message: `the sidecar "${name}"` }, ...chain],
  };
}

const mountsKeyOf = (container: Node): Span => {
  const mounts = get(container, 'volumeMounts');
  return mounts ? keyOf(mounts) : (get(container, 'name') ?? container);
};

const volumeNames = ({ volumes, builtInVolumes }: Pod): string[] => [
  ...volumes.map((volume) => getString(volume, 'name')),
  ...builtInVolumes,
];

function* volumeFaults({ container, pod, name }: Subject): Generator<Fault> {
  const known = volumeNames(pod);
  for (const at of getItems(container, 'volumeMounts').map((mount) => getText(mount, 'name'))) {
    if (!at || known.includes(at.value) || [at.value, ...known].some(hasPlaceholder)) continue;
    yield {
      kind: 'invalid',
      at,
      message: `the sidecar "${name}" mounts the volume "${at.value}", which is not declared`,
      help: `${didYouMean(nearest(at.value, known))}Declare it under the repo-server's volumes. Kubernetes would refuse the Deployment with: Not found: "${at.value}"`,
    };
  }
}

function* serverFaults({ container, name, hasStockImage }: Subject): Generator<Fault> {
  const [program] = wordsOf(container);
  if (program === undefined && hasStockImage) {
    yield {
      kind: 'invalid',
      at: get(container, 'name') ?? container,
      message: `the sidecar "${name}" has no command, and Argo CD's image starts nothing by itself`,
      help: `Add "command: [${SERVER}]". The container would exit at start.`,
    };
  } else if (program === SERVER && !mountOver(container, SERVER)) {
    yield {
      kind: 'invalid',
      at: get(container, 'command') ?? get(container, 'args') ?? container,
      message: `the sidecar "${name}" starts ${SERVER}, but mounts nothing there`,
      help: 'Mount the volume var-files at /var/run/argocd. The container would fail to start with: no such file or directory',
      isUncertain: !hasStockImage,
    };
  }
}

/** Undefined where it is set to something that is not shown. */
function socketFolderOf(container: Node | undefined): string | undefined {
  const variable = getItems(container, 'env').find((one) => getString(one, 'name') === 'ARGOCD_PLUGINSOCKFILEPATH');
  if (!variable) return get(container, 'env')?.kind === 'unknown' ? undefined : SOCKETS;
  const folder = getString(variable, 'value').replace(/(.)\/+$/, '$1');
  return folder && !hasPlaceholder(folder) ? folder : undefined;
}

/** The volume in which the repo-server looks for sockets, if that is known. */
function socketVolumeOf({ main }: Pod): string | undefined {
  const folder = socketFolderOf(main);
  const mount = folder === undefined ? undefined : mountOver(main, folder);
  // Every install mounts `plugins` at the default place, though a stub or a patch does not show it.
  if (folder === SOCKETS && (!mount || mountPathOf(mount) !== SOCKETS)) return 'plugins';
  return mount && getString(mount, 'name');
}

function* socketFaults({ container, pod, name, hasStockImage, isWrapped }: Subject): Generator<Fault> {
  const [folder, shared] = [socketFolderOf(container), socketVolumeOf(pod)];
  if (!folder || !shared) return;
  const mount = mountOver(container, folder);
  const volume = mount && volumeOf(pod, mount);
  const source = ['configMap', 'secret', 'projected'].map((kind) => get(volume, kind)).find(Boolean);
  const readOnlyFlag = isTrue(mount, 'readOnly') ? get(mount, 'readOnly') : undefined;
  const readOnly = source ? keyOf(source) : readOnlyFlag;
  const mayBeMoved = isWrapped || get(container, 'envFrom') !== undefined;
  const hasItElsewhere = getItems(container, 'volumeMounts').some(
    (one) => one !== mount && getString(one, 'name') === shared,
  );
  if (mayBeMoved && hasItElsewhere) return;
  const help = `Mount the repo-server's writable volume "${shared}" at ${folder}. Argo CD would find no cmp-server plugin.`;
  const message = `the sidecar "${name}" does not share the folder for the plugin sockets with the repo-server`;
  const mounted = getText(mount, 'name');
  if (readOnly) {
    const why = `the folder for the plugin sockets is read-only, so the sidecar "${name}" cannot listen`;
    yield { kind: 'invalid', at: readOnly, message: why, help };
  } else if (!mounted) {
    yield { kind: 'invalid', at: mountsKeyOf(container), message, help, isUncertain: !hasStockImage || mayBeMoved };
  } else if (mounted.value !== shared && volumeNames(pod).includes(mounted.value)) {
    // Two volumes of another kind, such as host paths, may be one folder.
    const mayBeSameFolder = volume !== undefined && !get(volume, 'emptyDir');
    yield { kind: 'invalid', at: mounted, message, help, isUncertain: mayBeMoved || mayBeSameFolder };
  }
}

function configOf({ container, pod, name, hasStockImage, isWrapped }: Subject, maps: ConfigMaps): Followed {
  const folder = /--config-dir-path[= ]+["']?([^\s"';]+)/.exec(wordsOf(container).join(' '))?.[1] ?? CONFIG;
  if (hasPlaceholder(folder) || !folder.startsWith('/')) return { chain: [] };
  const path = `${folder.replace(/\/+$/, '')}/plugin.yaml`;
  const mount = mountOver(container, path);
  if (mount) {
    const followed = followMount({ sidecar: name, path, mount, volume: volumeOf(pod, mount) }, maps);
    return isWrapped && followed.fault ? { ...followed, fault: uncertain(followed.fault) } : followed;
  }
  const near = getItems(container, 'volumeMounts')
    .map((other) => getText(other, 'mountPath'))
    .find((other) => other && /cmp-server\/config(\/|\/[^/]+\.ya?ml)?$/.test(other.value));
  if (isWrapped || !(hasStockImage || near)) return { chain: [] };
  const fault: Fault = {
    kind: 'invalid',
    at: near ?? mountsKeyOf(container),
    message: `the sidecar "${name}" has nothing at ${path}`,
    help: `Mount its config under exactly that name. ${NO_CONFIG}`,
    isUncertain: !hasStockImage,
  };
  return { chain: [], fault };
}
