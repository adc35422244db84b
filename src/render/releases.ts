// What a chart is rendered with, as an Application, a kustomization or the chart's own folder says it.

import type { Source } from '../argocd/application.ts';
import {
  looksLikeGlob,
  readValueFile,
  substitute,
  type ValueFile,
  whyNotDownloaded,
} from '../argocd/source/value-files.ts';
import { isPresent, uniqueBy } from '../common/collections.ts';
import type { TreeFile } from '../common/file.ts';
import { isUnverified, type UnverifiedReason } from '../common/unverified.ts';
import type { Chart } from '../helm/chart.ts';
import { type HelmParameter, mergedValues, type Release } from '../helm/values.ts';
import { mergeChartValues, withoutDefaults } from '../kustomize/chart-values.ts';
import type { InflatedChart, Kustomization } from '../kustomize/kustomization.ts';
import { readsValuesFile } from '../kustomize/references.ts';
import { joinPath } from '../tree/paths.ts';
import { readFilesAt, whyUnreadable } from '../tree/read.ts';
import { hasContent } from '../yaml/document.ts';
import { getRaw, newText, newUnknown, unknownIn, withText } from '../yaml/edit.ts';
import { get, getItems, getString, getTexts, isText, isTrue, type Node } from '../yaml/node.ts';
import { firstNode, parseEmbedded, readYaml, textOfFile } from '../yaml/read.ts';

/** A general reason. Where the file has a finding or an unverified item of its own, that gives the details. */
export const VALUES_UNREAD: UnverifiedReason = {
  reason: 'helm-values',
  message: 'some of the values of the chart cannot be read here',
};

/** Helm would take what follows one in a file parameter's name for the path of a file to read, anywhere on this machine. */
const NAME_SEPARATOR = /[,=]/;
const UNSAFE_FILE_PARAMETER: UnverifiedReason = {
  reason: 'helm-values',
  message: 'a file parameter with "," or "=" in its name is not given to helm',
};

/** Helm refuses other names, and the name seldom matters to what a chart declares. */
const releaseName = (name: string): string => (/^[a-z0-9]([-a-z0-9.]{0,51}[a-z0-9])?$/.test(name) ? name : 'release');

export async function releaseOfSource(source: Source): Promise<Release | UnverifiedReason> {
  const helm = get(source.tooling.settings, 'helm');
  const unknown = unknownIn(helm);
  if (unknown) return unknown.why;
  const read = await readValueFiles(source);
  if (!read) return source.valueFiles.map(whyNotDownloaded).find((why) => why?.skipped) ?? VALUES_UNREAD;

  const files = filesInOrder(read.filter(({ entry }) => entry.parameter === undefined));
  const unreadable = files.map(whyUnreadable).find(isPresent);
  if (unreadable) return unreadable;
  const inline = inlineLayersOf(helm);
  if (!inline || files.some(isUnusable)) return VALUES_UNREAD;
  if (read.some(({ entry }) => NAME_SEPARATOR.test(entry.parameter ?? ''))) return UNSAFE_FILE_PARAMETER;

  const parameters = getItems(helm, 'parameters').map((parameter) => parameterOf(parameter, source));
  return {
    name: releaseName(getString(helm, 'releaseName') || getRaw(source.app.name)),
    namespace: getString(helm, 'namespace') || getString(source.app.spec, 'destination', 'namespace'),
    layers: [...files, ...inline],
    parameters: [...lastOfEachName(parameters), ...read.flatMap(fileParameterOf)],
    kubeVersion: kubeVersionOf(helm) ?? source.app.kubeVersion,
    apiVersions: apiVersionsOf(helm),
    flags: [
      ...(isTrue(helm, 'skipCrds') ? [] : ['--include-crds' as const]),
      ...(isTrue(helm, 'skipTests') ? ['--skip-tests' as const] : []),
    ],
    skipsSchema: isTrue(helm, 'skipSchemaValidation'),
  };
}

/** `valuesObject`, or else `values`. Empty if neither is set, and undefined if Helm would refuse the one that is. */
function inlineLayersOf(helm: Node | undefined): Node[] | undefined {
  const valuesObject = get(helm, 'valuesObject');
  if (valuesObject) return valuesObject.kind === 'map' ? [valuesObject] : undefined;
  const text = get(helm, 'values');
  const document = isText(text) ? parseEmbedded(text).documents.find(hasContent) : undefined;
  if (!document) return [];
  return document.shape === 'map' ? [document.node()].filter(isPresent) : undefined;
}

/** Helm would refuse it, which a rule reports. Only the first document of a file of values is sure to be read. */
export function isUnusable(file: TreeFile): boolean {
  const [first] = readYaml(file).documents;
  return first?.problem !== undefined || first?.shape === 'list' || first?.shape === 'scalar';
}

/** A file that is named by itself keeps that place, even if a pattern matches it too. */
function filesInOrder(read: readonly ReadEntry[]): TreeFile[] {
  const isPattern = ({ entry }: ReadEntry): boolean => looksLikeGlob(getRaw(entry.node));
  const named = new Set(read.filter((one) => !isPattern(one)).flatMap(({ files }) => files));
  return read.flatMap((one) => (isPattern(one) ? one.files.filter((file) => !named.has(file)) : one.files));
}

/** Argo CD keeps the parameters of each flag in a map, so of two with one name the last wins. */
const lastOfEachName = (parameters: readonly HelmParameter[]): HelmParameter[] =>
  uniqueBy(parameters, ({ flag, name }) => `${flag} ${name}`);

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
      const files = await readValueFile(entry);
      return files?.every(isPresent) ? { entry, files } : undefined;
    }),
  );
  return read.every(isPresent) ? read : undefined;
}

function fileParameterOf({ entry: { parameter: name, node }, files: [file] }: ReadEntry): HelmParameter[] {
  if (!name || !file) return [];
  return [{ name, value: newText(node, textOfFile(file).text), flag: 'set-file' }];
}

/** Argo CD cuts off what follows the numbers, such as a provider's suffix. */
const kubeVersionOf = (settings: Node | undefined): string | undefined =>
  /^\s*v?(\d+(?:\.\d+){1,2})/.exec(getRaw(settings, 'kubeVersion'))?.[1];

function apiVersionsOf(settings: Node | undefined): string[] | undefined {
  const apiVersions = getTexts(settings, 'apiVersions').map(({ value }) => value);
  return apiVersions.length > 0 ? apiVersions : undefined;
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

interface Inherited {
  /** For an entry that states none. */
  readonly namespace?: string;
  readonly kubeVersion?: string | undefined;
  /** The chart's own values.yaml. */
  readonly defaults?: Node | undefined;
}

/** For an entry of a kustomization's `helmCharts`. */
export function releaseOfInflated(
  { node }: InflatedChart,
  { entries }: Kustomization,
  { namespace = '', kubeVersion, defaults }: Inherited = {},
): Release | UnverifiedReason {
  const filesAt = (named: readonly (Node | undefined)[]): (TreeFile | undefined)[] =>
    entries
      .filter((entry) => named.includes(entry.node))
      .map(({ target }) => (target.kind === 'file' ? target.file : undefined));
  const [main, additional] = [filesAt([get(node, 'valuesFile')]), filesAt(getItems(node, 'additionalValuesFiles'))];
  const skipped = entries.flatMap(({ target }) =>
    target.kind === 'unverified' && target.why.skipped ? target.why : [],
  );
  if ([...main, ...additional].includes(undefined) && skipped[0]) return skipped[0];
  if (!main.every(isPresent) || !additional.every(isPresent) || [...main, ...additional].some(isUnusable))
    return VALUES_UNREAD;
  if (get(node, 'nameTemplate')) return { reason: 'helm-values', message: 'the release name is a template' };

  const inline = get(node, 'valuesInline');
  const values = mergeChartValues(node, main[0] ? firstNode(main[0]) : defaults);
  const unmerged = inline && !readsValuesFile(node) ? [inline] : main;
  const merged = values ? [main[0] ? values : withoutDefaults(values, defaults)] : unmerged;
  return {
    name: releaseName(getString(node, 'releaseName') || 'release-name'),
    namespace: getString(node, 'namespace') || namespace,
    layers: [...merged, ...additional],
    isForKustomize: true,
    parameters: [],
    kubeVersion: kubeVersionOf(node) ?? kubeVersion,
    apiVersions: apiVersionsOf(node),
    flags: INFLATION_FLAGS.filter(([field]) => isTrue(node, field)).map(([, flag]) => flag),
  };
}

const INFLATION_FLAGS = [
  ['includeCRDs', '--include-crds'],
  ['skipTests', '--skip-tests'],
  ['skipHooks', '--no-hooks'],
] as const;

/** For a chart that no app loads, with these files of values. */
export function releaseWith({ metadata }: Chart, files: readonly TreeFile[]): Release | UnverifiedReason {
  const unreadable = files.map(whyUnreadable).find(isPresent);
  if (unreadable || files.some(isUnusable)) return unreadable ?? VALUES_UNREAD;
  return {
    name: releaseName(getString(metadata, 'name')),
    namespace: '',
    isNamespaceUnknown: true,
    layers: files,
    parameters: [],
    flags: ['--include-crds'],
  };
}

/** The files of values that lie beside a chart's own, each of which is most likely one environment's. */
export function valueFilesBeside({ tree, path }: Chart): Promise<TreeFile[]> {
  const beside = tree.children(path).filter((name) => /^(values[-._].+|.+[-._]values)\.ya?ml$/.test(name));
  const below = tree.kind(joinPath(path, 'values')) === 'directory' ? tree.children(joinPath(path, 'values')) : [];
  const names = [...beside, ...below.filter((name) => /\.ya?ml$/.test(name)).map((name) => `values/${name}`)];
  return readFilesAt(
    tree,
    names.map((name) => joinPath(path, name)),
  );
}

/** The values that the templates see. If the release is not known they are unknown too, and are placed at `at`. */
export const valuesOf = (
  defaults: Node | undefined,
  release: Release | UnverifiedReason,
  at: Node,
): Node | undefined => (isUnverified(release) ? newUnknown(at, release) : mergedValues(defaults, release));
