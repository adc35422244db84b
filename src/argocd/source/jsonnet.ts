// What `directory.jsonnet` gives to the evaluation of a source's files (makeJsonnetVM).

import type { Fault } from '../../common/fault.ts';
import type { UnverifiedReason } from '../../common/unverified.ts';
import type { JsonnetVariable } from '../../jsonnet/program.ts';
import { joinPath } from '../../tree/paths.ts';
import type { Tree } from '../../tree/tree.ts';
import { getRaw, newUnknown } from '../../yaml/edit.ts';
import { get, getItems, isTrue, type Node } from '../../yaml/node.ts';
import { hasPlaceholder, unfilledPlaceholder, unlessPlaceholder } from '../../yaml/placeholder.ts';
import type { Source } from '../application.ts';
import { substitute } from './value-files.ts';

export interface JsonnetSettings {
  /** The folders of `libs`, in the order that they are searched: the last one first. */
  readonly libraries: readonly string[];
  readonly variables: readonly JsonnetVariable[];
  /** What Argo CD refuses before it evaluates anything. */
  readonly faults: readonly Fault[];
}

const LISTS = { ext: 'extVars', tla: 'tlas' } as const;

const LIBS_ACROSS_SUBMODULE: UnverifiedReason = {
  reason: 'submodule',
  message: 'the Jsonnet is in a submodule, and its libs start outside that',
};
const UNUSUAL_NAME: UnverifiedReason = {
  reason: 'jsonnet',
  message: 'the name of a Jsonnet variable cannot be passed to jsonnet',
};

/** `tree` holds the source's folder. Only a variable's value may be unknown; any other unknown part hides all. */
export function jsonnetSettingsOf(source: Source, tree: Tree): JsonnetSettings | UnverifiedReason {
  const settings = get(source.tooling.settings, 'directory', 'jsonnet');
  const libs = getItems(settings, 'libs');
  const items = Object.values(LISTS).flatMap((key) => getItems(settings, key));
  const mustBeKnown = [
    ...['libs', ...Object.values(LISTS)].map((key) => get(settings, key)),
    ...libs,
    ...items.flatMap((item) => [get(item, 'name'), get(item, 'code')]),
  ];
  const why = mustBeKnown.map((node) => whyUnknown(unlessPlaceholder(node))).find(Boolean);
  if (why) return why;
  if (libs.length > 0 && source.revision.kind === 'found' && source.revision.tree !== tree)
    return LIBS_ACROSS_SUBMODULE;
  // The program would take such a name for a flag, or cut it at the equals sign.
  if (!items.every((item) => /^\w[^=\0]*$/.test(getRaw(item, 'name')))) return UNUSUAL_NAME;

  const folders = libs.map((lib) => libraryFolder(tree, getRaw(lib)));
  return {
    libraries: folders.filter((folder) => folder !== undefined).reverse(),
    variables: [...variablesOf('ext', settings, source), ...variablesOf('tla', settings, source)],
    faults: libs.filter((_, index) => folders[index] === undefined).map(libraryOutside),
  };
}

function whyUnknown(node: Node | undefined): UnverifiedReason | undefined {
  if (node?.kind === 'unknown') return node.why;
  return node?.kind === 'scalar' ? node.assumption : undefined;
}

/** Undefined outside the repository. A leading slash means its root, and only a link at the very end is followed. */
function libraryFolder(tree: Tree, written: string): string | undefined {
  const path = joinPath('', written.replace(/^\/+/, ''));
  const found = tree.lookup(path);
  if (found.kind === 'outside') return undefined;
  return found.kind === 'directory' && tree.kind(path) === 'symlink' ? found.path : path;
}

const libraryOutside = (lib: Node): Fault => ({
  kind: 'template',
  at: lib,
  message: `the Jsonnet library path "${getRaw(lib)}" leaves the repository`,
  help: "Write it from the repository's root, not from the app's folder.",
  quote: 'resolved to outside repository root',
});

/** Of two with one name, the later counts. */
function variablesOf(kind: JsonnetVariable['kind'], settings: Node | undefined, source: Source): JsonnetVariable[] {
  const byName = new Map(getItems(settings, LISTS[kind]).map((item) => [getRaw(item, 'name'), item]));
  return [...byName].map(([name, item]) => {
    const node = get(item, 'value');
    const value = whyUnknown(node) ?? substituted(getRaw(node), source);
    return { kind, name, value, isCode: isTrue(item, 'code'), at: node ?? item };
  });
}

function substituted(text: string, source: Source): string | UnverifiedReason {
  const unknown = unfilledPlaceholder(text);
  const { name, namespace } = source.app;
  // Outside Argo CD's own namespace, the app's name starts with its namespace. Which one that is, is seldom shown.
  const mayBeQualified = namespace?.kind === 'unknown' || !/^(argocd)?$/.test(getRaw(namespace));
  const value = substitute(text, source, name && mayBeQualified ? newUnknown(name, unknown) : name);
  // Go reads `$1`, `$*` and the like as one-character variables, which `substitute` does not.
  const hasSpecialVariable = /\$[\d*#@!?-]/.test(text.replaceAll('$$', ''));
  return value === undefined || hasSpecialVariable || hasPlaceholder(value) ? unknown : value;
}
