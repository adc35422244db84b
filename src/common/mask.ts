// Hides the credentials in URLs. A report quotes the URLs that are wrong, so none of this may need a URL to parse.

type Cover = (secret: string) => string;

const WORD = /[^\s"]+/g;
/** One word may hold several URLs. */
const BEFORE_SCHEME = /(?<![\w+])(?=[a-z][\w+]{1,19}:\/\/)/i;
/** A scheme with its slashes, however they slipped: `https://`, `https:/`, `https//`, `https;//`, `https:\\`, `https:`. */
const SCHEME = /^(?:(?<name>[a-z\d+]{0,20})(?:[:;]+[/\\]+|[/\\]{2,})|https?[:/\\])/i;
/** What stands before a URL in its word: a quote, a bracket, a flag or go-getter's `git::`. */
const LEAD = /^(?:--?[\w-]{1,40}=|git::|[^\w/:;\\*]){0,9}/;
const HOST_NAME = String.raw`(?:[\w-]{1,63}\.){1,9}[a-z]{2,24}|\d{1,3}(?:\.\d{1,3}){3}|localhost`;
/** An `@` before what is surely a host, and not a revision or a digest. */
const AT_HOST = new RegExp(`@(?=(?:${HOST_NAME})[/:])`, 'gi');
/** An `@` before a host that has no dot. */
const AT_SHORT_HOST = /@(?!sha\d+:)(?=[\w.-]{1,253}[/:])/;
/** A password with a space or a quote in it spans words. A port, a line number and `key: value` start none. */
const SPLIT_PASSWORD =
  /(?<=[\w.-]:)(?!\d+[\s":])[^\s"/@]{1,64}(?:[ "][^\s"/@]{1,64}){1,4}(?<! git)(?=@(?!sha\d+:)[\w.-]{1,253}[/:])/g;
/** No account has so long a name, and every token has. */
const TOKEN_AS_USER = /^[\w-]{20,}(?::|$)/;
const QUERY_SECRET = /(?<=[?&][\w-]{0,20}(?:token|password|secret|signature|sig)=)[^\s&#"']+/gi;

/** Where the user and password end in what follows a URL's scheme, or -1 if it has none. */
function endOfUserInfo(rest: string, hasScheme: boolean): number {
  const [authority = ''] = rest.split('/', 1);
  const hasColon = authority.includes(':');
  // A password may hold slashes and more `@`.
  const beforeHost = [...rest.matchAll(AT_HOST)].at(-1)?.index;
  if (beforeHost !== undefined && (hasScheme || hasColon || beforeHost < authority.length)) return beforeHost;
  if (!hasScheme) return hasColon || authority.includes('@') ? rest.search(AT_SHORT_HOST) : -1;
  if (authority.includes('@')) return authority.lastIndexOf('@');
  const startsPassword = /^[^[]*:(?!\d*$)/.test(authority);
  if (startsPassword) return rest.indexOf('@');
  // What looks like a port may be the start of a password.
  const isPlainHost = authority.includes('.') && !hasColon;
  return isPlainHost ? -1 : rest.search(AT_SHORT_HOST);
}

function maskUrl(word: string, cover: Cover): string {
  if (!word.includes('@')) return word;
  const lead = LEAD.exec(word)?.[0] ?? '';
  const scheme = SCHEME.exec(word.slice(lead.length));
  const start = lead.length + (scheme?.[0].length ?? 0);
  const length = endOfUserInfo(word.slice(start), scheme !== null);
  const userInfo = word.slice(start, start + Math.max(length, 0));
  if (userInfo === '' || userInfo === 'git') return word;

  // An ssh user is no secret, but an https user may be a token.
  const mayBeSsh = scheme === null || /ssh$/i.test(scheme.groups?.name ?? '');
  const showsUser = mayBeSsh && !TOKEN_AS_USER.test(userInfo);
  const masked = showsUser ? userInfo.replace(/(?<=^[^:/@]*[:/]).+/, cover) : cover(userInfo);
  return word.slice(0, start) + masked + word.slice(start + userInfo.length);
}

function mask(text: string, cover: Cover): string {
  const visible = /[?&]/.test(text) ? text.replace(QUERY_SECRET, cover) : text;
  if (!visible.includes('@')) return visible;
  const maskWord = (word: string): string =>
    word
      .split(BEFORE_SCHEME)
      .map((url) => maskUrl(url, cover))
      .join('');
  return visible.replace(SPLIT_PASSWORD, cover).replace(WORD, maskWord);
}

/** Hides the credentials of every URL in a text. */
export function maskCredentials(text: string): string {
  return mask(text, () => '***');
}

/** As `maskCredentials`, but every other character keeps its column. */
export function maskInPlace(text: string): string {
  return mask(text, (secret) => '*'.repeat(secret.length));
}

/** What `maskCredentials` would hide. */
export function secretsIn(text: string): string[] {
  const secrets: string[] = [];
  mask(text, (secret) => {
    secrets.push(secret);
    return '***';
  });
  return secrets;
}
