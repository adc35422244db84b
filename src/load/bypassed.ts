// Reads the files of the few sources whose tool key turns off a plugin, to see whether they need it.
import type { Source } from '../argocd/application.ts';
import { type Bypassed, markIn, pluginsTurnedOff } from '../argocd/install/plugin-needs.ts';
import type { TreeFile } from '../common/file.ts';
import { chartFiles, isTemplate } from '../helm/files.ts';
import { type Kustomization, withAllBases } from '../kustomize/kustomization.ts';
import { readFilesAt } from '../tree/read.ts';
import type { Model } from './model.ts';

export async function findBypassedPlugins(
  sources: readonly Source[],
  installsOf: Model['installsOf'],
): Promise<Map<Source, Bypassed>> {
  const bypassed = new Map<Source, Bypassed>();
  for (const source of sources) {
    for (const plugin of installsOf(source.app).flatMap((install) => pluginsTurnedOff(source, install))) {
      const mark = markIn(await manifestsOf(source), plugin);
      if (mark) bypassed.set(source, { plugin, mark });
    }
  }
  return bypassed;
}

/** The files whose text ends up in the source's objects. */
async function manifestsOf({ contents }: Source): Promise<TreeFile[]> {
  const { directory, kustomization, chart, yamlFiles = [] } = contents;
  if (directory) return directory.files.map(({ file }) => file);
  if (kustomization) return manifestsOfBuild(kustomization);
  if (!chart) return [];
  const templates = [...chartFiles(chart)].filter(([name, { tree }]) => isTemplate(name) && !tree.origin.download);
  const paths = templates.map(([, { path }]) => path);
  return [...(await readFilesAt(chart.tree, paths)), ...yamlFiles];
}

function manifestsOfBuild(root: Kustomization): TreeFile[] {
  return withAllBases(root)
    .flatMap(({ entries }) => entries)
    .flatMap(({ role, target }) => (target.kind === 'file' && role !== 'plugin' ? [target.file] : []));
}
