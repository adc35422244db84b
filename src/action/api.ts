import { setTimeout as sleep } from 'node:timers/promises';
import { getOctokit } from '@actions/github';
import { clip } from '../common/words.ts';

const ATTEMPTS = 4;
const REQUEST_SECONDS = 30;
/** For all calls together. A spent hourly quota would otherwise hold the job for up to an hour. */
const WAIT_SECONDS = 180;

export interface Api {
  readonly octokit: ReturnType<typeof getOctokit>;
  readonly repo: { readonly owner: string; readonly repo: string };
  /**
   * Runs `call` again after a rate limit or a server fault. A write that failed may still have been applied,
   * so a call that writes must look at what is there first whenever `again` is true.
   */
  retry<T>(call: (again: boolean) => Promise<T>): Promise<T>;
}

interface ApiError extends Error {
  /** Octokit gives 500 to a network fault too. */
  readonly status?: number;
  readonly response?: { readonly headers?: Readonly<Record<string, string | undefined>> };
}

export function connect(token: string, repository: string, onWait: (message: string) => void): Api {
  const [owner = '', repo = ''] = repository.split('/');
  const octokit = getOctokit(token);
  octokit.hook.before('request', (options) => {
    options.request = { ...options.request, signal: AbortSignal.timeout(REQUEST_SECONDS * 1000) };
  });
  let waited = 0;

  async function retry<T>(call: (again: boolean) => Promise<T>): Promise<T> {
    for (let attempt = 1; ; attempt++) {
      try {
        return await call(attempt > 1);
      } catch (error) {
        const seconds = retryDelay(error as ApiError, attempt);
        if (seconds === undefined || attempt === ATTEMPTS || waited + seconds > WAIT_SECONDS) throw error;
        waited += seconds;
        onWait(`GitHub's API failed with status ${(error as ApiError).status}. Trying again in ${seconds} s.`);
        await sleep(seconds * 1000);
      }
    }
  }

  return { octokit, repo: { owner, repo }, retry };
}

/** Seconds to wait, in the order that GitHub documents, or undefined if another attempt would not help. */
export function retryDelay(error: ApiError, attempt: number, now = Date.now()): number | undefined {
  const growth = 2 ** (attempt - 1);
  if (!isRateLimit(error)) return (error.status ?? 0) >= 500 ? growth : undefined;
  const headers = error.response?.headers ?? {};
  const retryAfter = Number(headers['retry-after']);
  if (retryAfter >= 0) return retryAfter;
  const reset = Number(headers['x-ratelimit-reset']);
  if (headers['x-ratelimit-remaining'] === '0' && reset > 0) return Math.max(Math.ceil(reset - now / 1000), 1);
  return 60 * growth;
}

/** A 403 is either a rate limit or a missing permission. */
function isRateLimit({ status, message, response }: ApiError): boolean {
  if (status !== 403) return status === 429;
  const headers = response?.headers ?? {};
  return 'retry-after' in headers || headers['x-ratelimit-remaining'] === '0' || /rate limit/i.test(message);
}

/** Why a call failed, as a sentence for the user. */
export function explainFailure(failure: unknown, permission: string, fromFork = false): string {
  const error = failure as ApiError;
  if (isRateLimit(error)) return "GitHub's rate limit did not lift in time.";
  // Octokit appends the address of the endpoint's documentation.
  const reason = clip(error.message.replace(/ - https?:\S+$/, ''), 300);
  if (error.status !== 403) return `The request failed: ${reason}`;
  const refusal = `GitHub refused it: "${reason}".`;
  // A locked conversation, an archived repository and a token of the wrong kind give a 403 too.
  if (!/Resource not accessible/i.test(reason)) return refusal;
  const remedy = fromFork
    ? 'A pull request from a fork gets a read-only token.'
    : 'Add it under "permissions" in the workflow.';
  return `${refusal} The token lacks the permission "${permission}". ${remedy}`;
}
