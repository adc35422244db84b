import { byText } from '../common/memo.ts';

export interface RepoUrl {
  readonly transport: 'https' | 'http' | 'ssh';
  /** In lower case, without the port. */
  readonly host: string;
  /** As written, less the slashes around it and a final `.git`. */
  readonly path: string;
}

/** A URL that is safe to hand to git. */
export interface Address extends RepoUrl {
  /** Empty for the transport's own port. */
  readonly port: string;
  /** Put together again from the checked parts, so that git cannot read another host into it. It has no credentials. */
  readonly url: string;
}

const HOST = String.raw`(?<host>\w[\w.-]*|\[[\da-f:.]+\])`;
const SSH_USER = String.raw`(?<user>\w[\w.+@-]*)`;
const PORT_AND_PATH = String.raw`(?::(?<port>\d{0,5}))?(?<path>/.*)?$`;
const HTTP_URL = new RegExp(String.raw`^(?<scheme>https?)://(?:[^/?#\\\s]*@)?${HOST}${PORT_AND_PATH}`, 'i');
const SSH_URL = new RegExp(String.raw`^(?:git\+)?ssh://(?:${SSH_USER}(?::[^/@\s]*)?@)?${HOST}${PORT_AND_PATH}`, 'i');
const SCP_URL = new RegExp(`^(?:${SSH_USER}@)?${HOST}:(?!:|//)(?<path>.+)$`, 'i');
/** Without a user, these are a drive, a scheme or a registry's port. */
const NOT_SCP = /^(?:\w:|[^@:]*:(?:\/|\d+(?:\/|$)))/;
/** Git decodes a path, and takes a bracket anywhere in an ssh URL for the host. */
const UNSAFE_PATH = /[\p{Cc}\\?#[\]]|%(?:[01].|5[b-d])|^\/*(?:-|%2d)|(?:^|\/|%2f)(?:\.|%2e){1,2}(?:\/|%2f|$)/iu;
const DEFAULT_PORTS = { https: '443', http: '80', ssh: '22' };
const MAX_LENGTH = 4096;

export function parseAddress(written: string): Address | undefined {
  const text = written.trim();
  if (text.length > MAX_LENGTH) return undefined;
  const full = HTTP_URL.exec(text) ?? SSH_URL.exec(text);
  const parts = (full ?? (NOT_SCP.test(text) ? null : SCP_URL.exec(text)))?.groups;
  const path = parts?.path ?? '';
  if (!parts?.host || UNSAFE_PATH.test(path)) return undefined;

  const transport = (parts.scheme?.toLowerCase() ?? 'ssh') as RepoUrl['transport'];
  const host = parts.host.toLowerCase();
  const port = parts.port === DEFAULT_PORTS[transport] ? '' : (parts.port ?? '');
  const login = parts.user ? `${parts.user}@${host}` : host;
  const url = full ? `${transport}://${login}${port && `:${port}`}${path.replaceAll(' ', '%20')}` : `${login}:${path}`;
  const segments = path.split('/').filter(Boolean);
  return { transport, host, port, url, path: segments.join('/').replace(/\/?\.git$/i, '') };
}

/** Undefined for anything but a well-formed https, http or ssh URL. */
export function parseRepoUrl(url: string): RepoUrl | undefined {
  const address = parseAddress(url);
  return address && { transport: address.transport, host: address.host, path: address.path };
}

/** Hosts that give one repository different names for https and ssh. */
const SYNONYMS: readonly (readonly [RegExp, string])[] = [
  [/^(?:www|ssh|altssh)\.(github\.com|gitlab\.com|bitbucket\.org)\//, '$1/'],
  [/^ssh\.dev\.azure\.com\/v3\/([^/]+\/[^/]+)\//, 'dev.azure.com/$1/_git/'],
];

/** The same text for every spelling of one repository's URL: its host and path. */
export const repoKey = byText((url): string | undefined => {
  const address = parseAddress(url.replace(/^\s*git:\/\//i, 'https://'));
  if (!address) return undefined;
  const key = `${address.host}/${address.path.replaceAll('%20', ' ').toLowerCase()}`;
  return SYNONYMS.reduce((text, [pattern, replacement]) => text.replace(pattern, replacement), key);
});
