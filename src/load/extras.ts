// The last look-ups, which depend on what loading found and which rules may not make themselves.

import type { App, Source, Unverified } from '../argocd/application.ts';
import { lacksCredentials } from '../argocd/install/credentials.ts';
import { isPresent, unique } from '../common/collections.ts';
import type { TreeFile } from '../common/file.ts';
import type { Chart } from '../helm/chart.ts';
import { KUSTOMIZATION_NAMES } from '../kustomize/file.ts';
import type { InflatedChart, Kustomization } from '../kustomize/kustomization.ts';
import { joinPath } from '../tree/paths.ts';
import { readFileAt } from '../tree/read.ts';
import type { Tree } from '../tree/tree.ts';
import type { Workspace } from '../tree/workspace-types.ts';
import { textOfFile } from '../yaml/read.ts';
import type { Inventory } from './inventory.ts';
import type { Model } from './model.ts';
import type { SourceLoader } from './sources.ts';
import type { KustomizationUse } from './uses.ts';

export async function ignoredPathsOf(
  workspace: Workspace,
  checkout: Tree,
  uses: readonly KustomizationUse[],
  sources: readonly Source[],
): Promise<Set<string>> {
  const absent = [
    ...uses.flatMap(({ kustomization }) =>
      kustomization.entries.map(({ target }) =>
        target.kind === 'missing' && target.why === 'absent' ? target : undefined,
      ),
    ),
    ...sources.flatMap(({ folder, valueFiles }) =>
      [folder, ...valueFiles.map(({ outcome }) => outcome)].map((found) =>
        found?.kind === 'absent' ? found : undefined,
      ),
    ),
  ];
  const paths = unique(
    absent
      .filter(isPresent)
      .filter(({ tree }) => tree === checkout)
      .map(({ path }) => path),
  );
  // A name with no extension may be a folder, which a pattern that ends in a slash would ignore.
  const asked = paths.flatMap((path) => (/\.[^/]*$/.test(path) ? [path] : [path, `${path}/`]));
  const ignored = asked.length > 0 ? await workspace.ignored(asked) : [];
  return new Set([...ignored].map((path) => path.replace(/\/$/, '')));
}

export async function unlistedFilesOf(
  { tree, kustomizations, listed }: Inventory,
  sources: readonly Source[],
): Promise<Map<Kustomization, TreeFile[]>> {
  const directories = unique(sources.map(({ contents }) => contents.directory).filter(isPresent));
  const selected = new Set(directories.flatMap(({ files }) => files.map(({ file }) => file.path)));
  const isUnread = (path: string): boolean => tree.kind(path) === 'file' && !listed.has(path) && !selected.has(path);
  const found = new Map<Kustomization, TreeFile[]>();
  for (const kustomization of kustomizations) {
    const names = tree
      .children(kustomization.directory)
      .filter((name) => /\.ya?ml$/.test(name) && !KUSTOMIZATION_NAMES.includes(name));
    const paths = names.map((name) => joinPath(kustomization.directory, name)).filter(isUnread);
    if (paths.length > 0)
      found.set(kustomization, (await Promise.all(paths.map((path) => readFileAt(tree, path)))).filter(isPresent));
  }
  return found;
}

/** The git bases that hold apps which have no line here for their findings. */
export function appsInBases(apps: readonly App[], uses: readonly KustomizationUse[]): Unverified[] {
  const files = new Set(
    apps
      .filter(({ at, referencedFrom }) => !referencedFrom && at.file.origin.kind !== 'checkout')
      .map(({ at }) => at.file),
  );
  if (files.size === 0) return [];
  const message = 'the Applications in this base are checked only where this repository patches them';
  return uses.flatMap(({ referencedFrom, kustomization: { entries } }) =>
    referencedFrom && entries.some(({ target }) => target.kind === 'file' && files.has(textOfFile(target.file)))
      ? [{ kind: 'unverified', at: referencedFrom, why: { reason: 'remote-file', message } }]
      : [],
  );
}

export async function inflatedChartsOf(
  uses: readonly KustomizationUse[],
  loader: SourceLoader,
): Promise<Map<InflatedChart, Chart>> {
  const local = uses.flatMap(({ kustomization: { tree, charts } }) =>
    charts.filter(({ isLocal }) => isLocal).map((chart) => ({ tree, chart })),
  );
  return new Map(
    await Promise.all(local.map(async ({ tree, chart }) => [chart, await loader.chartAt(tree, chart.path)] as const)),
  );
}

/** Only a base that some app would fetch without credentials is worth a request. */
export async function privateBasesOf(
  workspace: Workspace,
  model: Pick<Model, 'kustomizations' | 'pluginUses'>,
  isOffline: boolean,
): Promise<Set<string>> {
  const exposed = new Set<string>();
  for (const { kustomization, sources } of model.kustomizations) {
    for (const { remote } of kustomization.entries) {
      const url = remote?.cloneUrl;
      if (url && !exposed.has(url) && sources().some((source) => lacksCredentials(url, source, model)))
        exposed.add(url);
    }
  }
  const urls = [...exposed];
  // SSH needs a key even for a public repository.
  const answers = await Promise.all(urls.map((url) => /^https?:/.test(url) && (isOffline || workspace.isPublic(url))));
  return new Set(urls.filter((_, index) => !answers[index]));
}
