// What the spelling of a remote entry shows: that it is a served file, or a legacy form.
import { addressOf, type GitBase, isHttpUrl, type KustomizeMajor, parseGitBase, queryOf } from './remote-url.ts';

/** The routes by which forges serve files. */
const DOWNLOAD_ROUTES = [
  /^https?:\/\/(raw|gist|api)\./i,
  /^https?:\/\/[^/]*\.(github\.io|gitlab\.io|githubusercontent\.com)\/(?!.*\.git(\/|\?|$))/i,
  /^https?:\/\/[^/]+\/[^/]+\/[^/]+\/(raw|files\/\d+|releases\/(latest\/)?download)\//i,
  /^https?:\/\/[^/]+\/(user-attachments|api\/v\d)\//i,
  /\/(-\/raw|_apis)\//,
  /[?&]raw(=|&|$)/i,
];
const ON_GITHUB = /^https?:\/\/([^/@]*@)?(www\.)?github\.com[/:]/i;
const GITLAB_PAGE = /\/-\/(tree|blob)\//;
export const MANIFEST_EXTENSION = /\.(ya?ml|json)$/i;
/** `//` before a path, `.git` after a name, or Azure's `_git`. */
const GIT_MARKER = /[^:]\/\/|\.git(\/|$)|\/_git\//i;
const FORGE_NAME = /git|bitbucket|codeberg/i;
export const LEAVES_REPOSITORY = /\/\.\.(\/|\?|$)/;

export const isCertainlyFileUrl = (entry: string): boolean =>
  DOWNLOAD_ROUTES.some((route) => route.test(entry)) || MANIFEST_EXTENSION.test(addressOf(entry));

/** Whether the URL is a served file by its shape. Its text alone cannot prove that. */
export function looksLikeFileUrl(entry: string, base: GitBase | undefined): boolean {
  if (!isHttpUrl(entry)) return false;
  const address = addressOf(entry);
  if (!base) return !(GIT_MARKER.test(address) && LEAVES_REPOSITORY.test(address));
  if (DOWNLOAD_ROUTES.some((route) => route.test(entry))) return true;
  if (ON_GITHUB.test(entry) || GITLAB_PAGE.test(entry)) return false;
  if (MANIFEST_EXTENSION.test(address)) return !address.includes('.git/');
  const [, , host = ''] = address.split('/');
  return !GIT_MARKER.test(address) && base.ref === '' && !FORGE_NAME.test(host);
}

/** `git::` before anything, GitHub with no scheme, or GitHub with a slash where scp has its colon. */
const LEGACY = /^(git::|github\.com[/:]|[\w-]+@github\.com\/)/i;
const SCHEMELESS_GITHUB = /^(?<user>[\w-]+@)?github\.com[/:](?<repository>[^/]+\/[^/]+)\/*(?<path>.*)$/is;

/** The documented spelling of a legacy one. `isSafe`: both read the same on kustomize 4 and 5. */
export function modernSpelling(entry: string): { spelling: string; isSafe: boolean } | undefined {
  if (!LEGACY.test(entry)) return undefined;
  const bare = entry.replace(/^git::/i, '');
  const { user, repository, path } = SCHEMELESS_GITHUB.exec(addressOf(bare))?.groups ?? {};
  const host = user ? `${user}github.com:` : 'https://github.com/';
  const spelling = repository ? `${host}${repository}${path && `//${path}`}${queryOf(entry)}` : bare;
  const readsSame = (major: KustomizeMajor, original: string): boolean =>
    JSON.stringify(parseGitBase(original, major)) === JSON.stringify(parseGitBase(spelling, major));
  return { spelling, isSafe: readsSame(5, entry) && readsSame(4, bare) };
}
