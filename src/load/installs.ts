import { discoverInstalls, type Group } from '../argocd/install/discover.ts';
import type { Install } from '../argocd/install/install.ts';
import { ANY_3X, parseArgoVersion } from '../argocd/version.ts';
import type { Config } from '../config/config.ts';
import { groupBy } from '../memo.ts';
import { dirName } from '../tree/paths.ts';
import type { TreeFile } from '../tree/tree.ts';
import type { Producer } from './producer.ts';

export interface Overrides {
  readonly config: Config;
  readonly argocdVersion: string | undefined;
}

const UNSEEN: Install = { versions: ANY_3X, definitions: [], legacyPlugins: [] };

/** The installs that the repository shows, with what flags and the config file say laid over each. */
export function installsOf(producers: readonly Producer[], { config, argocdVersion }: Overrides): Install[] {
  const keyOf = (producer: Producer): unknown =>
    producer.kind === 'file' ? dirName((producer.subject as TreeFile).path) : producer;
  const groups: Group[] = [...groupBy(producers, keyOf).values()].map((same) =>
    same.flatMap(({ manifests }) => manifests),
  );
  const found = discoverInstalls(groups);
  const version = parseArgoVersion(argocdVersion ?? config.argocdVersion ?? '');
  const versionFrom = argocdVersion ? 'the argocd-version option' : (config.source?.path ?? 'the config file');
  return (found.length > 0 ? found : [UNSEEN]).map((install) => ({
    ...install,
    ...(version && { versions: [version], versionFrom }),
    buildOptions: config.kustomizeBuildOptions,
    listedPlugins: config.plugins,
  }));
}
