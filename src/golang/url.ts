// Go's net/url. Texts are handled as one character for each UTF-8 byte, since escapes stand for bytes.
import { isIPv6 } from 'node:net';
import { cut } from './strings.ts';

// What each part of a URL escapes when it is written out.
const IN_HOST = /[^\w.~!$&'()*+,;=:[\]<>"-]/g;
const IN_USER = /[^\w.~$&+,;=-]/g;
const IN_PATH = /[^\w.~$&+,/:;=@-]/g;
const IN_FRAGMENT = /[^\w.~$&+,/:;=?@!()*-]/g;
const IN_QUERY = /[^\w.~ -]/g;

/** A path or fragment of only these is written back unchanged. */
const ALREADY_ESCAPED = /^[\w.~!$&'()*+,;=:@[\]%/?-]*$/;
const BAD_ESCAPE = /%(?![\da-f]{2})/i;

/** Go's url.Parse, with `text` as URL.String gives it back. Undefined when it fails. */
export function parseUrl(url: string): { scheme: string; text: string } | undefined {
  const [main, fragment = ''] = cut(toBytes(url), '#');
  if (/[^ -~\x80-\xff]/.test(main) || BAD_ESCAPE.test(fragment)) return undefined;
  const scheme = /^[a-z][a-z\d+.-]*(?=:)/i.exec(main)?.[0].toLowerCase() ?? '';
  const [rest, query] = cut(scheme ? main.slice(scheme.length + 1) : main, '?');
  const body = scheme && !rest.startsWith('/') ? rest : formatHierarchy(scheme, rest);
  if (body === undefined) return undefined;
  const tail = (query === undefined ? '' : `?${query}`) + (fragment && `#${reencode(fragment, IN_FRAGMENT)}`);
  return { scheme, text: Buffer.from((scheme && `${scheme}:`) + body + tail, 'latin1').toString() };
}

/** Go's url.QueryEscape. */
export function queryEscape(text: string): string {
  return encode(toBytes(text), IN_QUERY).replaceAll(' ', '+');
}

function formatHierarchy(scheme: string, rest: string): string | undefined {
  if (!rest.startsWith('//') || (!scheme && rest.startsWith('///'))) {
    if (BAD_ESCAPE.test(rest) || cut(rest, '/')[0].includes(':')) return undefined;
    const path = reencode(rest, IN_PATH);
    return cut(path, '/')[0].includes(':') ? `./${path}` : path;
  }
  const [written] = cut(rest.slice(2), '/');
  const path = rest.slice(2 + written.length);
  const authority = formatAuthority(scheme, written);
  if (authority === undefined || BAD_ESCAPE.test(rest)) return undefined;
  return (authority || path ? '//' : '') + authority + reencode(path, IN_PATH);
}

function formatAuthority(scheme: string, authority: string): string | undefined {
  const at = authority.lastIndexOf('@');
  const written = authority.slice(at + 1);
  if (!isValidHost(scheme, written)) return undefined;
  const host = encode(decode(written), IN_HOST);
  if (at < 0) return host;
  const user = authority.slice(0, at);
  if (/[^\w.:~!$&'()*+,;=%@-]/.test(user)) return undefined;
  const parts = cut(user, ':').flatMap((part) => (part === undefined ? [] : [encode(decode(part), IN_USER)]));
  return `${parts.join(':')}@${host}`;
}

function isValidHost(scheme: string, host: string): boolean {
  if (/[^\w.~!$&'()*+,;=:[\]<>"%\x80-\xff-]|%(?!25)[0-7]/.test(host)) return false;
  if (host.includes('[')) {
    const address = /^\[([^[]*)\](?::\d*)?$/.exec(host)?.[1];
    return address !== undefined && isIPv6(decode(address));
  }
  const colon = scheme === 'http' || scheme === 'https' ? host.indexOf(':') : host.lastIndexOf(':');
  return colon < 0 || /^\d*$/.test(host.slice(colon + 1));
}

function toBytes(text: string): string {
  return Buffer.from(text).toString('latin1');
}

function reencode(text: string, escaped: RegExp): string {
  return ALREADY_ESCAPED.test(text) ? text : encode(decode(text), escaped);
}

function encode(text: string, escaped: RegExp): string {
  return text.replace(escaped, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`);
}

function decode(text: string): string {
  return text.replace(/%([\da-f]{2})/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));
}
