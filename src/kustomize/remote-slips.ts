// The slips after which kustomize takes an entry for a git URL, but for another one than was meant.
import { repoKey } from '../tree/repo-url.ts';
import { MANIFEST_EXTENSION } from './remote-spelling.ts';
import { addressOf, type GitBase, parseGitBase, queryOf } from './remote-url.ts';

export interface Misreading {
  /** What kustomize really does, as the end of a sentence that starts with its name. */
  readonly effect: string;
  readonly spelling?: string | undefined;
  readonly advice?: string;
  /**
   * Where a repository could really be laid out like this, it is looked up. A `likely` slip then stands unless the
   * base is found, and a `possible` one only if the base is missing.
   */
  readonly certainty: 'certain' | 'likely' | 'possible';
}

type Slip = (entry: string, base: GitBase) => Misreading | undefined;

export function clones({ cloneUrl, ref, path }: GitBase): string {
  const revision = ref ? `"${ref}"` : 'its default branch';
  return `clones ${cloneUrl} at ${revision} and looks for ${path ? `the folder "${path}"` : 'a kustomization at its root'}`;
}

const certain = (effect: string, spelling?: string): Misreading => ({ effect, spelling, certainty: 'certain' });
export const hasPathMarker = (address: string): boolean => /[^:]\/\//.test(address);

const AUTHORITY = /^(?<start>(?:git::)?(?:ssh|https?):\/\/(?:[^/@]+@)?[^/:@[]+):(?<port>[^/@]*)(?<rest>\/.*)$/is;

/** `ssh://git@host:owner/repo` */
const colonAfterHost: Slip = (entry, base) => {
  const { start, port = '', rest } = AUTHORITY.exec(entry)?.groups ?? {};
  if (/^\d*$/.test(port)) return undefined;
  const spelling = `${start}/${port}${rest}`;
  // Kustomize 4 forgives the colon on github.com.
  const meant = parseGitBase(spelling, 5);
  if (meant && repoKey(meant.cloneUrl) === repoKey(base.cloneUrl)) return undefined;
  return certain(`reads what follows the colon as a port, and clones ${base.cloneUrl}`, spelling);
};

/** `git@host/owner/repo`, or a folder whose name looks like the start of a URL. */
const noColonAfterHost: Slip = (entry, { cloneUrl }) => {
  const [host = ''] = cloneUrl.split('/');
  if (host.includes(':')) return undefined;
  const effect = `hands ${cloneUrl} to git, which takes it for a local path`;
  if (!host.includes('.')) return certain(effect, entry.includes('_git/') ? undefined : `./${entry}`);
  return certain(effect, host.includes('@') ? entry.replace('/', ':') : `https://${entry.replace(/^git::/i, '')}`);
};

/** `https://bot@github.com/…`. Over SSH, GitHub knows only `git` and the users of SSH certificates. */
const userOnGitHub: Slip = (entry, { cloneUrl }) => {
  const user = /^(?:git::)?https?:\/\/([^/@]+@)/i.exec(entry)?.[1];
  if (!user || !cloneUrl.startsWith(`${user}github.com:`) || /^(git|org-\d+)@/.test(user)) return undefined;
  return certain(`clones ${cloneUrl} over SSH, because of the user name`, entry.replace(user, ''));
};

const PAGE = /^(?<repository>.*?)\/(?<view>-\/tree|-\/blob|tree|blob|src)\/(?<ref>[^/]+)\/?(?<path>.*)$/s;

/** The address of a page of GitHub, GitLab or Bitbucket. */
const browserUrl: Slip = (entry, base) => {
  const { repository = '', view = '', ref, path = '' } = PAGE.exec(addressOf(entry))?.groups ?? {};
  const isMarkedAsPath = hasPathMarker(repository) || repository.endsWith('/') || repository.endsWith('.git');
  const isPage = view.startsWith('-') || (view !== '' && base.path.startsWith(`${view}/`) && !isMarkedAsPath);
  if (!isPage || (view === 'src' && !repository.includes('bitbucket.org'))) return undefined;
  const folder = path.replace(/(^|\/)(kustomization\.ya?ml)?$/, '');
  const isFile = view.endsWith('blob') && folder === path;
  const spelling = isFile
    ? `${repository}/${view.replace('blob', 'raw')}/${ref}/${path}`
    : `${repository}${folder && `//${folder}`}?ref=${base.ref || ref}`;
  return { effect: clones(base), spelling, certainty: view === 'src' ? 'possible' : 'likely' };
};

/** The address of a page of Azure DevOps, whose `version` starts with GB for a branch, GT for a tag or GC for a commit. */
const azureBrowserUrl: Slip = (entry, base) => {
  const query = new URLSearchParams(queryOf(entry));
  const ref = /^G[BTC](.+)/.exec(query.get('version') ?? '')?.[1];
  if (!entry.includes('/_git/') || !ref || query.has('ref')) return undefined;
  return {
    effect: clones(base),
    spelling: `${addressOf(entry)}${query.get('path') ?? ''}?ref=${ref}`,
    certainty: 'likely',
  };
};

const REF_IN_PATH = /^(?<before>.*[^/:])(?<marker>&ref=|#|@)(?<ref>[^/@:]+)(?<after>\/.*)?$/s;

/** `path&ref=v1`, `path#v1` or `repo@v1/path`, as other tools write it. */
const refInPath: Slip = (entry, base) => {
  const { before = '', marker = '', ref, after = '' } = REF_IN_PATH.exec(addressOf(entry))?.groups ?? {};
  const isInName = base.cloneUrl.replace(/\.git$/, '').endsWith(marker + ref);
  const isPastHost = before.replace(/^\w+:\/\//, '').includes('/');
  if (!isPastHost || !(isInName || base.path.includes(marker + ref))) return undefined;
  const spelling = `${before}${after && !hasPathMarker(before) ? '/' : ''}${after}?ref=${ref}`;
  if (isInName) return certain(clones(base), spelling);
  return { effect: clones(base), spelling, certainty: base.ref ? 'possible' : 'likely' };
};

const GITHUB =
  /^(?<host>(?:git::)?(?:\w+:\/\/)?(?:[^/]*@)?(?:www\.)?github\.com(?::\d+\/|[/:]))\/*(?<repository>[^/]+\/[^/#]+)\/*(?<path>.*)$/is;

/** On GitHub a repository is always `owner/name`, but kustomize may split the URL elsewhere. */
const badGitHubSplit: Slip = (entry, base) => {
  const { host, repository, path = '' } = GITHUB.exec(addressOf(entry))?.groups ?? {};
  const cloned = /github\.com(?::\d+\/|[/:])\/*(.*)$/is.exec(base.cloneUrl)?.[1] ?? '';
  const bare = (name: string): string => name.replace(/\.git$/, '');
  if (!repository || bare(cloned) === bare(repository)) return undefined;
  const spelling = `${host}${repository}${path && `//${path.replaceAll('//', '/')}`}${queryOf(entry)}`;
  if (spelling !== entry) return certain(clones(base), spelling);
  return { ...certain(clones(base)), advice: 'Kustomize splits at the first "_git/" in the URL, wherever it stands.' };
};

const DEEP_REPOSITORY =
  /^(?:git::)?(?<repository>[^/]*ssh\.dev\.azure\.com:v3(?:\/[^/]+){3}|\w+:\/\/[^/]*amazonaws\.com\/v1\/repos\/[^/]+)\/*(?<path>.*)$/s;

/** Azure's SSH URLs and CodeCommit's have more than the two segments that kustomize assumes. */
const badDeepSplit: Slip = (entry, base) => {
  const { repository, path } = DEEP_REPOSITORY.exec(addressOf(entry))?.groups ?? {};
  if (!repository || [repository, repository.replace(/\.git$/, '')].includes(base.cloneUrl)) return undefined;
  return certain(clones(base), `${repository}//${path}${queryOf(entry)}`);
};

/** Something other than the ref has become a part of it. */
const badRef: Slip = (entry, { ref, path }) => {
  const effect = `asks git for the ref "${ref}"`;
  const [address, query] = [addressOf(entry), queryOf(entry)];
  const respelt = (fixed: string): Misreading => certain(effect, address + fixed);
  if (ref.includes(' ') && query.includes('+')) return respelt(query.replaceAll('+', '%2B'));
  if (ref.includes('?')) return respelt(`?${query.slice(1).replaceAll('?', '&')}`);
  if (ref.includes('//')) return respelt(query.replace(/^(?<ref>.*?)(?<path>\/\/[^&]*)/, '$<path>$<ref>'));
  if (ref.endsWith('/')) return respelt(query.replace(/\/(&|$)/, '$1'));
  if (ref.includes('#')) return { ...respelt(query.replace(/#[^&]*/, '')), certainty: 'possible' };
  if (ref.includes('/') && path === '' && address.endsWith('.git')) {
    const moved = query.replace(/^(?<ref>[^/]*)(?<path>\/[^&]*)/, '/$<path>$<ref>');
    return { ...respelt(moved), certainty: 'possible' };
  }
  return /[ ~^:*[\\]/.test(ref) ? certain(`${effect}, which is not a valid name`) : undefined;
};

const fileAsBase: Slip = (entry, base) => {
  if (!MANIFEST_EXTENSION.test(base.path)) return undefined;
  const slip = { effect: `${clones(base)}, but a git base must be a folder`, certainty: 'likely' } as const;
  if (/(^|\/)kustomization\.ya?ml$/.test(base.path))
    return { ...slip, spelling: entry.replace(/\/{1,2}kustomization\.ya?ml/, '') };
  const repository = /github\.com[/:](.+?)(\.git)?$/.exec(base.cloneUrl)?.[1];
  if (!repository) return { ...slip, advice: "Name the folder that holds a kustomization, or use the file's raw URL." };
  const spelling = base.path.startsWith('releases/')
    ? `https://github.com/${repository}/${base.path}`
    : `https://raw.githubusercontent.com/${repository}/${base.ref || 'HEAD'}/${base.path}`;
  return { ...slip, spelling };
};

/** In the order of the URL: the first that applies explains the rest. */
export const SLIPS: readonly Slip[] = [
  colonAfterHost,
  noColonAfterHost,
  userOnGitHub,
  browserUrl,
  azureBrowserUrl,
  refInPath,
  badGitHubSplit,
  badDeepSplit,
  badRef,
  fileAsBase,
];
