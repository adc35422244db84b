// Everything in the model that could not be checked, and where to show it.

import type { Source } from '../argocd/application.ts';
import { type ValueFile, whyNotDownloaded } from '../argocd/source/value-files.ts';
import { mayQuote, startOfPath } from '../common/file.ts';
import type { Unverified } from '../common/unverified.ts';
import type { Kustomization } from '../kustomize/kustomization.ts';
import type { Model } from '../load/model.ts';
import { get } from '../yaml/node.ts';
import type { UnverifiedItem } from './finding.ts';
import { describeElsewhere, isHere, placementsOf } from './placement.ts';
import { mayQuoteForeign, WITHHELD } from './withheld.ts';

export function* unverifiedIn(model: Model): Generator<UnverifiedItem> {
  yield* model.unverified;
  yield* model.unrenderedApps;
  for (const source of model.sources) {
    for (const { at, why } of inSource(source, model)) yield { at, why, sources: [source] };
  }
  for (const use of model.kustomizations) {
    const { kustomization, referencedFrom } = use;
    // The sources only serve to find a line here, for one that has none of its own.
    const hasLineHere = referencedFrom !== undefined || kustomization.tree === model.checkout;
    for (const { at, why } of inKustomization(kustomization, model))
      yield { at, why, referencedFrom, sources: hasLineHere ? [] : use.sources() };
  }
}

function* inSource(source: Source, model: Model): Generator<Unverified> {
  const { revision, folder, valueFiles, contents, repoURL, node } = source;
  if (revision.kind === 'unverified') yield revision;
  if (revision.kind === 'registry' && revision.pulled.status === 'unverified')
    yield { at: repoURL ?? node, why: revision.pulled.why };
  if (folder?.kind === 'unverified') yield folder;
  // A source that was not found at all is one item, whatever its value files are.
  if (revision.kind !== 'unverified') yield* valueFiles.flatMap(inValueFile);
  for (const why of contents.directory?.unread ?? []) yield { at: source.path ?? node, why };
  yield* inPlugin(source, model);
}

function inValueFile(valueFile: ValueFile): Unverified[] {
  const { node: at, outcome } = valueFile;
  const why = outcome.kind === 'unverified' ? outcome.why : whyNotDownloaded(valueFile);
  return why ? [{ at, why }] : [];
}

/** One install that is known to run the source's plugin is enough. */
function inPlugin(source: Source, model: Model): Unverified[] {
  const { tooling, node } = source;
  const plugin = tooling.tool === 'plugin' && node.kind === 'map' ? get(tooling.settings, 'plugin') : undefined;
  if (!plugin) return [];
  const uses = model.pluginUses(source);
  if (uses.some(({ kind }) => kind === 'rendered')) return [];
  const unsure = uses.find((use) => use.kind === 'unverified');
  return unsure ? [{ at: get(plugin, 'name') ?? plugin, why: unsure.why }] : [];
}

function* inKustomization(kustomization: Kustomization, model: Model): Generator<Unverified> {
  const { entries, unreadable, file, paths, tree } = kustomization;
  const firstLine = file?.at ?? startOfPath(paths[0] ?? '', tree.origin);
  const limit = model.builds.get(kustomization)?.limit;
  if (unreadable) yield { at: firstLine, why: unreadable };
  if (limit) yield { at: firstLine, why: { reason: 'limit', message: limit } };
  for (const { target, node } of entries) if (target.kind === 'unverified') yield { at: node, why: target.why };
}

/** Puts an item on lines of this repository, with a message that quotes no other repository. */
export function placeUnverified(item: UnverifiedItem, model: Model): UnverifiedItem[] {
  let { message } = item.why;
  if (mayQuoteForeign(item, model)) message = `${WITHHELD} could not be checked`;
  if (!mayQuote(item.at.file.origin)) message = 'something that it loads could not be checked';
  if (!isHere(item.at, model)) message = `in ${describeElsewhere(item.at)}: ${message}`;
  const why = { reason: item.why.reason, message };
  return placementsOf(item, model).map((placed) => ({
    ...placed,
    why,
    identity: item.identity,
    neverFails: item.neverFails,
  }));
}
