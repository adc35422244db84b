// A dependency that `helm dependency build` downloads, at the version that the lock file or its range gives.

import { satisfies } from '../golang/semver.ts';
import { type ChartRequest, type ChartSource, notLookedUp, type Pulled } from '../tree/registry/pull.ts';
import { getRaw } from '../yaml/edit.ts';
import { getItems, getString, type Node } from '../yaml/node.ts';
import { hasPlaceholder } from '../yaml/placeholder.ts';

export interface DependencySource extends ChartSource {
  /** The URL of the repository that is registered under a name. */
  urlNamed(name: string): string | undefined;
}

export interface RemoteDependency {
  /** With a name replaced by its URL. */
  readonly repository: string;
  readonly request?: ChartRequest;
  readonly pulled: Pulled;
}

/** Undefined for one that is local. */
export async function pullDependency(
  node: Node,
  lock: Node | undefined,
  source: DependencySource,
): Promise<RemoteDependency | undefined> {
  const [name, written, range] = [getString(node, 'name'), getString(node, 'repository'), getRaw(node, 'version')];
  if (written === '' || written.startsWith('file://')) return undefined;
  const alias = /^(?:@|alias:)(.*)/.exec(written)?.[1];
  const repository = alias === undefined ? written : source.urlNamed(alias);
  const skip = (cause: string): RemoteDependency => ({
    repository: repository ?? written,
    pulled: notLookedUp(`${written} ${name}`, cause),
  });
  if (repository === undefined) return skip('no repository Secret here has that name');
  if (hasPlaceholder(`${name} ${repository} ${range}`)) return skip('it holds a placeholder');

  // A pin outside the range is a stale lock, which has a finding of its own. The range is what was meant.
  const pins = getItems(lock, 'dependencies').filter((pin) => getString(pin, 'name') === name);
  const pinned = pins.map((pin) => getRaw(pin, 'version')).find((pin) => satisfies(pin, range) !== false);
  const inRegistry = /^oci:\/\/(.*)/.exec(repository)?.[1];
  const request: ChartRequest = {
    kind: inRegistry === undefined ? 'index' : 'oci',
    repository: inRegistry ?? repository,
    name,
    version: pinned ?? range,
    resolvedBy: 'helm',
  };
  return { repository, request, pulled: await source.pull(request) };
}
