import { misreadAsGit, misreadAsLocal } from '../../src/kustomize/remote-misreading.ts';
import { looksLikeFileUrl, modernSpelling } from '../../src/kustomize/remote-spelling.ts';
import { parseGitBase } from '../../src/kustomize/remote-url.ts';

/** What an entry's text alone tells. `suspect` is a misreading only once the repository proves it. */
export function verdictOf(url, major) {
  const base = parseGitBase(url, major);
  if (looksLikeFileUrl(url, base)) return 'file';
  const misreading = base ? misreadAsGit(url, base, major) : misreadAsLocal(url, major);
  if (misreading) {
    const verdict = misreading.certainty === 'possible' ? 'suspect' : 'misread';
    return misreading.spelling ? `${verdict} -> ${misreading.spelling}` : verdict;
  }
  if (!base) return 'local';
  const legacy = modernSpelling(url);
  const pinning = base.ref ? 'fine' : 'unpinned';
  return legacy ? `${pinning}, legacy${legacy.isSafe ? '' : ' with no fix'} -> ${legacy.spelling}` : pinning;
}
