// Everything in the model that could not be checked.

import type { Source } from '../argocd/application.ts';
import type { Span } from '../common/file.ts';
import type { UnverifiedReason } from '../common/unverified.ts';
import type { Model } from '../load/model.ts';
import type { Diagnostic } from '../rules/rule.ts';
import { getRaw } from '../yaml/edit.ts';
import { get, getString } from '../yaml/node.ts';

export type Open = Pick<Diagnostic, 'at' | 'referencedFrom' | 'sources'> & { readonly why: UnverifiedReason };

function* inSource(source: Source, model: Model): Generator<Open> {
  const { revision, folder, valueFiles, contents, repoURL, chart, node, tooling } = source;
  const open = (at: Span, why: UnverifiedReason): Open => ({ at, why, sources: [source] });
  if (revision.kind === 'unverified') yield open(revision.at, revision.why);
  if (revision.kind === 'registry') {
    const what = [getRaw(repoURL).trim(), getRaw(chart)].filter(Boolean).join(' ');
    yield open(repoURL ?? node, { reason: 'chart-registry', message: `${what || 'the chart'} is not looked up` });
  }
  if (folder?.kind === 'unverified') yield open(folder.at, folder.why);
  for (const { node: at, outcome } of revision.kind === 'unverified' ? [] : valueFiles) {
    if (outcome.kind === 'unverified') yield open(at, outcome.why);
    if (outcome.kind === 'url') yield open(at, { reason: 'remote-file', message: `${getRaw(at)} is not read` });
  }
  for (const why of contents.directory?.unread ?? []) yield open(source.path ?? node, why);
  const plugin = tooling.tool === 'plugin' && node.kind === 'map' ? get(tooling.settings, 'plugin') : undefined;
  const uses = plugin ? model.pluginUses(source) : [];
  const unsure = uses.some(({ kind }) => kind === 'rendered')
    ? undefined
    : uses.find(({ kind }) => kind === 'unverified');
  if (plugin && unsure?.kind === 'unverified') yield open(get(plugin, 'name') ?? plugin, unsure.why);
}

export function* undecidedIn(model: Model): Generator<Open> {
  yield* model.unverified;
  yield* model.unrendered;
  for (const source of model.sources) yield* inSource(source, model);
  for (const { kustomization, referencedFrom, sources } of model.kustomizations) {
    const { entries, charts, unreadable: why, file, paths, tree } = kustomization;
    const open = (at: Span, why: UnverifiedReason): Open => ({
      at,
      why: why,
      referencedFrom,
      sources: referencedFrom || tree === model.checkout ? [] : sources(),
    });
    const top = file?.at ?? { file: { path: paths[0] ?? '', origin: tree.origin, text: '' }, start: 0, end: 0 };
    const limit = model.builds.get(kustomization)?.limit;
    if (why) yield open(top, why);
    if (limit) yield open(top, { reason: 'limit', message: limit });
    for (const { target, node } of entries) if (target.kind === 'unverified') yield open(node, target.why);
    for (const { node, isLocal } of charts) {
      const repo = get(node, 'repo');
      if (repo && !isLocal)
        yield open(repo, {
          reason: 'chart-registry',
          message: `${getRaw(repo)} ${getString(node, 'name')} is not looked up`,
        });
    }
  }
}
