import { isUnverified, type UnverifiedReason } from '../../common/unverified.ts';
import { type GitResult, lines } from '../git/git.ts';
import { parseAdvertisement, type Refs } from '../git/refs.ts';
import { type Address, parseAddress } from '../repo-url.ts';
import { explain, isLoginRefused } from './errors.ts';
import type { Network, RemoteRequest } from './network.ts';

const MAX_REDIRECTS = 3;

export interface Advertisement {
  /** The URL that answered. */
  readonly address: Address;
  readonly refs: Refs;
  /** Whether it answered a request without credentials, as each fetch must then be. */
  readonly anonymous?: boolean;
}

/**
 * Where a redirect leads, if it stays on the same server, as for a renamed repository or GitLab's `.git`.
 * Git can only follow all redirects or none, so it follows none, and the target is read from its trace.
 */
async function redirectOf(network: Network, request: RemoteRequest): Promise<Address | undefined> {
  const env = { ...request.call.env, GIT_TRACE_CURL: '1', GIT_TRACE_CURL_NO_DATA: '1' };
  const { stderr } = await network.run(['ls-remote'], { ...request, call: { ...request.call, env } });
  const location = [...stderr.matchAll(/Recv header: location: *(\S+)\/info\/refs\b/gi)].at(-1)?.[1];
  const from = parseAddress(network.destination(request.address));
  if (!location || !from || !URL.canParse(location, from.url)) return undefined;
  const to = parseAddress(new URL(location, from.url).href);
  const staysHere = to?.host === from.host && to.port === from.port;
  return staysHere && (to.transport === from.transport || to.transport === 'https') ? to : undefined;
}

const isRedirect = ({ stderr }: GitResult) => /returned error: 30\d/.test(stderr);

/** Git says "Authentication failed" only when it had a password to try. */
function hadLoginRefused(network: Network, { address, own, anonymous }: RemoteRequest, result: GitResult): boolean {
  if (anonymous || address.transport === 'ssh' || !isLoginRefused(result)) return false;
  return result.stderr.includes('Authentication failed') || network.credentials.sendsHeader(address, own);
}

/** One `ls-remote`, unless the server redirects or refuses the credentials. */
export async function listRemote(network: Network, first: RemoteRequest): Promise<Advertisement | UnverifiedReason> {
  const name = first.address.url;
  let request = first;
  for (let redirects = 0; ; redirects++) {
    const result = await network.run(['ls-remote', '--symref'], request);
    if (result.ok) {
      const refs = parseAdvertisement(lines(result));
      // Git takes many a web page for an empty repository.
      if (refs.commits.size === 0) return { reason: 'unreachable', message: `${name} lists no branch or tag` };
      return { address: request.address, refs, anonymous: request.anonymous };
    }
    if (hadLoginRefused(network, request, result)) {
      network.credentials.markRefused(request.address);
      // GitHub refuses an expired token even for a public repository.
      return listRemote(network, { ...first, anonymous: true });
    }
    const address = isRedirect(result) && redirects < MAX_REDIRECTS ? await redirectOf(network, request) : undefined;
    if (!address) return explain(name, result);
    request = { ...request, address };
  }
}

/** Whether a repository answers without credentials. Undefined when it did not say. */
export async function answersAnyone(network: Network, address: Address): Promise<boolean | undefined> {
  const web = network.webAddress(address);
  if (!web) return undefined;
  const answer = await listRemote(network, { address: web, call: network.git.repository(), anonymous: true });
  if (!isUnverified(answer)) return true;
  return answer.reason === 'private-repository' ? false : undefined;
}
