import type { Absence, Entry, Kustomization } from '../../kustomize/kustomization.ts';
import type { GitBase } from '../../kustomize/remote-url.ts';
import { isWithin, joinPath } from '../../tree/paths.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { defineRule } from '../rule.ts';
import { entriesOf, NO_KUSTOMIZATION, NO_SUCH_FILE } from '../shared/uses.ts';

function problemOf(why: Absence): string {
  if (why === 'no-kustomization') return 'has no kustomization';
  return why === 'is-file' ? 'is a file, not a folder,' : 'does not exist';
}

const placeOf = ({ ref, cloneUrl }: GitBase): string => `at ${ref || 'HEAD'} of ${cloneUrl}`;

interface InSubmodule {
  /** The submodule's folder. */
  readonly path: string;
  readonly rest: string;
}

/** The first path that a base loads from a submodule of its clone. A base that it names by URL is another clone. */
function submoduleNeededBy(base: Kustomization): InSubmodule | undefined {
  const reached = new Set([base]);
  for (const { tree, directory, entries, charts } of reached) {
    for (const { target, path, remote } of entries) {
      if (remote || (target.kind !== 'file' && target.kind !== 'directory')) continue;
      const joined = joinPath(directory, path);
      // Pulling a chart fills its folder, even in an empty submodule.
      if (charts.some((chart) => chart.remote && isWithin(joined, chart.home))) continue;
      const found = tree.lookup(joined);
      if (found.kind === 'submodule') return found;
      if (target.kind === 'directory') reached.add(target.kustomization);
    }
  }
  return undefined;
}

function inEmptySubmodule({ target, node: at }: Entry, remote: GitBase): Diagnostic | undefined {
  let needed: InSubmodule | undefined;
  if (target.kind === 'directory') needed = submoduleNeededBy(target.kustomization);
  if (target.kind === 'missing') {
    const found = target.tree.lookup(target.path);
    if (found.kind === 'submodule') needed = found;
  }
  if (!needed) return undefined;
  const quote = needed.rest === '' ? NO_KUSTOMIZATION : NO_SUCH_FILE;
  return {
    at,
    message: `"${remote.path || '.'}" ${placeOf(remote)} needs the submodule "${needed.path}", which submodules=false leaves empty`,
    help: `Remove that parameter. Kustomize would report: ${quote}`,
  };
}

function inPath({ target, node: at }: Entry, remote: GitBase): Diagnostic | undefined {
  if (target.kind !== 'missing') return undefined;
  const { tree, path, why } = target;
  const quote = why === 'no-kustomization' ? NO_KUSTOMIZATION : NO_SUCH_FILE;
  const index = at.value.split('?', 1)[0]?.lastIndexOf(path) ?? -1;
  const spell = (other: string): string => at.value.slice(0, index) + other + at.value.slice(index + path.length);
  return {
    at,
    message: `"${remote.path || '.'}" ${problemOf(why)} ${placeOf(remote)}`,
    help: `Kustomize would report: ${quote}`,
    missingPath: why === 'absent' && index >= 0 ? { tree, path, wants: 'directory', spell } : undefined,
  };
}

export const remotePathMissing = defineRule({
  id: 'remote/path-missing',
  severity: 'error',
  summary: 'A git base must name a folder that has a kustomization at its ref.',
  details:
    'Bases are followed into their repositories, nested ones and this repository included. A fault inside one is reported on the entry here that leads to it.',
  belongsTo: 'kustomization',
  *check(model) {
    for (const { use, entry } of entriesOf(model)) {
      const { remote } = entry;
      if (!remote) continue;
      const inSubmodule = remote.submodules ? undefined : inEmptySubmodule(entry, remote);
      const diagnostic = inSubmodule ?? inPath(entry, remote);
      if (diagnostic) yield { kustomization: use, ...diagnostic };
    }
  },
});
