// The last reads from disk and network. They depend on what loading found, and rules may not do I/O themselves.

import type { Source } from '../argocd/application.ts';
import { lacksCredentials } from '../argocd/install/credentials.ts';
import { isPresent, unique } from '../common/collections.ts';
import type { TreeFile } from '../common/file.ts';
import type { Chart } from '../helm/chart.ts';
import { absentPathOf } from '../kustomize/charts.ts';
import { KUSTOMIZATION_NAMES } from '../kustomize/file.ts';
import type { InflatedChart, Kustomization } from '../kustomize/kustomization.ts';
import { joinPath } from '../tree/paths.ts';
import { readFilesAt } from '../tree/read.ts';
import type { ChartLocator } from './chart-locator.ts';
import { chartOfEntry } from './early-inflation.ts';
import type { Inventory } from './inventory.ts';
import type { Model } from './model.ts';
import type { LoadOptions, Side } from './options.ts';
import type { KustomizationUse } from './uses.ts';

/** Of the paths in the checkout that are named and absent, those that git ignores. */
export async function findIgnoredPaths(
  { workspace, tree: checkout }: Side,
  uses: readonly KustomizationUse[],
  sources: readonly Source[],
): Promise<Set<string>> {
  const targets = uses.flatMap(({ kustomization }) => kustomization.entries.map(({ target }) => target));
  const absentEntries = targets.flatMap((target) =>
    target.kind === 'missing' && target.why === 'absent' ? target : [],
  );
  const lookups = sources.flatMap(({ folder, valueFiles }) => [folder, ...valueFiles.map(({ outcome }) => outcome)]);
  const absentInSources = lookups.flatMap((lookup) => (lookup?.kind === 'absent' ? lookup : []));
  const absentInCharts = uses.flatMap(({ kustomization: { tree, charts } }) => {
    const paths = charts.map((chart) => absentPathOf(chart, tree)).filter(isPresent);
    return paths.map((path) => ({ tree, path }));
  });
  const absent = [...absentEntries, ...absentInCharts, ...absentInSources].filter(({ tree }) => tree === checkout);
  const paths = unique(absent.map(({ path }) => path));
  if (paths.length === 0) return new Set();

  // A name with no extension may be a folder, which a pattern that ends in a slash would ignore.
  const spellings = paths.flatMap((path) => (/\.[^/]*$/.test(path) ? [path] : [path, `${path}/`]));
  const ignored = await workspace.ignored(spellings);
  return new Set([...ignored].map((path) => path.replace(/\/$/, '')));
}

/** The YAML files beside each kustomization that no kustomization lists and no directory app selects. */
export async function readUnlistedFiles(
  { tree, kustomizations, listed }: Inventory,
  sources: readonly Source[],
): Promise<Map<Kustomization, TreeFile[]>> {
  const directories = unique(sources.map(({ contents }) => contents.directory).filter(isPresent));
  const selected = new Set(directories.flatMap(({ files }) => files.map(({ file }) => file.path)));
  const isUnlisted = (path: string): boolean => tree.kind(path) === 'file' && !listed.has(path) && !selected.has(path);
  const unlisted = new Map<Kustomization, TreeFile[]>();
  for (const kustomization of kustomizations) {
    const { directory } = kustomization;
    const names = tree
      .children(directory)
      .filter((name) => /\.ya?ml$/.test(name) && !KUSTOMIZATION_NAMES.includes(name));
    const paths = names.map((name) => joinPath(directory, name)).filter(isUnlisted);
    if (paths.length > 0) unlisted.set(kustomization, await readFilesAt(tree, paths));
  }
  return unlisted;
}

/** The chart behind each `helmCharts` entry, if it is in the tree or was pulled. */
export async function readInflatedCharts(
  uses: readonly KustomizationUse[],
  charts: ChartLocator,
): Promise<Map<InflatedChart, Chart>> {
  const reads = uses.flatMap(({ kustomization }) =>
    kustomization.charts.flatMap(
      (entry) => chartOfEntry(entry, kustomization, charts)?.then((chart) => [entry, chart] as const) ?? [],
    ),
  );
  return new Map(await Promise.all(reads));
}

/** The URLs of the remote bases that some app would fetch without credentials, and that are not known to be public. */
export async function findPrivateBases(
  { side, isOffline }: LoadOptions,
  uses: readonly KustomizationUse[],
  pluginUses: Model['pluginUses'],
): Promise<Set<string>> {
  const withoutCredentials = new Set<string>();
  for (const { kustomization, sources } of uses) {
    for (const { remote } of kustomization.entries) {
      const url = remote?.cloneUrl;
      if (!url || withoutCredentials.has(url)) continue;
      if (sources().some((source) => lacksCredentials(url, source, { pluginUses }))) withoutCredentials.add(url);
    }
  }

  const countsAsPublic = async (url: string): Promise<boolean> => {
    // SSH needs a key even for a public repository.
    if (!/^https?:/.test(url)) return false;
    return isOffline || (await side.workspace.isPublic(url)) === true;
  };
  const urls = [...withoutCredentials];
  const answers = await Promise.all(urls.map(countsAsPublic));
  return new Set(urls.filter((_, index) => !answers[index]));
}
