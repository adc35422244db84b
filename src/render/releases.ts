// What a chart is rendered with, as an Application, a kustomization or the chart's own folder says it.

import type { Source } from '../argocd/application.ts';
import { readValueFile, substitute, type ValueFile } from '../argocd/source/value-files.ts';
import { isPresent } from '../common/collections.ts';
import type { TreeFile } from '../common/file.ts';
import { isUnverified, type UnverifiedReason } from '../common/unverified.ts';
import type { Chart } from '../helm/chart.ts';
import { type HelmParameter, mergedValues, type Release } from '../helm/values.ts';
import type { InflatedChart, Kustomization } from '../kustomize/kustomization.ts';
import { joinPath } from '../tree/paths.ts';
import { readFilesAt, whyUnreadable } from '../tree/read.ts';
import { getRaw, newText, newUnknown, unknownIn, withText } from '../yaml/edit.ts';
import { get, getItems, getString, getTexts, isText, isTrue, type Node } from '../yaml/node.ts';
import { parseEmbedded, readYaml, textOfFile } from '../yaml/read.ts';

const undetermined = (what: string): UnverifiedReason => ({
  reason: 'helm-values',
  message: `${what} of the chart cannot be read here`,
});

/** Helm refuses other names, and the name seldom matters to what a chart declares. */
const releaseName = (name: string): string => (/^[a-z0-9]([-a-z0-9.]{0,51}[a-z0-9])?$/.test(name) ? name : 'release');

export async function releaseOfSource(source: Source): Promise<Release | UnverifiedReason> {
  const helm = get(source.tooling.settings, 'helm');
  const unknown = unknownIn(helm);
  if (unknown) return unknown.why;
  const read = await readValueFiles(source);
  if (!read) return undetermined('a value file');

  const files = read.filter(({ entry }) => entry.parameter === undefined).flatMap((one) => one.files);
  const unreadable = files.map(whyUnreadable).find(isPresent);
  if (unreadable) return unreadable;
  const inlineText = get(helm, 'values');
  const inlineDocuments = isText(inlineText) ? parseEmbedded(inlineText).documents : [];
  const inline = inlineDocuments.find(({ shape, problem }) => problem || shape !== 'empty');
  if (inline?.problem || files.some(failsToParse)) return undetermined('a part of the values');

  const parameters = getItems(helm, 'parameters').map((parameter) => parameterOf(parameter, source));
  return {
    name: releaseName(getString(helm, 'releaseName') || getRaw(source.app.name)),
    namespace: getString(helm, 'namespace') || getString(source.app.spec, 'destination', 'namespace'),
    files,
    inline: get(helm, 'valuesObject') ?? inline?.node(),
    parameters: [...parameters, ...read.flatMap(fileParameterOf)],
    capabilities: capabilitiesOf(helm),
  };
}

/** Helm reads only the first document of a file of values. */
const failsToParse = (file: TreeFile): boolean => readYaml(file).documents[0]?.problem !== undefined;

/** An entry of `valueFiles` or `fileParameters`, with its files. A pattern may match several. */
interface ReadEntry {
  readonly entry: ValueFile;
  readonly files: readonly TreeFile[];
}

/** Undefined if one of them is missing or cannot be read. */
async function readValueFiles({ valueFiles }: Source): Promise<ReadEntry[] | undefined> {
  // The chart's own values.yaml is there even when the chart is not downloaded.
  const entries = valueFiles.filter(
    ({ outcome }) => !(outcome.kind === 'in-registry' && outcome.path === 'values.yaml'),
  );
  const read = await Promise.all(
    entries.map(async (entry) => {
      const files = await Promise.all(readValueFile(entry));
      return entry.outcome.kind === 'found' && files.every(isPresent) ? { entry, files } : undefined;
    }),
  );
  return read.every(isPresent) ? read : undefined;
}

function fileParameterOf({ entry: { parameter: name, node }, files: [file] }: ReadEntry): HelmParameter[] {
  // A comma in the name would make helm read another file, at any path.
  if (!name || !file || /[,=]/.test(name)) return [];
  return [{ name, value: newText(node, textOfFile(file).text), flag: 'set-file' }];
}

function capabilitiesOf(helm: Node | undefined): string[] {
  const kubeVersion = getRaw(helm, 'kubeVersion');
  const apiVersions = getTexts(helm, 'apiVersions').map(({ value }) => `--api-versions=${value}`);
  return /^v?\d+\.\d+/.test(kubeVersion) ? [`--kube-version=${kubeVersion}`, ...apiVersions] : apiVersions;
}

function parameterOf(parameter: Node, source: Source): HelmParameter {
  const node = get(parameter, 'value');
  const value = node?.kind === 'scalar' ? node : newText(parameter, '');
  return {
    name: getString(parameter, 'name'),
    // What cannot be filled in stays a placeholder, and so leaves unverified only what is made from it.
    value: withText(value, substitute(value.text, source) ?? value.text),
    flag: isTrue(parameter, 'forceString') ? 'set-string' : 'set',
  };
}

/** For an entry of a kustomization's `helmCharts`. */
export function releaseOfInflated({ node }: InflatedChart, { entries }: Kustomization): Release | UnverifiedReason {
  const named = [get(node, 'valuesFile'), ...getItems(node, 'additionalValuesFiles')];
  const targets = entries.filter((entry) => named.includes(entry.node)).map(({ target }) => target);
  const files = targets.flatMap((target) => (target.kind === 'file' ? [target.file] : []));
  if (files.length < targets.length || files.some(failsToParse)) return undetermined('a value file');
  const inline: Node | undefined = get(node, 'valuesInline');
  return {
    name: releaseName(getString(node, 'releaseName')),
    namespace: getString(node, 'namespace'),
    files,
    inline,
    parameters: [],
  };
}

/** For a chart that nothing here loads: once with each file of values that lies beside it, or else with its defaults. */
export async function guessedReleases({ tree, path, metadata }: Chart): Promise<Release[]> {
  const beside = tree.children(path).filter((name) => /^(values[-._].+|.+[-._]values)\.ya?ml$/.test(name));
  const below = tree.kind(joinPath(path, 'values')) === 'directory' ? tree.children(joinPath(path, 'values')) : [];
  const names = [...beside, ...below.filter((name) => /\.ya?ml$/.test(name)).map((name) => `values/${name}`)];
  const files = await readFilesAt(
    tree,
    names.map((name) => joinPath(path, name)),
  );
  const readable = files.filter((file) => !failsToParse(file));
  const release = { name: releaseName(getString(metadata, 'name')), namespace: '', parameters: [] };
  return readable.length > 0 ? readable.map((file) => ({ ...release, files: [file] })) : [{ ...release, files: [] }];
}

/** The values that the templates see. If the release is not known they are unknown too, and are placed at `at`. */
export const valuesOf = (
  defaults: Node | undefined,
  release: Release | UnverifiedReason,
  at: Node,
): Node | undefined => (isUnverified(release) ? newUnknown(at, release) : mergedValues(defaults, release));
