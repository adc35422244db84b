// What a chart is rendered with, as an Application, a kustomization or the chart's own folder says it.

import type { Source } from '../argocd/application.ts';
import { readValueFile, substitute } from '../argocd/source/value-files.ts';
import { isPresent } from '../common/collections.ts';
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
  // The chart's own values.yaml is there even when the chart is not downloaded.
  const wanted = source.valueFiles.filter(
    ({ outcome }) => !(outcome.kind === 'in-registry' && outcome.path === 'values.yaml'),
  );
  const read = await Promise.all(wanted.map((file) => Promise.all(readValueFile(file))));
  if (wanted.some(({ outcome }) => outcome.kind !== 'found') || read.flat().includes(undefined))
    return undetermined('a value file');
  const files = read
    .filter((_, index) => wanted[index]?.parameter === undefined)
    .flat()
    .filter(isPresent);
  const opaque = files.map(whyUnreadable).find(isPresent);
  if (opaque) return opaque;
  const text = get(helm, 'values');
  const document = isText(text)
    ? parseEmbedded(text).documents.find(({ shape, problem }) => problem || shape !== 'empty')
    : undefined;
  if (document?.problem || files.some((file) => readYaml(file).documents[0]?.problem))
    return undetermined('a part of the values');

  const fromFiles = wanted.flatMap(({ parameter, node }, index): HelmParameter[] => {
    const file = read[index]?.[0];
    // A comma in the name would make helm read another file, at any path.
    if (!parameter || !file || /[,=]/.test(parameter)) return [];
    return [{ name: parameter, value: newText(node, textOfFile(file).text), flag: 'set-file' }];
  });
  const kubeVersion = getRaw(helm, 'kubeVersion');
  return {
    name: releaseName(getString(helm, 'releaseName') || getRaw(source.app.name)),
    namespace: getString(helm, 'namespace') || getString(source.app.spec, 'destination', 'namespace'),
    files,
    inline: get(helm, 'valuesObject') ?? document?.node(),
    parameters: [...getItems(helm, 'parameters').map((parameter) => parameterOf(parameter, source)), ...fromFiles],
    capabilities: [
      ...(/^v?\d+\.\d+/.test(kubeVersion) ? [`--kube-version=${kubeVersion}`] : []),
      ...getTexts(helm, 'apiVersions').map(({ value }) => `--api-versions=${value}`),
    ],
  };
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

export function releaseOfInflated({ node }: InflatedChart, { entries }: Kustomization): Release | UnverifiedReason {
  const named = [get(node, 'valuesFile'), ...getItems(node, 'additionalValuesFiles')];
  const targets = entries.filter((entry) => named.includes(entry.node)).map(({ target }) => target);
  const files = targets.flatMap((target) => (target.kind === 'file' ? [target.file] : []));
  if (files.length < targets.length || files.some((file) => readYaml(file).documents[0]?.problem))
    return undetermined('a value file');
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
  const readable = files.filter((file) => !readYaml(file).documents[0]?.problem);
  const release = { name: releaseName(getString(metadata, 'name')), namespace: '', parameters: [] };
  return readable.length > 0 ? readable.map((file) => ({ ...release, files: [file] })) : [{ ...release, files: [] }];
}

/** The values that the templates see. If the release is not known they are unknown too, and are placed at `at`. */
export const valuesOf = (
  defaults: Node | undefined,
  release: Release | UnverifiedReason,
  at: Node,
): Node | undefined => (isUnverified(release) ? newUnknown(at, release) : mergedValues(defaults, release));
