// What the writer of a remote entry meant, where kustomize reads something else.
import { repoKey } from '../tree/repo-url.ts';
import { type GitBase, isHttpUrl, type KustomizeMajor, parseGitBase } from './remote-url.ts';

export interface Misreading {
  /** What kustomize really does, as the end of a sentence that starts with its name. */
  readonly effect: string;
  readonly spelling?: string;
  readonly advice?: string;
  /** A repository could really be laid out like this, so only a failed look-up proves the slip. */
  readonly needsProof?: boolean;
}

const addressOf = (entry: string): string => entry.split('?', 1)[0] ?? '';
const queryOf = (entry: string): string => entry.slice(addressOf(entry).length);

/** Whether the URL is a served file by its shape. Its text alone cannot prove that. */
export function looksLikeFileUrl(entry: string, base: GitBase | undefined): boolean {
  if (!isHttpUrl(entry)) return false;
  if (!base) return !/\/\/\.\.\//.test(entry);
  if (/^https?:\/\/(raw|gist)\.|[?&]raw=true/i.test(entry)) return true;
  if (/^(raw|-\/raw|releases\/(latest\/)?download)\//.test(base.path)) return true;
  if (/^https?:\/\/(www\.)?github\.com[/:]/i.test(entry)) return false;
  if (/\/-\/(tree|blob)\//.test(entry)) return false;
  if (/\.(ya?ml|json)$/i.test(addressOf(entry))) return !/\.git\//.test(entry);
  const hasGitMarker = /[^:]\/\/|\.git(\/|$)|\/_git\//i.test(addressOf(entry)) || base.ref !== '';
  return !hasGitMarker && !/^https?:\/\/([^/]*@)?[^/]*(git|bitbucket|codeberg)[^/]*\//i.test(entry);
}

/** For an entry that kustomize takes for a local path, which does not exist. */
export function misreadAsLocal(entry: string): Misreading | undefined {
  const effect = 'does not recognise it as a git URL, and looks for a local path of that name';
  if (/^https?:\/\/.*\/\/\.\.\//.test(entry)) return { effect: 'rejects it, because its path leaves the repository' };
  if (/^gh:/.test(entry)) return { effect, spelling: entry.replace('gh:', 'https://github.com/') };
  if (/^git\+\w+:\/\//.test(entry)) return { effect, spelling: entry.slice('git+'.length) };
  if (/^git:\/\//.test(entry)) return { effect, spelling: entry.replace('git:', 'https:') };
  if (/^https?:\/[^/]/.test(entry)) return { effect, spelling: entry.replace(':/', '://') };
  if (/^[\w.-]+@[\w.-]+:/.test(entry)) return { effect, spelling: `ssh://${entry.replace(':', '/')}` };
  if (/^[\w:+-]+:\/\//.test(entry))
    return { effect, advice: 'A base is a folder, or a git repository over https or ssh.' };
  if (/^github\.com\//i.test(entry)) return { effect, advice: 'Write https://github.com/OWNER/REPO//PATH?ref=REF.' };
  const startsWithHost = /^[a-z0-9-]+(\.[a-z0-9-]+)*\.[a-z]{2,}(:\d+)?\/[^/]+\/./i.test(entry);
  const isRemote = /\/\/|\?|\.git(\/|$)|^(www|raw|git\w*|bitbucket|dev)\./i.test(entry);
  return startsWithHost && isRemote ? { effect, spelling: `https://${entry.replace(/^www\./, '')}` } : undefined;
}

type Slip = (entry: string, base: GitBase) => Misreading | undefined;

const clones = ({ cloneUrl, ref, path }: GitBase): string =>
  `clones ${cloneUrl} at ${ref ? `"${ref}"` : 'its default branch'} and looks for ${path ? `the folder "${path}"` : 'a kustomization at its root'}`;

const browserUrl: Slip = (entry, base) => {
  const match = /^(.*?)\/(-\/tree|-\/blob|tree|blob|src)\/([^/]+)\/?(.*)$/.exec(addressOf(entry));
  const [, repository = '', view = '', ref, path] = match ?? [];
  const isView = view.startsWith('-') || (base.path.startsWith(`${view}/`) && !/[^:]\/\/|\/$|\.git$/.test(repository));
  if (!match || !isView || (view === 'src' && !/bitbucket\.org/.test(repository))) return undefined;
  const file = `${repository}/${view.replace('blob', 'raw')}/${ref}/${path}`;
  const folder = `${repository}${path ? `//${path.replace(/\/$/, '')}` : ''}?ref=${base.ref || ref}`;
  const spelling = view.endsWith('blob') && !/kustomization\.ya?ml$/.test(file) ? file : folder;
  return {
    effect: clones(base),
    spelling: spelling.replace(/\/kustomization\.ya?ml\?/, '?'),
    needsProof: view === 'src',
  };
};

const fileAsBase: Slip = (entry, base) => {
  if (!/\.(ya?ml|json)$/.test(base.path)) return undefined;
  const effect = `${clones(base)}, but a git base must be a folder`;
  if (/(^|\/)kustomization\.ya?ml$/.test(base.path))
    return { effect, spelling: entry.replace(/\/+kustomization\.ya?ml/, '') };
  const repository = /github\.com[/:](.+?)(\.git)?$/.exec(base.cloneUrl)?.[1];
  if (!repository) return { effect, advice: "Name the folder that holds a kustomization, or use the file's raw URL." };
  const spelling = base.path.startsWith('releases/')
    ? `https://github.com/${repository}/${base.path}`
    : `https://raw.githubusercontent.com/${repository}/${base.ref || 'HEAD'}/${base.path}`;
  return { effect, spelling };
};

const refInPath: Slip = (entry, base) => {
  const match = /^(.*[^/:])(&ref=|#|@)([^/@:]+)(\/.*)?$/.exec(addressOf(entry));
  const [, before = '', marker = '', ref, after = ''] = match ?? [];
  const isInPath = base.path.includes(marker + ref) || base.cloneUrl.endsWith(marker + ref);
  if (!match || !isInPath || !before.replace(/^\w+:\/\//, '').includes('/')) return undefined;
  const spelling = `${before}${after && !/[^:]\/\//.test(before) ? '/' : ''}${after}?ref=${ref}`;
  return { effect: clones(base), spelling, needsProof: marker === '@' && base.ref !== '' };
};

const badRef: Slip = (entry, base) => {
  const effect = `asks git for the ref "${base.ref}"`;
  const query = queryOf(entry);
  const respell = (fixed: string): Misreading => ({ effect, spelling: addressOf(entry) + fixed });
  if (base.ref.includes(' ') && query.includes('+')) return respell(query.replaceAll('+', '%2B'));
  if (base.ref.includes('?')) return respell(`?${query.slice(1).replaceAll('?', '&')}`);
  if (base.ref.includes('//')) return respell(query.replace(/^(.*?)(\/\/[^&]*)/, '$2$1'));
  if (base.ref.endsWith('/')) return respell(query.replace(/\/+(&|$)/, '$1'));
  if (base.ref.includes('#')) return { ...respell(query.replace(/#[^&]*/, '')), needsProof: true };
  if (base.ref.includes('/') && base.path === '' && /\.git\?/.test(entry)) {
    return { ...respell(query.replace(/^([^/]*)(\/[^&]*)/, '/$2$1')), needsProof: true };
  }
  return /[ ~^:*[\\]/.test(base.ref) ? { effect: `${effect}, which is not a valid name` } : undefined;
};

const badSeparator: Slip = (entry, base) => {
  if (/^(ssh|https?):\/\/([^/@]+@)?[^/:@]+:[^/@]*[^\d/@][^/@]*\//i.test(entry.replace(/^git::/, ''))) {
    // Kustomize 4 forgives the colon on github.com.
    const spelling = entry.replace(/(:\/\/(?:[^/@]+@)?[^/:@]+):/, '$1/');
    const meant = parseGitBase(spelling, 5);
    return meant && repoKey(meant.cloneUrl) === repoKey(base.cloneUrl)
      ? undefined
      : { effect: `reads what follows the colon as a port, and clones ${base.cloneUrl}`, spelling };
  }
  if (!/^[\w-]+@[^:/]+\//.test(base.cloneUrl)) return undefined;
  return {
    effect: `hands ${base.cloneUrl} to git, which takes it for a local path`,
    spelling: entry.replace('/', ':'),
  };
};

/** The repository ends somewhere else than at the end of its name. */
const badSplit: Slip = (entry, base) => {
  const effect = clones(base);
  const address = addressOf(entry);
  const gitHub = /^(.*github\.com[/:])\/*([^/]+\/[^/]+)\/*(.*)$/i.exec(address);
  if (gitHub && /^((git::)?(\w+:\/\/)?([^/]*@)?(www\.)?github\.com)[/:](?!\d+\/|\/\w+\/[^/]+\.git)/i.test(address)) {
    const [, host, repository = '', path = ''] = gitHub;
    const cloned = /github\.com[/:](.*)$/.exec(base.cloneUrl)?.[1] ?? '';
    if (cloned.replace(/\.git$/, '') === repository.replace(/\.git$/, '')) return undefined;
    const spelling = `${host}${repository}${path && `//${path.replaceAll('//', '/')}`}${queryOf(entry)}`;
    return spelling === entry
      ? { effect, advice: 'Kustomize splits at the first ".git" or "_git/" in the URL, wherever it stands.' }
      : { effect, spelling };
  }
  const fixedDepth = /^(.*ssh\.dev\.azure\.com:v3(?:\/[^/]+){3}|.*amazonaws\.com\/v1\/repos\/[^/]+)\/*(.*)$/.exec(
    address,
  );
  const [, repository, path] = fixedDepth ?? [];
  if (!repository || base.cloneUrl === repository.replace(/^git::/, '')) return undefined;
  const spelling = `${repository}//${path}${queryOf(entry)}`;
  return spelling === entry ? { effect, advice: 'Kustomize 4 cannot name this repository.' } : { effect, spelling };
};

/** For an entry that kustomize takes for a git URL. */
export function misreadAsGit(entry: string, base: GitBase, major: KustomizeMajor): Misreading | undefined {
  const modern = major === 4 ? parseGitBase(entry, 5) : undefined;
  const isSame = modern && repoKey(modern.cloneUrl) === repoKey(base.cloneUrl) && modern.path === base.path;
  if (modern && !isSame && !misreadAsGit(entry, modern, 5)) {
    const spelling = `${modern.cloneUrl.replace(/(\.git)?$/, '.git')}/${modern.path}${queryOf(entry)}`;
    const works = parseGitBase(spelling, 4)?.path === modern.path;
    const advice = 'Kustomize 5, which Argo CD bundles from 2.7, reads it as you meant.';
    return { effect: `4 ${clones(base)}`, advice, ...(works && { spelling }) };
  }
  for (const slip of [badSeparator, browserUrl, refInPath, badSplit, badRef, fileAsBase]) {
    const misreading = slip(entry, base);
    if (misreading) return misreading;
  }
  return undefined;
}

/** The documented spelling of a legacy one. `isSafe`: both read the same on kustomize 4 and 5. */
export function modernSpelling(entry: string): { spelling: string; isSafe: boolean } | undefined {
  if (!/^(git::|github\.com[/:]|[\w-]+@github\.com\/)/i.test(entry)) return undefined;
  const bare = entry.replace(/^git::/i, '');
  const [, user, repository, path] = /^([\w-]+@)?github\.com[/:]([^/]+\/[^/]+)\/*(.*)$/i.exec(addressOf(bare)) ?? [];
  const host = user ? `${user}github.com:` : 'https://github.com/';
  const spelling = repository ? `${host}${repository}${path && `//${path}`}${queryOf(entry)}` : bare;
  const readsSame = (major: KustomizeMajor, original: string): boolean =>
    JSON.stringify(parseGitBase(original, major)) === JSON.stringify(parseGitBase(spelling, major));
  return { spelling, isSafe: readsSame(5, entry) && readsSame(4, bare) };
}
