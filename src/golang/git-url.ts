import { byText } from '../common/memo.ts';
import { toLower, trimSpace } from './strings.ts';
import { parseUrl } from './url.ts';

/** Argo CD's NormalizeGitURL: the form in which it compares repositories. Empty when Go cannot parse the URL. */
export const normalizeGitUrl: (url: string) => string = byText((url) => {
  let text = toLower(trimSpace(url));
  const at = text.lastIndexOf('@');
  const scpLike = at >= 0 && at < text.length - 1 && !/[/:]/.test(text.slice(0, at));
  if (scpLike) text = `ssh://${text.replace(':', '/')}`;
  return parseUrl(text.replace(/\.git$/, ''))?.text.replace(/^ssh:\/\//, '') ?? '';
});

/** In lower case. Empty unless Go's url.Parse succeeds and finds a scheme. */
export function urlScheme(text: string): string {
  return text.includes(':') ? (parseUrl(text)?.scheme ?? '') : '';
}
