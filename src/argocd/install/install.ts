import { isPresent } from '../../common/collections.ts';
import type { Span } from '../../common/file.ts';
import { memoize } from '../../common/memo.ts';
import { type BuildOptions, parseBuildOptions } from '../../kustomize/build-options.ts';
import { getRaw, walk } from '../../yaml/edit.ts';
import { get, getItems, getString, isText, type Node } from '../../yaml/node.ts';
import { hasPlaceholder } from '../../yaml/placeholder.ts';
import { listsNamespace } from '../project.ts';
import type { Version } from '../version.ts';
import type { Plugin } from './plugin.ts';
import type { Sidecar } from './sidecar.ts';
import { switchIn } from './switches.ts';

/** One Argo CD that may load the repository's apps. A repository that shows none gets one of which nothing is known. */
export interface Install {
  readonly at?: Span;
  readonly namespace?: string;
  /** One release, or all that it may be. */
  readonly versions: readonly Version[];
  /** Where the version was read. Undefined if it is not known. */
  readonly versionFrom?: Span | string;
  /** The data of argocd-cm. Undefined if it is not known; otherwise an absent key has its default. */
  readonly settings?: Node;
  /** Overrides `kustomize.buildOptions`. */
  readonly buildOptions?: Node;
  readonly parameters?: Node;
  /** The repo-server's own container. */
  readonly main?: Node;
  /** The containers of the ApplicationSet controllers that may be its own. */
  readonly setControllers?: readonly Node[];
  /** Undefined if the repo-server's pod is not known. */
  readonly sidecars?: readonly Sidecar[];
  /** Only a patch of the pod is shown, so it may have more sidecars and volumes. */
  readonly isPodPartial?: boolean;
  /** Every plugin.yaml in its ConfigMaps, mounted or not. */
  readonly definitions: readonly Plugin[];
  readonly legacyPlugins: readonly Plugin[];
  /** Plugins that the config file says are installed. With it, the set of names is known. */
  readonly listedPlugins?: readonly string[];
}

/** A setting's text, empty where it has its default, and undefined where that is not known. */
export function settingOf({ settings }: Install, key: string): string | undefined {
  const node = get(settings, key);
  return !settings || node?.kind === 'unknown' || hasPlaceholder(getRaw(node)) ? undefined : getRaw(node);
}

export const buildOptionsNode = (install: Install): Node | undefined =>
  install.buildOptions ?? get(install.settings, 'kustomize.buildOptions');

/** An app that asks for a kustomize version gets that version's options on some releases, so both count. */
export function buildOptionsOf(install: Install, kustomizeVersion = ''): BuildOptions | undefined {
  const common = install.buildOptions ? getRaw(install.buildOptions) : settingOf(install, 'kustomize.buildOptions');
  const own = kustomizeVersion && settingOf(install, `kustomize.buildOptions.${kustomizeVersion}`);
  return common === undefined ? undefined : parseBuildOptions(`${common} ${own ?? ''}`);
}

/** Whether the repo-server is given this flag or environment variable. */
export function mentions({ main }: Install, word: string): boolean {
  return ['command', 'args', 'env'].some((key) =>
    getItems(main, key).some(
      (item) =>
        getRaw(item, 'value') !== 'false' &&
        !get(item, 'valueFrom') &&
        [...walk(item)].some((node) => isText(node) && node.value.includes(word)),
    ),
  );
}

/** `key` is the setting's name in argocd-cmd-params-cm. */
export function isSwitchedOn({ parameters, main, setControllers = [] }: Install, key: string): boolean {
  const stated = [main, ...setControllers].map((container) => switchIn(container, key)).filter(isPresent);
  return stated.length > 0 ? stated.includes(true) : getRaw(parameters, key).toLowerCase() === 'true';
}

/** Whether another kustomize may stand in for the bundled one. */
export const replacesKustomize = ({ main }: Install): boolean =>
  getItems(main, 'volumeMounts').some((mount) => getString(mount, 'mountPath').endsWith('/kustomize'));

/** The namespaces beside its own in which it looks for apps. */
export const watchedNamespaces = memoize(({ parameters }: Install): readonly string[] =>
  getRaw(parameters, 'application.namespaces')
    .split(',')
    .map((pattern) => pattern.trim()),
);

/** Whether it may load the apps of a namespace. An empty one is not known. */
export const watches = (install: Install, namespace: string): boolean =>
  !namespace ||
  !install.namespace ||
  install.namespace === namespace ||
  listsNamespace(watchedNamespaces(install), namespace);
