// What a change does to the config file and to suppression comments.
import { isDeepStrictEqual } from 'node:util';
import { groupBy, isPresent } from '../common/collections.ts';
import { UsageError } from '../common/usage-error.ts';
import { type Config, DEFAULT_CONFIG, parseConfig } from '../config/config.ts';
import { defaultPaths } from '../config/load.ts';
import type { Suppression } from '../config/suppressions.ts';
import { RULE_IDS } from '../rules/index.ts';
import { formerPaths } from '../tree/change/renames.ts';
import { readFileAt, readFilesAt } from '../tree/read.ts';
import type { Tree } from '../tree/tree.ts';
import type { Base } from '../tree/workspace-types.ts';
import { textOfFile } from '../yaml/read.ts';
import { suppressionsIn } from './suppress.ts';

/** The base's own config file. Undefined if it cannot be read, as an old one may not be. */
export async function configOfBase(base: Base, head: Config, scope: string): Promise<Config | undefined> {
  const defaults = defaultPaths(scope);
  const paths = head.file && !defaults.includes(head.file.path) ? [head.file.path] : defaults;
  const isChanged = (path: string): boolean =>
    base.added.has(path) || base.modified.has(path) || base.deleted.has(path);
  if (!paths.some(isChanged)) return head;
  const [file] = await readFilesAt(
    base.tree,
    paths.filter((path) => base.tree.kind(path) === 'file'),
  );
  try {
    return file ? parseConfig(textOfFile(file), RULE_IDS) : DEFAULT_CONFIG;
  } catch (error) {
    if (error instanceof UsageError) return undefined;
    throw error;
  }
}

export const isManifestOrTemplate = (path: string): boolean =>
  /\.(ya?ml|json|tpl|jsonnet|libsonnet)$|Kustomization$/.test(path);

const formOf = ({ line, rules }: Suppression): string => [line === 'file', ...rules.toSorted()].join(' ');

/** A file's suppressions, by their form and rules. */
async function suppressionsAt(tree: Tree, path: string | undefined): Promise<Map<string, Suppression[]>> {
  const file = path === undefined ? undefined : await readFileAt(tree, path);
  return groupBy(file ? suppressionsIn(textOfFile(file)) : [], formOf);
}

async function filesGainingSuppressions(base: Base, checkout: Tree): Promise<string[]> {
  const touched = [...base.added, ...base.modified].filter(isManifestOrTemplate);
  const gains = await Promise.all(
    touched.map(async (path) => {
      const now = await suppressionsAt(checkout, path);
      if (now.size === 0) return undefined;
      const oldPath = base.added.has(path) ? formerPaths(await base.renames()).get(path) : path;
      const before = await suppressionsAt(base.tree, oldPath);
      return [...now].some(([form, { length }]) => length > (before.get(form)?.length ?? 0)) ? path : undefined;
    }),
  );
  return gains.filter(isPresent).sort();
}

function configNote(head: Config, before: Config | undefined): string | undefined {
  if (!before) return "The base's config file is not valid, so both sides were checked with this change's settings.";
  const edited = (['rules', 'ignore', 'unloaded'] as const).filter((key) => !isDeepStrictEqual(head[key], before[key]));
  if (edited.length === 0) return undefined;
  return `This change edits ${edited.join(' and ')} in the config file. Both sides were checked with the new settings.`;
}

/** A change can silence what it breaks, so a reviewer is told when it edits what is reported. */
export async function editNotes(
  base: Base,
  checkout: Tree,
  head: Config,
  before: Config | undefined,
): Promise<string[]> {
  const files = await filesGainingSuppressions(base, checkout);
  const named = files.slice(0, 5).join(', ') + (files.length > 5 ? ' and more' : '');
  const suppressionNote = files.length > 0 ? `This change adds a suppression in ${named}.` : undefined;
  return [configNote(head, before), suppressionNote].filter(isPresent);
}
