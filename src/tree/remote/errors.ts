import { LIMITS } from '../../common/limits.ts';
import type { Reason, UnverifiedReason } from '../../common/unverified.ts';
import type { GitResult } from '../git/git.ts';

interface Cause {
  readonly pattern: RegExp;
  readonly reason: Reason;
  readonly text: string;
  /** Whether the same request may succeed a moment later. */
  readonly isTransient?: boolean;
}

/** The first that matches names the cause. Git's own words are never passed on, as a server chooses part of them. */
const CAUSES: readonly Cause[] = [
  {
    pattern: /^(?!remote:).*(?:No space left on device|Disk quota exceeded|Out of diskspace)/m,
    reason: 'unreachable',
    text: 'could not be fetched, because the temporary folder (TMPDIR) is full',
  },
  {
    pattern: /(?:returned error:|HTTP) (408|429|5\d\d)\b/,
    reason: 'unreachable',
    text: 'answered HTTP $1',
    isTransient: true,
  },
  {
    pattern: /^(?:remote|fatal: remote error):.*(?:rate limit|too many requests|(?:retry|try again) later)/im,
    reason: 'unreachable',
    text: 'is limiting requests',
    isTransient: true,
  },
  { pattern: /returned error: 30\d/, reason: 'host-not-allowed', text: 'redirects elsewhere, which is not followed' },
  {
    pattern: /transport '.*' not allowed/,
    reason: 'host-not-allowed',
    text: 'is rewritten to a transport other than https, http and ssh',
  },
  {
    pattern: /Host key verification failed/,
    reason: 'unreachable',
    text: 'has an ssh host key that is not known here',
  },
  {
    pattern:
      /could not read (?:Username|Password)|Authentication failed|returned error: 40[134]|Permission denied|repository .*not (?:found|exist)|could not be found|not appear to be a git repo/i,
    reason: 'private-repository',
    text: 'is private or does not exist',
  },
  {
    pattern: /Could not resolve (?:host|proxy)/,
    reason: 'unreachable',
    text: 'did not answer: the host name could not be resolved',
    isTransient: true,
  },
  // Not the word alone, which the repository's name may hold.
  { pattern: /\scertificate/i, reason: 'unreachable', text: 'has a certificate that is not trusted here' },
  { pattern: /(?:returned error:|HTTP) (\d{3})\b/, reason: 'unreachable', text: 'answered HTTP $1' },
];

const causeOf = ({ stderr }: GitResult): Cause | undefined => CAUSES.find(({ pattern }) => pattern.test(stderr));

export const isStalled = ({ timedOut, stderr }: GitResult): boolean => timedOut === true || /too slow/.test(stderr);

/** Whether the server asked for credentials, or for better ones. A 404 does not say so. */
export const isLoginRefused = (result: GitResult): boolean =>
  causeOf(result)?.reason === 'private-repository' &&
  /could not read (?:Username|Password)|Authentication failed|returned error: 40[13]/.test(result.stderr);

/** Whether a failed request is worth repeating. One that stalled is not: it has already taken the whole limit. */
export function isTransient(result: GitResult): boolean {
  if (result.notOnPath || isStalled(result) || whyObjectRefused(result)) return false;
  const cause = causeOf(result);
  // A connection can break off in more ways than there are patterns for.
  return cause === undefined || cause.isTransient === true;
}

/** Why a remote gave no answer. */
export function explain(name: string, result: GitResult): UnverifiedReason {
  const unreachable = (text: string): UnverifiedReason => ({ reason: 'unreachable', message: `${name} ${text}` });
  if (result.notOnPath) return unreachable('could not be asked, because git is not on PATH');
  if (isStalled(result)) return unreachable(`did not answer within the limit of ${LIMITS.gitSeconds} s`);
  const cause = causeOf(result);
  if (!cause) return unreachable('did not answer as a git server');
  const status = cause.pattern.exec(result.stderr)?.[1] ?? '';
  return { reason: cause.reason, message: `${name} ${cause.text.replace('$1', status)}` };
}

/** As `explain`, for a repository that has just listed its refs, and so is neither private nor absent. */
export function explainFetch(name: string, result: GitResult): UnverifiedReason {
  const why = explain(name, result);
  if (why.reason !== 'private-repository') return why;
  return {
    reason: 'unreachable',
    message: `${name} listed its refs but refused the download, and may be limiting requests`,
  };
}

export const isTransientFetch = (result: GitResult): boolean => isTransient(result) || isLoginRefused(result);

/** Whether the server answered, but would not send an object: it is `absent`, or it may not be asked for by id. */
export function whyObjectRefused({ stderr }: GitResult): 'absent' | 'withheld' | undefined {
  if (/not our ref/.test(stderr)) return 'absent';
  return /unadvertised object|want \w+ not valid|(?:find|no such) remote ref/.test(stderr) ? 'withheld' : undefined;
}
