// The Argo CD installs that may load the repository's apps.

import type { App } from '../argocd/application.ts';
import { discoverInstalls } from '../argocd/install/discover.ts';
import { type Install, watches } from '../argocd/install/install.ts';
import { ANY_3X, parseArgoVersion } from '../argocd/version.ts';
import { groupBy } from '../common/collections.ts';
import type { Config } from '../config/config.ts';
import { dirName } from '../tree/paths.ts';
import { getRaw } from '../yaml/edit.ts';
import type { Producer } from './producer.ts';

/** What the user says of the install, which wins over what the repository shows. */
export interface InstallOverrides {
  readonly config: Config;
  readonly argocdVersion: string | undefined;
}

/** An install that the repository does not show. */
const UNSEEN: Install = { versions: ANY_3X, definitions: [], legacyPlugins: [] };

function overridden(install: Install, { config, argocdVersion }: InstallOverrides): Install {
  const version = parseArgoVersion(argocdVersion ?? config.argocdVersion ?? '');
  const versionFrom = argocdVersion ? 'the argocd-version option' : (config.file?.path ?? 'the config file');
  return {
    ...install,
    ...(version && { versions: [version], versionFrom }),
    buildOptions: config.kustomizeBuildOptions ?? install.buildOptions,
    listedPlugins: config.plugins,
  };
}

const isServedBy = (installs: readonly Install[], { namespace }: App): boolean =>
  installs.some((install) => watches(install, getRaw(namespace)));

/** Never empty. */
export function findInstalls(producers: readonly Producer[], overrides: InstallOverrides): Install[] {
  // The files of one folder are taken to be applied together.
  const groups = groupBy(producers, ({ input }) => (input.kind === 'file' ? dirName(input.file.path) : input));
  const shown = discoverInstalls([...groups.values()].map((group) => group.flatMap(({ argoObjects }) => argoObjects)));

  // If these installs watch fewer than half of the apps, they are mere workloads of another, unseen install.
  const appsWithNamespace = producers.flatMap(({ apps }) => apps).filter(({ namespace }) => getRaw(namespace) !== '');
  const served = appsWithNamespace.filter((app) => isServedBy(shown, app));
  const serveMostApps = shown.length > 0 && served.length * 2 >= appsWithNamespace.length;
  const installs = serveMostApps ? shown : [...shown, UNSEEN];
  return installs.map((install) => overridden(install, overrides));
}

/** An app in a namespace that no install here watches is loaded by one that the repository does not show. */
export function installsByApp(
  installs: readonly Install[],
  overrides: InstallOverrides,
): (app: App) => readonly Install[] {
  const withUnseen = [...installs, overridden(UNSEEN, overrides)];
  return (app) => (isServedBy(installs, app) ? installs : withUnseen);
}
