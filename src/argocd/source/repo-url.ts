export interface UrlFault {
  readonly problem: string;
  readonly spelling?: string;
  readonly quote: string;
}

export const isOciUrl = (url: string): boolean => /^oci:\/\//i.test(url.trim());

/** Why git certainly cannot clone a repoURL. An OCI source is not git's to clone. */
export function gitUrlFault(written: string): UrlFault | undefined {
  const url = written.trim();
  if (isOciUrl(url)) return undefined;
  const colonSlip = /^((?:ssh|https?):\/\/(?:[^/@]+@)?[^/:@[]+):([^/@]*[^\d/@][^/@]*\/.*)$/i.exec(url);
  if (colonSlip) {
    return {
      problem: 'has a colon where a port would stand',
      spelling: `${colonSlip[1]}/${colonSlip[2]}`,
      quote: 'invalid port',
    };
  }
  const browser = /^(https:\/\/github\.com\/[^/]+\/[^/]+|https?:\/\/.+(?=\/-\/))(?:\/-)?\/(?:tree|blob)\/./i.exec(url);
  if (browser)
    return {
      problem: 'is a page of the repository, not the repository',
      spelling: browser[1],
      quote: 'repository not found',
    };
  if (/^https?:\/[^/]|^https?\/\//i.test(url)) {
    return {
      problem: 'has a malformed scheme',
      spelling: url.replace(/:?\/+/, '://'),
      quote: 'repository not accessible',
    };
  }
  if (/^[\w.-]+@[^:/]+\/[^:]*$/.test(url)) {
    return {
      problem: 'has a slash where an SSH address needs a colon',
      spelling: url.replace('/', ':'),
      quote: 'repository not found',
    };
  }
  if (/^[\w-]+(\.[\w-]+)+\/[^:]*$/.test(url)) {
    return {
      problem: 'has no scheme, so git takes it for a local path',
      spelling: `https://${url}`,
      quote: 'repository not found',
    };
  }
  const scheme = /^([\w+.-]+):\/\//.exec(url)?.[1];
  if (scheme && !/^(https?|ssh|git|file)$/i.test(scheme)) {
    return { problem: `has the scheme "${scheme}", which Argo CD does not clone`, quote: 'unsupported scheme' };
  }
  return /^\w+:\/\/[^/]*\s/.test(url)
    ? { problem: 'has a space in its host', quote: 'invalid character " " in host name' }
    : undefined;
}
