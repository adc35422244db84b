// What a reader must know about a run beyond its findings.

import type { Source } from '../argocd/application.ts';
import type { Install } from '../argocd/install/install.ts';
import { meantUrl } from '../argocd/source/repo-url.ts';
import { formatVersion } from '../argocd/version.ts';
import { groupBy, unique } from '../common/collections.ts';
import { maskCredentials } from '../common/mask.ts';
import type { Model } from '../load/model.ts';
import { joinPath } from '../tree/paths.ts';
import { repoKey } from '../tree/repo-url.ts';
import type { Tree } from '../tree/tree.ts';
import { getRaw } from '../yaml/edit.ts';
import { positionOf } from '../yaml/position.ts';
import type { Summary } from './report.ts';

export function argocdOf({ installs }: Model): Summary['argocd'] {
  const known = installs.filter(({ versionFrom }) => versionFrom !== undefined);
  if (known.length === 0)
    return { version: null, from: 'the repository does not show it, so an error must hold on every 3.x release' };

  const versions = unique(known.flatMap((install) => install.versions.map(formatVersion)));
  const version = versions.sort((a, b) => a.localeCompare(b, 'en', { numeric: true })).join(', ');
  const [first = '', ...others] = unique(known.map(whereVersionIsRead)).sort();
  let from = first;
  if (others.length > 0) from += ` and ${others.length} more`;
  if (known.length < installs.length) from += '; another install shows none';
  return { version, from };
}

function whereVersionIsRead({ versionFrom = '' }: Install): string {
  return typeof versionFrom === 'string' ? versionFrom : `${versionFrom.file.path}:${positionOf(versionFrom).line}`;
}

/** Says so when nothing here was checked, and when apps seem to know this repository by another name. */
export function coverageNotes(
  model: Model,
  urls: readonly string[],
  counts: { sources: number; kustomizations: number },
): string[] {
  if (counts.sources === 0) {
    if (model.sources.length > 0)
      return [
        'No Application is among the reported files, so they were checked only as far as apps or builds load them.',
      ];
    const why = model.sets.length > 0 ? 'No ApplicationSet generates an app' : 'No Application was found';
    const checked = [counts.kustomizations > 0 && 'kustomizations', model.unloadedCharts.length > 0 && 'charts'];
    if (checked.some(Boolean)) return [`${why}, so only the ${checked.filter(Boolean).join(' and ')} were checked.`];
    return [`Nothing was checked. ${why}, and there is no kustomization.`];
  }

  const repositoryOf = ({ repoURL }: Source): string | undefined => repoKey(meantUrl(getRaw(repoURL)));
  const inGit = model.sources.filter((source) => !source.chart && repositoryOf(source));
  const inOtherRepositories = inGit.filter(({ repoURL }) => !model.isSelf(getRaw(repoURL)));
  const mirrorNotes = [...groupBy(inOtherRepositories, repositoryOf).values()].flatMap(
    (sources) => mirrorNote(sources, model.checkout) ?? [],
  );
  if (inGit.length === 0 || inOtherRepositories.length < inGit.length) return mirrorNotes;

  const known =
    urls.length > 0 ? `which is known as ${urls.join(', ')}` : 'whose URL is not known (give it with --repo-url)';
  return [`No app names this repository, ${known}, so no source path was looked up in it.`, ...mirrorNotes];
}

/** For the sources of one other repository, if most of their paths exist here too. */
function mirrorNote(sources: readonly Source[], checkout: Tree): string | undefined {
  const paths = unique(sources.map(({ path }) => joinPath('', getRaw(path)))).filter(Boolean);
  const here = paths.filter((path) => checkout.lookup(path).kind === 'directory').length;
  if (here * 2 <= paths.length) return undefined;
  const url = maskCredentials(getRaw(sources[0]?.repoURL).trim());
  return `${here} of the ${paths.length} paths that apps name in ${url} exist here. If that is a mirror or a former name of this repository, add it to repo-urls.`;
}
