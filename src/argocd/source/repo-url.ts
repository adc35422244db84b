import type { Fault } from '../../common/fault.ts';
import type { Text } from '../../yaml/node.ts';

export const isOciUrl = (url: string): boolean => /^oci:\/\//i.test(url.trim());

/** Why git certainly cannot clone a repoURL. An OCI source is not git's to clone. */
export function gitUrlFault(repoURL: Text): Fault | undefined {
  const url = repoURL.value.trim();
  if (isOciUrl(url)) return undefined;
  const fault = (problem: string, quote: string, spelling?: string): Fault => ({
    kind: 'invalid',
    at: repoURL,
    message: `"${url}" ${problem}`,
    help: spelling ? `Write "${spelling}". ` : '',
    quote,
  });

  const colonSlip = /^((?:ssh|https?):\/\/(?:[^/@]+@)?[^/:@[]+):([^/@]*[^\d/@][^/@]*\/.*)$/i.exec(url);
  if (colonSlip)
    return fault('has a colon where a port would stand', 'invalid port', `${colonSlip[1]}/${colonSlip[2]}`);
  const browser = /^(https:\/\/github\.com\/[^/]+\/[^/]+|https?:\/\/.+(?=\/-\/))(?:\/-)?\/(?:tree|blob)\/./i.exec(url);
  if (browser) return fault('is a page of the repository, not the repository', 'repository not found', browser[1]);
  if (/^https?:\/[^/]|^https?\/\//i.test(url))
    return fault('has a malformed scheme', 'repository not accessible', url.replace(/:?\/+/, '://'));
  if (/^[\w.-]+@[^:/]+\/[^:]*$/.test(url))
    return fault('has a slash where an SSH address needs a colon', 'repository not found', url.replace('/', ':'));
  if (/^[\w-]+(\.[\w-]+)+\/[^:]*$/.test(url))
    return fault('has no scheme, so git takes it for a local path', 'repository not found', `https://${url}`);
  const scheme = /^([\w+.-]+):\/\//.exec(url)?.[1];
  if (scheme && !/^(https?|ssh|git|file)$/i.test(scheme))
    return fault(`has the scheme "${scheme}", which Argo CD does not clone`, 'unsupported scheme');
  if (/^\w+:\/\/[^/]*\s/.test(url)) return fault('has a space in its host', 'invalid character " " in host name');
  return undefined;
}
