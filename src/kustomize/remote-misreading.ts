// What the writer of a remote entry meant, where kustomize reads something else.
import { unescape as percentDecode } from 'node:querystring';
import { repoKey } from '../tree/repo-url.ts';
import { clones, hasPathMarker, type Misreading, SLIPS } from './remote-slips.ts';
import { LEAVES_REPOSITORY, looksLikeFileUrl } from './remote-spelling.ts';
import { addressOf, type GitBase, type KustomizeMajor, parseGitBase, queryOf } from './remote-url.ts';

/** Longer text is unlikely to be a mistyped URL, and the patterns that look for slips backtrack. */
const LONGEST_URL = 1000;

/** Starts that kustomize does not know, each with what it should be. */
const RESPELLINGS: readonly (readonly [start: RegExp, meant: string])[] = [
  [/^gh:/, 'https://github.com/'],
  [/^git\+(?<scheme>ssh|https?):\/\//, '$<scheme>://'],
  [/^git:\/\//, 'https://'],
  [/^(?<scheme>https?):\/(?!\/)/, '$<scheme>://'],
  [/^(?<login>[\w.-]+@[\w.-]+):/, 'ssh://$<login>/'],
];
const OTHER_SCHEME = /^[\w:+-]+:\/\//;
const HOST_AND_PATH = /^([a-z0-9-]+\.)+[a-z]{2,}(:\d+)?\/[^/]+\/./i;
/** Folders are named after domains too, so a host alone is not enough. */
const SIGNS_OF_URL = [/\/\/|\?/, /\.git(\/|$)/, /^(www|raw|git\w*|bitbucket|dev)\./i];

/** For an entry that kustomize takes for a local path, which does not exist. */
export function misreadAsLocal(entry: string, major: KustomizeMajor): Misreading | undefined {
  if (entry.length > LONGEST_URL) return undefined;
  const effect = 'does not recognise it as a git URL, and looks for a local path of that name';
  const slip = { effect, certainty: 'certain' } as const;
  if (LEAVES_REPOSITORY.test(entry) && parseGitBase(entry.replaceAll('/..', '/up'), major))
    return { ...slip, effect: 'rejects it, because its path leaves the repository' };
  const respelling = RESPELLINGS.find(([start]) => start.test(entry));
  if (respelling) return { ...slip, spelling: workingSpelling(entry.replace(...respelling), major) };
  if (OTHER_SCHEME.test(entry))
    return { ...slip, advice: 'A base is a folder, or a git repository over https or ssh.' };
  if (/^github\.com\//i.test(entry)) return { ...slip, advice: 'Write https://github.com/OWNER/REPO//PATH?ref=REF.' };
  if (!HOST_AND_PATH.test(entry) || !SIGNS_OF_URL.some((sign) => sign.test(entry))) return undefined;
  return { ...slip, spelling: workingSpelling(`https://${entry.replace(/^www\./, '')}`, major) };
}

/** For an entry that kustomize takes for a git URL. */
export function misreadAsGit(entry: string, base: GitBase, major: KustomizeMajor): Misreading | undefined {
  if (entry.length > LONGEST_URL) return undefined;
  const misreading = (major === 4 ? misreadBy4(entry, base) : undefined) ?? slipIn(entry, base);
  return misreading && { ...misreading, spelling: misreading.spelling && workingSpelling(misreading.spelling, major) };
}

function slipIn(entry: string, base: GitBase): Misreading | undefined {
  for (const slip of SLIPS) {
    const misreading = slip(entry, base);
    if (misreading) return misreading;
  }
  return undefined;
}

/** Kustomize 4 decodes the path, and 5 does not. */
function readAlike(one: GitBase, other: GitBase): boolean {
  const key = (url: string): string => repoKey(url) ?? url;
  return key(one.cloneUrl) === key(other.cloneUrl) && percentDecode(one.path) === percentDecode(other.path);
}

/** For a URL that is right for kustomize 5, and that 4 splits elsewhere. */
function misreadBy4(entry: string, base: GitBase): Misreading | undefined {
  const meant = parseGitBase(entry, 5);
  if (!meant || readAlike(meant, base) || slipIn(entry, meant)) return undefined;
  // Without `//`, the split that 4 makes may be the one that its writer counts on.
  const isAmbiguous = !hasPathMarker(addressOf(entry)) && repoKey(base.cloneUrl) !== undefined && !slipIn(entry, base);
  return {
    effect: `4 ${clones(base)}`,
    spelling: entry,
    advice: 'Kustomize 5, which Argo CD bundles from 2.7, reads it as you meant.',
    certainty: isAmbiguous ? 'possible' : 'certain',
  };
}

/** A corrected spelling, reworded for kustomize 4 where that needs it. Undefined if kustomize would misread it too. */
function workingSpelling(spelling: string, major: KustomizeMajor): string | undefined {
  const meant = parseGitBase(spelling, 5);
  if (spelling.startsWith('./') || looksLikeFileUrl(spelling, meant)) return spelling;
  if (!meant) return undefined;
  const { cloneUrl, path } = meant;
  const marked = cloneUrl.includes('/_git/') || cloneUrl.endsWith('.git') ? cloneUrl : `${cloneUrl}.git`;
  const candidates = major === 5 ? [spelling] : [spelling, `${marked}/${path}${queryOf(spelling)}`];
  return candidates.find((candidate) => {
    const read = parseGitBase(candidate, major);
    return read && readAlike(read, meant) && slipIn(candidate, read)?.certainty !== 'certain';
  });
}
