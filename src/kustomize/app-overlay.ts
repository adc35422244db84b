// Argo CD writes an Application's `kustomize` settings into the folder's file, mostly with `kustomize edit`.

import { compareText } from '../common/collections.ts';
import { compose, getRaw, newMapping, newSequence, withField } from '../yaml/edit.ts';
import { get, getFields, getItems, isTrue, type Node } from '../yaml/node.ts';
import type { Kustomization } from './kustomization.ts';

export function withAppOverlay(kustomization: Kustomization, appOverlay: Kustomization): Kustomization {
  const { file } = kustomization;
  if (!file || !appOverlay.file) return kustomization;
  const fields = new Map(file.node.fields);
  for (const [key, value] of appOverlay.file.node.fields) {
    if (key === 'images' && value.kind !== 'unknown') {
      const old = [...getItems(fields.get('images')), ...getItems(fields.get('imageTags'))];
      fields.set(key, setByName(old, value, keepStarred));
      fields.delete('imageTags');
    } else {
      fields.set(key, editedField(key, fields.get(key), value));
    }
  }
  const entries = [...kustomization.entries];
  const components = new Set(entries.filter(({ role }) => role === 'component').map(({ path }) => path));
  for (const entry of appOverlay.entries) {
    // `kustomize edit add component` skips one that is listed already.
    if (entry.role !== 'component' || !components.has(entry.path)) entries.push(entry);
    if (entry.role === 'component') components.add(entry.path);
  }
  const faults = [...file.faults, ...appOverlay.file.faults];
  return {
    ...kustomization,
    file: { ...file, node: newMapping(file.node, fields), faults },
    entries,
    hasAppSettings: true,
  };
}

function editedField(key: string, old: Node | undefined, added: Node): Node {
  if (added.kind === 'unknown') return added;
  if (key === 'replicas') return setByName(getItems(old), added, (entry) => entry);
  if (key === 'labels') return addLabels(getItems(old), added);
  if (added.kind === 'list') return newSequence(added, [...getItems(old), ...added.items]);
  return added.kind === 'map' ? joinMaps(old, added) : added;
}

const joinMaps = (old: Node | undefined, added: Node): Node =>
  newMapping(added, new Map([...getFields(old), ...getFields(added)]));

/** `kustomize edit set image` and `set replicas` keep one entry for each name, and sort them. */
function setByName(old: readonly Node[], added: Node, combine: (entry: Node, old: Node | undefined) => Node): Node {
  const nameOf = (entry: Node): string => getRaw(entry, 'name');
  const byName = new Map(old.toReversed().map((entry) => [nameOf(entry), entry]));
  const written = new Map(byName);
  for (const entry of getItems(added)) byName.set(nameOf(entry), combine(entry, written.get(nameOf(entry))));
  const entries = [...byName.values()].sort((a, b) => compareText(nameOf(a), nameOf(b)));
  return newSequence(added, entries);
}

/** A `*` keeps that part of the file's entry. */
function keepStarred(entry: Node, old: Node | undefined): Node {
  if (entry.kind !== 'map') return entry;
  const starred = ['newName', 'newTag', 'digest'].filter((key) => getRaw(entry, key) === '*');
  return starred.reduce((image, key) => withField(image, key, get(old, key)), entry);
}

/** The entry of `labels` that `kustomize edit add label --without-selector` adds to. */
export const labelsEntryFor = (entries: readonly Node[], includesTemplates: boolean): Node | undefined =>
  entries.find(
    (entry) => !isTrue(entry, 'includeSelectors') && isTrue(entry, 'includeTemplates') === includesTemplates,
  );

function addLabels(old: readonly Node[], added: Node): Node {
  const [entry = compose(added, {})] = getItems(added);
  const same = labelsEntryFor(old, isTrue(entry, 'includeTemplates'));
  if (same?.kind !== 'map') return newSequence(added, [...old, entry]);
  const joined = withField(same, 'pairs', joinMaps(get(same, 'pairs'), get(entry, 'pairs') ?? entry));
  return newSequence(added, old.with(old.indexOf(same), joined));
}
