// Reads an Application's `kustomize` settings as the fields that Argo CD writes into the kustomization (kustomize.Build).

import { type LocatedSource, substitute } from '../argocd/source/value-files.ts';
import type { Fault } from '../common/fault.ts';
import { labelsEntryFor } from '../kustomize/app-overlay.ts';
import type { Kustomization } from '../kustomize/kustomization.ts';
import { APP_OVERRIDE, splitImageName } from '../kustomize/transform/images.ts';
import { joinPath } from '../tree/paths.ts';
import { compose, getRaw, mapChildren, newScalar, newSequence, newUnknown, walk, withText } from '../yaml/edit.ts';
import { get, getFields, getItems, getTexts, isText, isTrue, keyOf, type Mapping, type Node } from '../yaml/node.ts';
import { hasPlaceholder, unfilledPlaceholder } from '../yaml/placeholder.ts';
import type { AssumedFacts } from './facts.ts';

export interface AppSettings {
  readonly node: Mapping;
  /** What makes a `kustomize edit` fail. */
  readonly faults: readonly Fault[];
}

/** Replaces the build variables in a text. Undefined if one that is used is not known. */
export type BuildEnvironment = (text: string) => string | undefined;

export function buildEnvironmentOf(source: LocatedSource): BuildEnvironment {
  // An app outside Argo CD's own namespace is called NAMESPACE_NAME. The repository seldom shows that namespace.
  const isNameKnown = ['', 'argocd'].includes(getRaw(source.app.namespace));
  return (text) => (isNameKnown || !/ARGOCD_APP_NAME\b/.test(text) ? substitute(text, source) : undefined);
}

export const usesEnvironment = (settings: Node): boolean =>
  [...walk(settings)].some((node) => isText(node) && node.value.includes('ARGOCD_APP_'));

function expanded(node: Node, environment: BuildEnvironment): Node {
  if (!isText(node) || !node.value.includes('$')) return node;
  const text = environment(node.value);
  const why = { reason: 'placeholder', message: `"${node.value}" depends on the build environment` } as const;
  return text === undefined ? newUnknown(node, why) : withText(node, text);
}

export function readAppSettings(
  kustomization: Kustomization,
  settings: Node,
  environment: BuildEnvironment,
  facts: AssumedFacts,
): AppSettings {
  const faults: Fault[] = [];
  const listOf = (key: string, read: (item: Node) => Node | undefined): Node | undefined => {
    const list = get(settings, key);
    const items = getItems(list).flatMap((item) => read(item) ?? []);
    if (list?.kind === 'unknown') return list;
    return list && items.length > 0 ? newSequence(list, items) : undefined;
  };
  const own = kustomization.file?.node;
  const pairsOf = (key: string, forceKey: string, isSubstituted: boolean, old: Node | undefined): Node | undefined => {
    const pairs = get(settings, key);
    if (getFields(pairs).size === 0) return pairs?.kind === 'unknown' ? pairs : undefined;
    if (!isTrue(settings, forceKey) && get(settings, forceKey)?.kind !== 'unknown')
      faults.push(...repeatedKeys(pairs, old, forceKey));
    return pairs && mapChildren(pairs, (value) => unquoted(isSubstituted ? expanded(value, environment) : value));
  };

  const isWithoutSelector = isTrue(settings, 'labelWithoutSelector');
  const templatesSetting = get(settings, 'labelIncludeTemplates');
  const includesTemplates = isTrue(templatesSetting);
  const oldLabels = isWithoutSelector
    ? get(labelsEntryFor(getItems(own, 'labels'), includesTemplates), 'pairs')
    : get(own, 'commonLabels');
  const labels = pairsOf('commonLabels', 'forceCommonLabels', true, oldLabels);
  const hasSelector = !isWithoutSelector && get(settings, 'labelWithoutSelector')?.kind !== 'unknown';
  if (labels && templatesSetting && includesTemplates && hasSelector) {
    const help = 'Argo CD would report: --without-selector flag must be specified for --include-templates to work';
    const message = 'labelIncludeTemplates needs labelWithoutSelector';
    faults.push({ kind: 'invalid', at: templatesSetting, message, help, since: '5.6.0' });
  }
  const labelsEntry = labels && compose(labels, { pairs: labels, includeTemplates: templatesSetting });
  const isSubstituted = isTrue(settings, 'commonAnnotationsEnvsubst');
  const unlessEmpty = (key: string): Node | undefined => {
    const value = get(settings, key);
    return isText(value) && value.value === '' ? undefined : value;
  };

  const node = compose(settings, {
    namePrefix: unlessEmpty('namePrefix'),
    nameSuffix: unlessEmpty('nameSuffix'),
    namespace: unlessEmpty('namespace'),
    patches: get(settings, 'patches'),
    images: listOf('images', (image) => imageEntry(image, environment, faults)),
    // Argo CD has had this setting for as long as it has bundled kustomize 5.
    replicas:
      get(settings, 'replicas') && facts.kustomizeMajor() > 4
        ? listOf('replicas', (replica) => replicaEntry(replica, faults))
        : undefined,
    commonLabels: isWithoutSelector ? undefined : labels,
    labels: isWithoutSelector && labelsEntry ? newSequence(labelsEntry, [labelsEntry]) : undefined,
    commonAnnotations: pairsOf(
      'commonAnnotations',
      'forceCommonAnnotations',
      isSubstituted,
      get(own, 'commonAnnotations'),
    ),
    components: componentsOf(kustomization, settings, facts),
  });
  return { node, faults };
}

const unquoted = (node: Node): Node =>
  isText(node) && /^".*"$/s.test(node.value) ? withText(node, node.value.slice(1, -1)) : node;

function repeatedKeys(pairs: Node | undefined, old: Node | undefined, forceKey: string): Fault[] {
  return [...getFields(pairs)].flatMap(([key, value]): Fault[] => {
    const first = getFields(old).get(key);
    const help = `Set "${forceKey}: true", or remove one. Argo CD would report: already in kustomization file`;
    const message = `"${key}" is already set by the kustomization`;
    return first ? [{ kind: 'invalid', at: keyOf(value), message, help, related: { at: first, message: 'here' } }] : [];
  });
}

/** `NAME=NEW:TAG@DIGEST`, of which the name and one more part must be there. */
function imageEntry(written: Node, environment: BuildEnvironment, faults: Fault[]): Node | undefined {
  if (!isText(written))
    return written.kind === 'unknown' ? compose(written, { name: '.*', newTag: written }) : undefined;
  const image = expanded(written, environment);
  const text = isText(image) ? image.value : written.value;
  const equals = text.indexOf('=');
  const { name, tag, digest } = splitImageName(text.slice(equals + 1));
  const oldName = equals > 0 ? text.slice(0, equals) : name;
  if (!isText(image)) return compose(written, { name: oldName.includes('$') ? '.*' : oldName, newTag: image });
  if (name === text && !hasPlaceholder(text)) {
    const help = 'Write NAME:TAG, NAME@DIGEST or NAME=NEW. Argo CD would report: invalid format of image';
    faults.push({ kind: 'invalid', at: written, message: `"${text}" changes nothing of the image`, help });
    return undefined;
  }
  const newName = equals > 0 ? name : undefined;
  const override = hasPlaceholder(text) ? undefined : written;
  return compose(written, { name: oldName, newName, newTag: tag, digest, [APP_OVERRIDE]: override });
}

function replicaEntry(replica: Node, faults: Fault[]): Node | undefined {
  const [name, count] = [get(replica, 'name'), get(replica, 'count')];
  if (!name || !isText(count)) return name && compose(replica, { name, count });
  if (/^[-+]?\d+$/.test(count.value)) return compose(replica, { name, count: newScalar(count, Number(count.value)) });
  if (hasPlaceholder(count.value))
    return compose(replica, { name, count: newUnknown(count, unfilledPlaceholder(count.value)) });
  const help = 'Argo CD would report: expected integer value for count';
  faults.push({ kind: 'invalid', at: count, message: `"${count.value}" is not a number of replicas`, help });
  return undefined;
}

function componentsOf({ tree, directory }: Kustomization, settings: Node, { may }: AssumedFacts): Node | undefined {
  const list = get(settings, 'components');
  if (!list || !may('kustomizeComponents')) return undefined;
  if (list.kind === 'unknown') return list;
  const dropsMissing = isTrue(settings, 'ignoreMissingComponents') && may('ignoreMissingComponents');
  const components = getTexts(list).filter(
    ({ value }) => !dropsMissing || /^(file|directory)$/.test(tree.lookup(joinPath(directory, value)).kind),
  );
  const unknown = getItems(list).filter(({ kind }) => kind === 'unknown');
  return components.length + unknown.length > 0 ? newSequence(settings, [...components, ...unknown]) : undefined;
}
