// Everything in the model that could not be checked.

import type { Source } from '../argocd/application.ts';
import type { Spot } from '../common/file.ts';
import type { Doubt } from '../common/unverified.ts';
import type { Model } from '../load/model.ts';
import type { Draft } from '../rules/rule.ts';
import { writtenAt } from '../yaml/edit.ts';
import { get, stringAt } from '../yaml/node.ts';

export type Open = Pick<Draft, 'at' | 'via' | 'sources'> & { readonly doubt: Doubt };

function* inSource(source: Source, model: Model): Generator<Open> {
  const { revision, folder, valueFiles, contents, repoURL, chart, node, tooling } = source;
  const open = (at: Spot, doubt: Doubt): Open => ({ at, doubt, sources: [source] });
  if (revision.kind === 'unverified') yield open(revision.at, revision.doubt);
  if (revision.kind === 'registry') {
    const what = [writtenAt(repoURL).trim(), writtenAt(chart)].filter(Boolean).join(' ');
    yield open(repoURL ?? node, { reason: 'chart-registry', message: `${what || 'the chart'} is not looked up` });
  }
  if (folder?.kind === 'unverified') yield open(folder.at, folder.doubt);
  for (const { node: at, outcome } of revision.kind === 'unverified' ? [] : valueFiles) {
    if (outcome.kind === 'unverified') yield open(at, outcome.doubt);
    if (outcome.kind === 'url') yield open(at, { reason: 'remote-file', message: `${writtenAt(at)} is not read` });
  }
  for (const doubt of contents.directory?.unread ?? []) yield open(source.path ?? node, doubt);
  const plugin = tooling.tool === 'plugin' && node.kind === 'map' ? get(tooling.settings, 'plugin') : undefined;
  const uses = plugin ? model.pluginUses(source) : [];
  const unsure = uses.some(({ kind }) => kind === 'rendered')
    ? undefined
    : uses.find(({ kind }) => kind === 'unverified');
  if (plugin && unsure?.kind === 'unverified') yield open(get(plugin, 'name') ?? plugin, unsure.doubt);
}

export function* undecidedIn(model: Model): Generator<Open> {
  yield* model.unverified;
  yield* model.unrendered;
  for (const source of model.sources) yield* inSource(source, model);
  for (const { kustomization, via, sources } of model.kustomizations) {
    const { entries, charts, doubt, file, paths, tree } = kustomization;
    const open = (at: Spot, why: Doubt): Open => ({
      at,
      doubt: why,
      via,
      sources: via || tree === model.checkout ? [] : sources(),
    });
    const top = file?.at ?? { file: { path: paths[0] ?? '', place: tree.place, text: '' }, start: 0, end: 0 };
    const limit = model.builds.get(kustomization)?.limit;
    if (doubt) yield open(top, doubt);
    if (limit) yield open(top, { reason: 'limit', message: limit });
    for (const { target, node } of entries) if (target.kind === 'unverified') yield open(node, target.doubt);
    for (const { node, isLocal } of charts) {
      const repo = get(node, 'repo');
      if (repo && !isLocal)
        yield open(repo, {
          reason: 'chart-registry',
          message: `${writtenAt(repo)} ${stringAt(node, 'name')} is not looked up`,
        });
    }
  }
}
