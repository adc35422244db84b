import { LIMITS } from '../../common/limits.ts';
import type { Reason, UnverifiedReason } from '../../common/unverified.ts';
import type { GitResult } from '../git/git.ts';

/** The first that matches names the cause. Git's own words are never passed on, as a server chooses part of them. */
const CAUSES: readonly (readonly [RegExp, Reason, string])[] = [
  [/\bENOENT\b/, 'unreachable', 'could not be asked, because git is not on PATH'],
  [/returned error: (429|5\d\d)/, 'unreachable', 'answered HTTP $1'],
  [/returned error: 30\d/, 'host-not-allowed', 'redirects elsewhere, which is not followed'],
  [/transport '.*' not allowed/, 'host-not-allowed', 'is rewritten to a transport other than https, http and ssh'],
  [/Host key verification failed/, 'unreachable', 'has an ssh host key that is not known here'],
  [
    /could not read (?:Username|Password)|Authentication failed|returned error: 40[134]|Permission denied|repository .*not (?:found|exist)|could not be found|not appear to be a git repo/i,
    'private-repository',
    'is private or does not exist',
  ],
  [/Could not resolve (?:host|proxy)/, 'unreachable', 'did not answer: the host name could not be resolved'],
  [/certificate/i, 'unreachable', 'has a certificate that is not trusted here'],
  [/(?:returned error:|HTTP) (\d{3})\b/, 'unreachable', 'answered HTTP $1'],
];

export const isSilent = ({ timedOut, stderr }: GitResult): boolean => timedOut === true || /too slow/.test(stderr);

/** Why a remote gave no answer. */
export function explain(name: string, result: GitResult): UnverifiedReason {
  if (isSilent(result)) {
    return { reason: 'unreachable', message: `${name} did not answer within the limit of ${LIMITS.gitSeconds} s` };
  }
  for (const [pattern, reason, text] of CAUSES) {
    const match = pattern.exec(result.stderr);
    if (match) return { reason, message: `${name} ${text.replace('$1', match[1] ?? '')}` };
  }
  return { reason: 'unreachable', message: `${name} did not answer as a git server` };
}

/** Whether the server answered, but would not send an object: it is `absent`, or it may not be asked for by id. */
export function refusalOf({ stderr }: GitResult): 'absent' | 'withheld' | undefined {
  if (/not our ref/.test(stderr)) return 'absent';
  return /unadvertised object|want \w+ not valid|(?:find|no such) remote ref/.test(stderr) ? 'withheld' : undefined;
}
