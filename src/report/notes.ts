// What a reader must know about a run beyond its findings.

import { formatVersion } from '../argocd/version.ts';
import { groupBy, unique } from '../common/collections.ts';
import type { Model } from '../load/model.ts';
import { joinPath } from '../tree/paths.ts';
import { maskCredentials, repoKey } from '../tree/repo-url.ts';
import { getRaw } from '../yaml/edit.ts';
import { positionOf } from '../yaml/position.ts';
import type { Summary } from './report.ts';

export function argocdOf({ installs }: Model): Summary['argocd'] {
  const known = installs.filter(({ versionFrom }) => versionFrom !== undefined);
  const places = known.map(({ versionFrom: from = '' }) =>
    typeof from === 'string' ? from : `${from.file.path}:${positionOf(from).line}`,
  );
  const versions = unique(known.flatMap((install) => install.versions.map(formatVersion)));
  if (known.length === 0)
    return { version: null, from: 'the repository does not show it, so an error must hold on every 3.x release' };
  const [first, ...others] = unique(places).sort();
  const more =
    (others.length > 0 ? ` and ${others.length} more` : '') +
    (known.length < installs.length ? '; another install shows none' : '');
  return {
    version: versions.sort((a, b) => a.localeCompare(b, 'en', { numeric: true })).join(', '),
    from: first + more,
  };
}

/** Says so when nothing here was checked, and when apps seem to know this repository by another name. */
export function coverageNotes(
  model: Model,
  urls: readonly string[],
  counts: { sources: number; kustomizations: number },
): string[] {
  const { checkout, isSelf } = model;
  if (counts.sources === 0) {
    const why = model.sets.length > 0 ? 'No ApplicationSet generates an app' : 'No Application was found';
    return [
      counts.kustomizations > 0
        ? `${why}, so only the kustomizations were checked.`
        : `Nothing was checked. ${why}, and there is no kustomization.`,
    ];
  }
  const named = model.sources.filter(({ repoURL, chart }) => !chart && repoKey(getRaw(repoURL).trim()));
  const others = named.filter(({ repoURL }) => !isSelf(getRaw(repoURL)));
  const notes = [...groupBy(others, ({ repoURL }) => repoKey(getRaw(repoURL).trim())).values()].flatMap((sources) => {
    const paths = unique(sources.map(({ path }) => joinPath('', getRaw(path)))).filter(Boolean);
    const here = paths.filter((path) => checkout.lookup(path).kind === 'directory').length;
    if (here === 0 || here * 2 <= paths.length) return [];
    const url = maskCredentials(getRaw(sources[0]?.repoURL).trim());
    return [
      `${here} of the ${paths.length} paths that apps name in ${url} exist here. If that is a mirror or a former name of this repository, add it to repo-urls.`,
    ];
  });
  if (named.length === 0 || others.length < named.length) return notes;
  const known =
    urls.length > 0 ? `which is known as ${urls.join(', ')}` : 'whose URL is not known (give it with --repo-url)';
  return [`No app names this repository, ${known}, so no source path was looked up in it.`, ...notes];
}
