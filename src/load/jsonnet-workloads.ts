// The directory sources whose Jsonnet names nothing of Argo CD's. Only their plain files were searched for apps.

import { isTakenByPlugin } from '../argocd/install/plugin-use.ts';
import { groupBy } from '../common/collections.ts';
import { renderDirectory } from '../render/files.ts';
import { directoryKey, jsonnetInputOf, jsonnetKey, jsonnetMayDeclare } from '../render/jsonnet-input.ts';
import type { Model } from './model.ts';
import { ownersIn, type Workload } from './workload.ts';

export async function jsonnetWorkloads(model: Model): Promise<Workload[]> {
  const candidates = model.sources.map(async (source) => {
    const contents = source.contents.directory;
    const jsonnet = await jsonnetInputOf(source);
    const isWaiting = contents && jsonnet && !jsonnetMayDeclare(jsonnet) && !isTakenByPlugin(source, model);
    return isWaiting ? [{ source, contents, jsonnet }] : [];
  });
  const waiting = (await Promise.all(candidates)).flat();
  const ownerOf = ownersIn(model);
  // Apps that load one folder with the same settings share one output, and so one finding for each fault.
  const groups = [...groupBy(waiting, ({ contents }) => contents).values()].flatMap((ofFolder) => [
    ...groupBy(ofFolder, ({ jsonnet }) => jsonnetKey(jsonnet)).values(),
  ]);
  return groups.flatMap((group): Workload[] => {
    const [first] = group;
    if (!first) return [];
    const { contents, jsonnet } = first;
    const sources = group.map(({ source }) => source);
    return [
      {
        key: JSON.stringify([sources.map(ownerOf), directoryKey(contents, jsonnet)]),
        sources,
        render: async (programs) => ({
          output: await renderDirectory({ kind: 'directory', contents, jsonnet }, programs.jsonnet),
          releases: [],
        }),
      },
    ];
  });
}
