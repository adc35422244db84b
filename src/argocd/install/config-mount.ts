// Follows a sidecar's mount, through its volume and a ConfigMap's key, to the plugin.yaml that it runs.

import type { Fault, Related } from '../../common/fault.ts';
import { didYouMean, nearest } from '../../common/suggest.ts';
import { getRaw } from '../../yaml/edit.ts';
import { get, getFields, getItems, getString, getText, type Node, type Text } from '../../yaml/node.ts';
import { hasPlaceholder } from '../../yaml/placeholder.ts';
import { type ConfigMaps, isPatch } from './config-maps.ts';
import { mountPathOf } from './pod.ts';
import { UNWRITTEN_PLUGINS } from './stubs.ts';

export const NO_CONFIG = 'The sidecar would exit at start with: no such file or directory';

/** With neither a file nor a fault, the repository does not show where the mount leads. */
export interface Followed {
  readonly chain: readonly Related[];
  readonly file?: Node;
  readonly fault?: Fault;
}

export interface ConfigMount {
  readonly sidecar: string;
  /** Where the server looks for plugin.yaml. */
  readonly path: string;
  readonly mount: Node;
  readonly volume: Node | undefined;
}

/** What one ConfigMap adds to a volume. */
interface VolumeSource {
  readonly name: Text;
  readonly data: ReadonlyMap<string, Node>;
  readonly items: readonly Node[];
}

const pathsOf = ({ data, items }: VolumeSource): string[] =>
  items.length > 0 ? items.map((item) => getString(item, 'path')) : [...data.keys()];

export function followMount(config: ConfigMount, maps: ConfigMaps): Followed {
  const { sidecar, path, mount, volume } = config;
  const mountPath = get(mount, 'mountPath') ?? mount;
  const chain: Related[] = [{ at: mountPath, message: 'the mount of its plugin.yaml' }];
  const sources = get(volume, 'projected') ? getItems(volume, 'projected', 'sources') : [volume];
  const names = sources.flatMap((source) => getText(source, 'configMap', 'name') ?? []);
  const parts = sources.flatMap((source) => volumeSourceOf(get(source, 'configMap'), maps) ?? []);
  const inVolume = [getRaw(mount, 'subPath'), path.slice(mountPathOf(mount).length + 1)].filter(Boolean).join('/');
  if (names.length === 0 || hasPlaceholder(inVolume) || get(mount, 'subPathExpr')) return { chain };

  const part = parts.findLast((one) => pathsOf(one).includes(inVolume));
  const name = part?.name ?? (names[0] as Text);
  chain.push({ at: name, message: 'the volume behind that mount' });
  const item = part?.items.find((entry) => getString(entry, 'path') === inVolume);
  const key = item ? getString(item, 'key') : inVolume;
  const file = part?.data.get(key);
  if (file) return file.kind === 'unknown' ? { chain } : { chain, file };

  const isWhole = parts.length === sources.length && parts.every((one) => isShown(one, maps));
  if (!isWhole) return { chain, fault: names.map((one) => absentMap(one, maps)).find(Boolean) };
  const fault = (at: Node, message: string, advice: string): Followed => ({
    chain,
    fault: { kind: 'invalid', at, message: `the sidecar "${sidecar}" ${message}`, help: `${advice} ${NO_CONFIG}` },
  });
  const [subPath, mountsFile] = [get(mount, 'subPath'), mountPathOf(mount) === path];
  if (mountsFile && !subPath) {
    const help = 'Add a subPath that names the key. The sidecar would exit at start with: is a directory';
    const message = `the sidecar "${sidecar}" mounts a whole volume at ${path}, which makes that a folder`;
    return { chain, fault: { kind: 'invalid', at: mountPath, message, help } };
  }
  if (!mountsFile && subPath && parts.some((one) => pathsOf(one).includes(getRaw(subPath))))
    return fault(mountPath, `mounts a file in place of the folder ${mountPathOf(mount)}`, `Mount it at ${path}.`);
  const present = part ? [...part.data.keys()] : parts.flatMap(pathsOf);
  const isFiltered = !part && parts.some(({ items }) => items.length > 0);
  const holder =
    isFiltered || names.length > 1 ? `the volume "${getString(volume, 'name')}"` : `the ConfigMap "${name.value}"`;
  return fault(
    get(item, 'key') ?? subPath ?? mountPath,
    `needs "${key}" from ${holder}, which has no such ${isFiltered ? 'item' : 'key'}`,
    `${didYouMean(nearest(key, present))}It has: ${present.join(', ')}.`,
  );
}

function volumeSourceOf(source: Node | undefined, maps: ConfigMaps): VolumeSource | undefined {
  const name = getText(source, 'name');
  const map = name && maps.find(name.value);
  return name && map && { name, data: getFields(map.body(), 'data'), items: getItems(source, 'items') };
}

/** Whether every key of the ConfigMap is known, and every path that the volume gives them. */
function isShown(part: VolumeSource, maps: ConfigMaps): boolean {
  const map = maps.find(part.name.value);
  const names = [...pathsOf(part), ...part.items.map((item) => getString(item, 'key'))];
  return map !== undefined && !isPatch(map) && !get(map.body(), 'binaryData') && !names.some(hasPlaceholder);
}

/** A ConfigMap may be made elsewhere, so this needs a sign that one in the repository was meant. */
function absentMap(name: Text, maps: ConfigMaps): Fault | undefined {
  if (maps.has(name.value) || hasPlaceholder(name.value)) return undefined;
  const candidates = maps.withPlugins.map(({ id }) => id.name);
  const advice =
    name.value === 'argocd-cmp-cm' && candidates.includes(UNWRITTEN_PLUGINS)
      ? 'The chart writes it only with "configs.cmp.create: true". '
      : didYouMean(nearest(name.value, candidates));
  if (!advice) return undefined;
  return {
    kind: 'invalid',
    at: name,
    message: `nothing in the repository creates the ConfigMap "${name.value}"`,
    help: `${advice}The repo-server would not start, with: configmap "${name.value}" not found`,
    isUncertain: true,
  };
}
