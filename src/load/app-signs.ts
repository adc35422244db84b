// Guesses from its values whether a chart that was not downloaded declares apps or projects for this repository.

import type { Source } from '../argocd/application.ts';
import type { TreeFile } from '../common/file.ts';
import { memoize } from '../common/memo.ts';
import type { InflatedChart, Kustomization } from '../kustomize/kustomization.ts';
import { joinPath } from '../tree/paths.ts';
import { getRaw, walk } from '../yaml/edit.ts';
import { get, getFields, getItems, getString, isText, type Node } from '../yaml/node.ts';
import { firstNode, parseEmbedded, textOfFile } from '../yaml/read.ts';
import type { Model } from './model.ts';

export interface GivenValues {
  /** All that is written inline, parameters included. */
  readonly inline: readonly (Node | undefined)[];
  readonly files: readonly TreeFile[];
}

export function valuesOfSource({ tooling, contents }: Source): GivenValues {
  const helm = get(tooling.settings, 'helm');
  const text = get(helm, 'values');
  const parsed = isText(text) ? parseEmbedded(text).documents[0]?.node() : undefined;
  return { inline: [helm, parsed], files: contents.yamlFiles ?? [] };
}

export function valuesOfEntry({ node }: InflatedChart, { entries }: Kustomization): GivenValues {
  const named = [get(node, 'valuesFile'), ...getItems(node, 'additionalValuesFiles')];
  const files = entries.flatMap(({ node: at, target }) =>
    named.includes(at) && target.kind === 'file' ? target.file : [],
  );
  return { inline: [get(node, 'valuesInline')], files };
}

const urlsIn = (text: string): string[] => text.split(/[\s"',[\]{}=]+/).filter((word) => /:\/\/|@/.test(word));
export const urlsInNode = (node: Node | undefined): string[] =>
  [...walk(node)].filter(isText).flatMap(({ value }) => urlsIn(value));
const urlsInFile = memoize((file: TreeFile): string[] => urlsIn(textOfFile(file).text));

export const valuesNameThisRepository = ({ inline, files }: GivenValues, { isSelf }: Model): boolean =>
  [...inline.flatMap(urlsInNode), ...files.flatMap(urlsInFile)].some((url) => isSelf(url));

/** The projects that apps name and that nothing in sight defines. */
const undefinedProjects = memoize(({ apps, declarations }: Model): ReadonlySet<string> => {
  const defined = declarations.filter(({ kind }) => kind === 'AppProject').map(({ name }) => getRaw(name));
  const known = new Set([...defined, 'default', '']);
  return new Set(apps.map(({ spec }) => getRaw(spec, 'project')).filter((name) => !known.has(name)));
});

/** The chart may hold the URL itself, and be given only folders. */
function namesFolder(key: string, value: Node, { checkout }: Model): boolean {
  const texts = /(path|dir|directory|folder)s?$/i.test(key) ? [value, ...getItems(value)].filter(isText) : [];
  const paths = texts.filter((text) => !text.value.startsWith('/')).map((text) => joinPath('', text.value));
  return paths.some((path) => path !== '' && checkout.kind(path) === 'directory');
}

function namesProject(key: string, value: Node, model: Model): boolean {
  const items = [value, ...getItems(value)];
  const names = /project|team|tenant/i.test(key)
    ? items.flatMap((item) => [getRaw(item), getRaw(item, 'name'), ...getFields(item).keys()])
    : [];
  return names.some((name) => undefinedProjects(model).has(name));
}

const holdsApp = (node: Node): boolean =>
  /^App(lication(Set)?|Project)$/.test(getString(node, 'kind')) ||
  (isText(node) && /kind: *App(lication|Project)/.test(node.value));

export function valuesSuggestApps(values: GivenValues, model: Model): boolean {
  const nodes = [...values.inline, ...values.files.map(firstNode)].flatMap((root) => [...walk(root)]);
  const isSign = ([key, value]: [string, Node]): boolean =>
    namesFolder(key, value, model) || namesProject(key, value, model);
  return (
    valuesNameThisRepository(values, model) || nodes.some((node) => holdsApp(node) || [...getFields(node)].some(isSign))
  );
}
