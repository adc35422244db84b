// The ways in which a repoURL is misspelt, and the repository that it means all the same.

import { byText } from '../../common/memo.ts';
import { nearest } from '../../common/suggest.ts';

export const isOciUrl = (url: string): boolean => /^oci:\/\//i.test(url.trim());

/** Why git cannot clone a URL as it is written. */
export interface UrlSlip {
  /** Follows the quoted URL in a message. */
  readonly problem: string;
  /** Argo CD's own error text. */
  readonly quote: string;
  /** The URL that was meant. */
  readonly spelling?: string;
  /** It is a page within the repository, so the source's path and revision may not mean what they say. */
  readonly isPage?: boolean;
  /** Argo CD takes it for `spelling`, so an ordinary repository Secret makes it work. */
  readonly worksIfRegistered?: boolean;
}

const GIT_SCHEMES = ['https', 'http', 'ssh', 'git', 'file'];

const schemeOf = (url: string): string | undefined => /^([\w+.-]+):\/\//.exec(url)?.[1]?.toLowerCase();

/** The real scheme behind one wrong letter, or behind a pair such as `git+ssh`. */
function schemeMeantBy(scheme: string): string | undefined {
  const parts = scheme.split('+');
  if (parts.length > 1 && parts.every((part) => GIT_SCHEMES.includes(part)))
    return parts.find((part) => part !== 'git');
  const ofSimilarLength = [...GIT_SCHEMES, 'oci'].filter(({ length }) => Math.abs(length - scheme.length) <= 1);
  return nearest(scheme, ofSimilarLength);
}

/** Whether some other tool must rewrite the URL first: a bare word such as REPO_URL, or a scheme of that tool's own. */
export function isForAnotherTool(url: string): boolean {
  const scheme = schemeOf(url);
  if (scheme === undefined) return !/[.:/]/.test(url);
  return !GIT_SCHEMES.includes(scheme) && scheme !== 'oci' && schemeMeantBy(scheme) === undefined;
}

/** Undefined for a sound URL, and for one that is not git's to clone. */
export const slipIn = byText((written): UrlSlip | undefined => {
  const url = written.trim();
  if (isOciUrl(url) || isForAnotherTool(url)) return undefined;
  const notFound = 'repository not found';

  const [, host, path] = /^((?:ssh|https?):\/\/(?:[^/@]+@)?[^/:@[]+):([^/@]*[^\d/@][^/@]*\/.*)$/i.exec(url) ?? [];
  if (host)
    return { problem: 'has a colon where a port would stand', quote: 'invalid port', spelling: `${host}/${path}` };

  const page = /^(https:\/\/github\.com\/[^/]+\/[^/]+|https?:\/\/.+(?=\/-\/))(?:\/-)?\/(?:tree|blob)\/./i.exec(url);
  if (page)
    return {
      problem: 'is a page of the repository, not the repository',
      quote: notFound,
      spelling: page[1],
      isPage: true,
    };

  if (/^https?:\/[^/]|^https?\/\//i.test(url))
    return {
      problem: 'has a malformed scheme',
      quote: 'repository not accessible',
      spelling: url.replace(/:?\/+/, '://'),
    };

  if (/^[\w.-]+@[^:/]+\/[^:]*$/.test(url)) {
    const problem = 'has a slash where an SSH address needs a colon';
    return { problem, quote: notFound, spelling: url.replace('/', ':'), worksIfRegistered: true };
  }

  if (/^[\w-]+(\.[\w-]+)+\/[^:]*$/.test(url))
    return { problem: 'has no scheme, so git takes it for a local path', quote: notFound, spelling: `https://${url}` };

  const scheme = schemeOf(url);
  if (scheme && !GIT_SCHEMES.includes(scheme)) {
    const spelling = schemeMeantBy(scheme) + url.slice(scheme.length);
    return {
      problem: `has the scheme "${scheme}", which Argo CD does not clone`,
      quote: 'unsupported scheme',
      spelling,
    };
  }

  if (/^\w+:\/\/[^/]*\s/.test(url))
    return { problem: 'has a space in its host', quote: 'invalid character " " in host name' };
  return undefined;
});

/** The URL of the repository that a repoURL clearly means. */
export function meantUrl(written: string): string {
  const slip = slipIn(written);
  return slip?.spelling && !slip.isPage ? slip.spelling : written.trim();
}
