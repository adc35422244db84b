// Helm names a subchart in a template's path by its alias or its name. Its folder may be called anything.

import { memoize } from '../common/memo.ts';
import { satisfies } from '../golang/semver.ts';
import { getRaw } from '../yaml/edit.ts';
import { getString } from '../yaml/node.ts';
import { firstNode } from '../yaml/read.ts';
import { listedDependencies } from './chart.ts';
import type { ChartFiles } from './run.ts';

/** The key in `files` of the template that Helm names so. Undefined for a template in an archive. */
export function pathOfTemplate(name: string, files: ChartFiles): string | undefined {
  const [, subcharts = '', rest = ''] = /^((?:charts\/[^/]+\/)*)(.*)$/s.exec(name) ?? [];
  let folder: string | undefined = '';
  for (const [, alias = ''] of subcharts.matchAll(/charts\/([^/]+)\//g)) {
    folder = folderOfSubchart(folder, alias, files);
    if (folder === undefined) return undefined;
  }
  return files.has(folder + rest) ? folder + rest : undefined;
}

/** Each folder ends in a slash, except the outermost chart's, which is empty. */
const unpackedSubcharts = memoize((files: ChartFiles) =>
  [...files].flatMap(([path, file]) => {
    const [, folder, parent = ''] = /^(((?:charts\/[^/]+\/)*)charts\/[^/]+\/)Chart\.yaml$/.exec(path) ?? [];
    return folder ? [{ folder, parent, metadata: firstNode(file) }] : [];
  }),
);

function folderOfSubchart(parent: string, alias: string, files: ChartFiles): string | undefined {
  const read = (name: string) => firstNode(files.get(parent + name));
  const listed = listedDependencies(read('Chart.yaml'), read('requirements.yaml'));
  const dependency = listed.find((node) => (getRaw(node, 'alias') || getRaw(node, 'name')) === alias);
  const name = getString(dependency, 'name') || alias;
  const named = unpackedSubcharts(files).filter(
    (one) => one.parent === parent && getRaw(one.metadata, 'name') === name,
  );
  // Two aliases may use two versions of one chart.
  const inRange = named.find(({ metadata }) => satisfies(getRaw(metadata, 'version'), getRaw(dependency, 'version')));
  return (inRange ?? named[0])?.folder;
}
