// Whether `helm dependency build` accepts a chart's lock file (Manager.Build, and HashReq for the digest).

import type { Fault } from '../common/fault.ts';
import { satisfies } from '../golang/semver.ts';
import { sortBytewise } from '../tree/paths.ts';
import { digestOf } from '../tree/registry/cache.ts';
import { getRaw, toData, walk } from '../yaml/edit.ts';
import { get, getItems, getString, getText, type Node } from '../yaml/node.ts';
import { hasPlaceholder } from '../yaml/placeholder.ts';
import { firstNode } from '../yaml/read.ts';
import type { Chart } from './chart.ts';

const STALE = 'the lock file (Chart.lock) is out of sync with the dependencies file';

/** In the order of Go's struct. */
const FIELDS = ['name', 'version', 'repository', 'condition', 'tags', 'enabled', 'import-values', 'alias'];

/** Go writes the keys of a map in order. */
function withSortedKeys(data: unknown): unknown {
  if (Array.isArray(data)) return data.map(withSortedKeys);
  if (typeof data !== 'object' || data === null) return data;
  return Object.fromEntries(
    sortBytewise(Object.keys(data)).map((key) => [key, withSortedKeys(Reflect.get(data, key))]),
  );
}

/** As Go marshals a chart.Dependency, where all fields but the name and the repository are `omitempty`. */
function asStruct(dependency: Node): object {
  const entries = FIELDS.flatMap((field) => {
    const data = withSortedKeys(toData(get(dependency, field)));
    const isEmpty = !data || (Array.isArray(data) && data.length === 0);
    if (!isEmpty) return [[field, data]];
    return field === 'name' || field === 'repository' ? [[field, '']] : [];
  });
  return Object.fromEntries(entries);
}

/** Go's JSON escapes `<`, `>` and `&`. */
function digestOfJson(data: unknown): string {
  const json = JSON.stringify(data).replace(/[<>&]/g, (char) => `\\u00${char.charCodeAt(0).toString(16)}`);
  return digestOf(Buffer.from(json));
}

/** Helm replaces `@name` by a URL that only the cluster knows, and turns a number into text in a way of its own. */
const isHashedAsWritten = (dependency: Node): boolean =>
  !/^(@|alias:)/.test(getString(dependency, 'repository')) &&
  [...walk(dependency)].every(
    (node) => node.kind !== 'scalar' || (typeof node.value !== 'number' && !hasPlaceholder(node.text)),
  );

/** Undefined if it fits, or if Argo CD never reads it, as when every dependency is vendored. */
export function lockFault({ lock, dependencies, metadata }: Chart): Fault | undefined {
  const locked = firstNode(lock);
  if (!locked || dependencies.every(({ isVendored }) => isVendored)) return undefined;
  const [wanted, pinned] = [dependencies.map(({ node }) => node), getItems(locked, 'dependencies')];
  if (![...wanted, ...pinned].every(isHashedAsWritten)) return undefined;

  const fault = (at: Node, message: string, quote = STALE): Fault => ({
    kind: 'invalid',
    at,
    message,
    help: `Run \`helm dependency update\`, and commit the lock file. Argo CD would report: ${quote}`,
    related: { at: get(locked, 'digest') ?? locked, message: 'the lock file' },
  });
  const pinsOf = (name: string): string[] =>
    pinned.filter((pin) => getString(pin, 'name') === name).map((pin) => getRaw(pin, 'version'));

  const digests = [digestOfJson([wanted.map(asStruct), pinned.map(asStruct)])];
  // Helm also accepts the digest that Helm 2 wrote.
  if (getString(metadata, 'apiVersion') !== 'v2') digests.push(digestOfJson({ dependencies: wanted.map(asStruct) }));
  if (digests.includes(getString(locked, 'digest'))) {
    const moved = dependencies.find(
      ({ name, local }) =>
        local?.version && !local.fault && !pinsOf(name).some((pin) => satisfies(local.version ?? '', pin) !== false),
    );
    if (!moved) return undefined;
    const message = `the lock file pins "${moved.name}" to ${pinsOf(moved.name).join(' and ')}, but its folder now holds ${moved.local?.version}`;
    return fault(get(moved.node, 'version') ?? moved.node, message, "can't get a valid version for dependency");
  }

  for (const { node, name } of dependencies) {
    const [pins, version] = [pinsOf(name), getText(node, 'version')];
    if (pins.length === 0) return fault(get(node, 'name') ?? node, `the lock file lacks the dependency "${name}"`);
    if (version && pins.every((pin) => satisfies(pin, version.value) === false))
      return fault(version, `the lock file pins "${name}" to ${pins.join(' and ')}, not ${version.value}`);
  }
  return fault(get(locked, 'digest') ?? locked, "the lock file's digest does not fit the dependencies in Chart.yaml");
}
