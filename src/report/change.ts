// The report's view of a change: the base judged like the head, and what differs.
import { isDeepStrictEqual } from 'node:util';
import { type Config, DEFAULT_CONFIG, parseConfig } from '../config/config.ts';
import { readFileAt } from '../helm/chart.ts';
import type { Model } from '../load/model.ts';
import { isPresent, unique } from '../memo.ts';
import type { Tree } from '../tree/tree.ts';
import type { Base } from '../tree/workspace-types.ts';
import { UsageError } from '../usage-error.ts';
import { writtenAt } from '../yaml/edit.ts';
import { isText } from '../yaml/node.ts';
import { sourceOf } from '../yaml/read.ts';
import { suppressionsIn } from './suppress.ts';

/** The base's own config file. Undefined if it cannot be read, as an old one may not be. */
export async function configOfBase(base: Base, head: Config): Promise<Config | undefined> {
  const path = head.source?.path ?? '.gitops-lint.yaml';
  if (![base.added, base.modified, base.deleted].some((paths) => paths.has(path))) return head;
  const file = await readFileAt(base.tree, path);
  try {
    return file ? parseConfig(sourceOf(file)) : DEFAULT_CONFIG;
  } catch (error) {
    if (error instanceof UsageError) return undefined;
    throw error;
  }
}

/** A change can silence what it breaks, so a reviewer is told when it edits what is reported. */
export async function editNotes(
  base: Base,
  checkout: Tree,
  head: Config,
  before: Config | undefined,
): Promise<string[]> {
  const edited = (['rules', 'ignore', 'unloaded'] as const).filter(
    (key) => !before || !isDeepStrictEqual(head[key], before[key]),
  );
  const countIn = async (tree: Tree, path: string | undefined): Promise<number> => {
    const file = path === undefined ? undefined : await readFileAt(tree, path);
    return file ? suppressionsIn(sourceOf(file)).length : 0;
  };
  const touched = [...base.added, ...base.modified].filter((path) => /\.(ya?ml|json|tpl)$|Kustomization$/.test(path));
  const gains = await Promise.all(
    touched.map(async (path) => {
      const now = await countIn(checkout, path);
      const oldPath =
        now > 0 && base.added.has(path) ? [...(await base.renames())].find(([, to]) => to === path)?.[0] : path;
      return now > 0 && now > (await countIn(base.tree, oldPath)) ? path : undefined;
    }),
  );
  const suppressing = gains.filter(isPresent).sort();
  return [
    ...(edited.length > 0
      ? [`This change edits ${edited.join(' and ')} in the config file. Both sides were judged with the new settings.`]
      : []),
    ...(suppressing.length > 0
      ? [
          `This change adds a suppression in ${suppressing.slice(0, 5).join(', ')}${suppressing.length > 5 ? ' and more' : ''}.`,
        ]
      : []),
  ];
}

/** The apps that one side is sure to have and the other lacks. */
export function appsOnlyIn(side: Model, other: Model): string[] {
  const theirs = new Set(other.apps.map(({ label }) => label));
  // Argo CD leaves the apps of a set that fails alone.
  const stopped = new Set(
    other.sets
      .filter(({ isStopped, apps }) => isStopped || apps.some(({ doubt }) => doubt))
      .map(({ set }) => writtenAt(set.name)),
  );
  const unrendered = new Set(other.unrendered.map(({ at }) => at.file.path));
  const certain = side.apps.filter(
    ({ name, doubt, set, at }) =>
      isText(name) && !doubt && !(set && stopped.has(writtenAt(set.name))) && !unrendered.has(at.file.path),
  );
  return unique(certain.map(({ label }) => label).filter((label) => !theirs.has(label))).sort();
}
