import type { App } from '../argocd/application.ts';
import { discoverInstalls, type Group } from '../argocd/install/discover.ts';
import { type Install, watches } from '../argocd/install/install.ts';
import { ANY_3X, parseArgoVersion } from '../argocd/version.ts';
import { groupBy } from '../common/collections.ts';
import type { TreeFile } from '../common/file.ts';
import type { Config } from '../config/config.ts';
import { dirName } from '../tree/paths.ts';
import { getRaw } from '../yaml/edit.ts';
import type { Producer } from './producer.ts';

export interface Overrides {
  readonly config: Config;
  readonly argocdVersion: string | undefined;
}

const UNSEEN: Install = { versions: ANY_3X, definitions: [], legacyPlugins: [] };

function overridden(install: Install, { config, argocdVersion }: Overrides): Install {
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

/** The installs that the repository shows, with what flags and the config file say laid over each. */
export function findInstalls(producers: readonly Producer[], overrides: Overrides): Install[] {
  const keyOf = (producer: Producer): unknown =>
    producer.kind === 'file' ? dirName((producer.subject as TreeFile).path) : producer;
  const groups: Group[] = [...groupBy(producers, keyOf).values()].map((same) =>
    same.flatMap(({ manifests }) => manifests),
  );
  const found = discoverInstalls(groups);
  // Installs that watch few of the apps are only something that the apps deploy, by way of one that is not shown.
  const placed = producers.flatMap(({ apps }) => apps).filter(({ namespace }) => getRaw(namespace) !== '');
  const isShown = found.length > 0 && placed.filter((app) => isServedBy(found, app)).length * 2 >= placed.length;
  return (isShown ? found : [...found, UNSEEN]).map((install) => overridden(install, overrides));
}

/** An app in a namespace that no install here watches is loaded by one that the repository does not show. */
export function installsByApp(installs: readonly Install[], overrides: Overrides): (app: App) => readonly Install[] {
  const withUnseen = [...installs, overridden(UNSEEN, overrides)];
  return (app) => (isServedBy(installs, app) ? installs : withUnseen);
}
