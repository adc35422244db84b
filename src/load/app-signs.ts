// Signs in a source's values that a chart, which cannot be looked into, declares apps that point at this repository.

import type { Source } from '../argocd/application.ts';
import type { TreeFile } from '../common/file.ts';
import { memoize } from '../common/memo.ts';
import { objectInValues } from '../render/declaring-templates.ts';
import { joinPath } from '../tree/paths.ts';
import type { Tree } from '../tree/tree.ts';
import { walk } from '../yaml/edit.ts';
import { get, getFields, getString, isText, type Node } from '../yaml/node.ts';
import { firstNode, parseEmbedded, textOfFile } from '../yaml/read.ts';
import type { Model } from './model.ts';

const urlsIn = (text: string): string[] => text.split(/[\s"',[\]{}=]+/).filter((word) => /:\/\/|@/.test(word));
export const urlsInNode = (node: Node | undefined): string[] =>
  [...walk(node)].filter(isText).flatMap(({ value }) => urlsIn(value));
const urlsInFile = memoize((file: TreeFile): string[] => urlsIn(textOfFile(file).text));

export function valuesNameThisRepository({ tooling, contents }: Source, { isSelf }: Model): boolean {
  const inFiles = (contents.yamlFiles ?? []).flatMap(urlsInFile);
  return [...urlsInNode(get(tooling.settings, 'helm')), ...inFiles].some((url) => isSelf(url));
}

/** The values that a key calls a path, and that are relative. */
function pathsIn(values: Node | undefined): string[] {
  const fields = [...walk(values)].flatMap((node) => [...getFields(node)]);
  const named = fields.filter(([key]) => /(path|dir|directory|folder)s?$/i.test(key));
  const texts = named.flatMap(([, node]) => (node.kind === 'list' ? node.items : [node])).filter(isText);
  return texts.filter(({ value }) => !value.startsWith('/')).map(({ value }) => joinPath('', value));
}

/** The chart may hold the URL itself, and be given only folders. */
function valuesNameFolderOf({ tooling, contents }: Source, tree: Tree): boolean {
  const helm = get(tooling.settings, 'helm');
  const text = get(helm, 'values');
  const inline = get(helm, 'valuesObject') ?? (isText(text) ? parseEmbedded(text).documents[0]?.node() : undefined);
  const paths = [inline, ...(contents.yamlFiles ?? []).map(firstNode)].flatMap(pathsIn);
  return paths.some((path) => path !== '' && tree.kind(path) === 'directory');
}

const valuesHoldApp = ({ tooling, contents }: Source): boolean =>
  (contents.yamlFiles ?? []).some(objectInValues) ||
  [...walk(get(tooling.settings, 'helm'))].some(
    (node) =>
      /^Application(Set)?$/.test(getString(node, 'kind')) || (isText(node) && /kind: *Application/.test(node.value)),
  );

export const valuesSuggestApps = (source: Source, model: Model): boolean =>
  valuesNameThisRepository(source, model) || valuesHoldApp(source) || valuesNameFolderOf(source, model.checkout);
