// Which hosts may be contacted, by git and over HTTP. A pull request chooses the URLs, so only flags widen this.

import { BlockList, isIP } from 'node:net';
import type { LintOptions } from '../common/options.ts';
import type { UnverifiedReason } from '../common/unverified.ts';

export const GITHUB = 'github.com';
const GITHUB_FILES = 'raw.githubusercontent.com';

/** IANA's special-purpose ranges. A BlockList applies those of IPv4 to IPv4-mapped addresses too. */
const NOT_PUBLIC = [
  '0.0.0.0/8',
  '10.0.0.0/8',
  '100.64.0.0/10',
  '127.0.0.0/8',
  '169.254.0.0/16',
  '172.16.0.0/12',
  '192.0.0.0/24',
  '192.168.0.0/16',
  '198.18.0.0/15',
  '224.0.0.0/3',
  // Azure's host agent has a public address that only its own machines reach.
  '168.63.129.16/32',
  '::/96',
  '64:ff9b::/32',
  '2001::/32',
  '2002::/16',
  'fc00::/6',
];

const familyOf = (address: string): 'ipv4' | 'ipv6' => (isIP(address) === 6 ? 'ipv6' : 'ipv4');

const notPublic = new BlockList();
for (const range of NOT_PUBLIC) {
  const [start = '', bits] = range.split('/');
  notPublic.addSubnet(start, Number(bits), familyOf(start));
}

export const isPublicAddress = (address: string): boolean => !notPublic.check(address, familyOf(address));

/** A proxy resolves names itself, so those that only a private network knows are refused as they are written. */
const isPrivateName = (name: string): boolean =>
  isIP(name) !== 0 || !name.includes('.') || /\.(localhost|local|internal|svc|lan|home\.arpa)$/.test(name);

const nameOf = ({ hostname }: URL): string => hostname.replace(/\.+$/, '');
const portOf = ({ port, protocol }: URL): string => port || (protocol === 'http:' ? '80' : '443');

const holds = (hosts: readonly string[], host: string, port: string | number | undefined): boolean =>
  hosts.includes(host) || hosts.includes(`${host}:${port}`);

export const notAllowed = (message: string): UnverifiedReason => ({ reason: 'host-not-allowed', message });

export class HostPolicy {
  readonly #named: readonly string[];
  readonly #ofGit: readonly string[];
  readonly #ofCharts: readonly string[] | undefined;

  constructor({ allowedHosts = [], chartHosts }: LintOptions, ownHosts: readonly string[]) {
    const lower = (hosts: readonly string[]): string[] => hosts.map((host) => host.toLowerCase());
    this.#named = lower(allowedHosts);
    this.#ofGit = lower([GITHUB, ...ownHosts, ...allowedHosts]);
    this.#ofCharts = chartHosts && lower(chartHosts);
  }

  /** Git follows a redirect only on the same host and port, so this holds for all that it does. */
  allowsGit(host: string, port: string | number | undefined): boolean {
    return holds(this.#ofGit, host, port);
  }

  /** A template can print a file of values, so files come only from where git's may. */
  allowsFile(url: URL): boolean {
    return nameOf(url) === GITHUB_FILES || this.allowsGit(nameOf(url), portOf(url));
  }

  /** For a repository or a registry. Where it keeps its archives cannot be listed, so those need only pass `refusalOf`. */
  allowsCharts(url: URL): boolean {
    const hosts = this.#ofCharts;
    const matchesPattern = (host: string): boolean => host.startsWith('*.') && nameOf(url).endsWith(host.slice(1));
    return !hosts || holds(hosts, nameOf(url), portOf(url)) || hosts.some(matchesPattern);
  }

  /** Whether the user named it with --allow-host, so that it may be private, on any port, and plain http. */
  isNamed(url: URL): boolean {
    return holds(this.#named, nameOf(url), portOf(url));
  }

  /** The test for every hop of a download. The address that a name leads to is tested when connecting. */
  refusalOf(url: URL): UnverifiedReason | undefined {
    if (url.username || url.password)
      return notAllowed(`a URL on ${url.host} holds a user name or a password, which is never sent`);
    if (url.protocol !== 'https:' && url.protocol !== 'http:') return notAllowed('a URL is not https');
    if (this.isNamed(url)) return undefined;
    if (isPrivateName(nameOf(url))) return notAllowed(`${url.host} is not a public host name`);
    return url.protocol === 'https:' && url.port === ''
      ? undefined
      : notAllowed(`${url.origin} is not https on port 443`);
  }
}
