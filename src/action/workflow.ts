import { readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { UsageError } from '../common/usage-error.ts';

export interface PullRequest {
  readonly number?: number;
  readonly state: 'open' | 'closed' | 'merged';
  readonly base: string;
  readonly baseCommit?: string;
  readonly headBranch?: string;
  readonly headCommit?: string;
  readonly headRepository?: string;
  readonly fromFork: boolean;
}

/** What the runner says about the job, with every gap in the event's payload filled or named. */
export interface Workflow {
  readonly event: string;
  readonly serverUrl: string;
  /** OWNER/NAME. */
  readonly repository: string;
  readonly commit: string;
  /** The branch that `commit` is on. Absent for a tag and for a test merge. */
  readonly branch?: string;
  readonly defaultBranch?: string;
  readonly pullRequest?: PullRequest;
  readonly mergeGroup?: { readonly base: string; readonly baseCommit?: string };
  readonly workspace: string;
  readonly temp: string;
}

interface Side {
  readonly ref?: string;
  readonly sha?: string;
  readonly repo?: { readonly full_name?: string } | null;
}

interface Payload {
  readonly repository?: { readonly default_branch?: string };
  readonly pull_request?: {
    readonly number?: number;
    readonly state?: string;
    readonly merged?: boolean;
    readonly base?: Side;
    readonly head?: Side;
  };
  readonly merge_group?: { readonly base_ref?: string; readonly base_sha?: string };
}

export function readWorkflow(env: NodeJS.ProcessEnv): Workflow {
  const event = required(env, 'GITHUB_EVENT_NAME');
  const serverUrl = required(env, 'GITHUB_SERVER_URL').replace(/\/+$/, '');
  const repository = required(env, 'GITHUB_REPOSITORY');
  const payload = readPayload(env.GITHUB_EVENT_PATH);
  return {
    event,
    serverUrl,
    repository,
    commit: required(env, 'GITHUB_SHA'),
    branch: branchOf(env.GITHUB_REF),
    defaultBranch: payload.repository?.default_branch || undefined,
    pullRequest: event.startsWith('pull_request') ? pullRequestOf(payload, repository, env) : undefined,
    mergeGroup: event === 'merge_group' ? mergeGroupOf(payload, env) : undefined,
    workspace: required(env, 'GITHUB_WORKSPACE'),
    temp: env.RUNNER_TEMP || tmpdir(),
  };
}

function required(env: NodeJS.ProcessEnv, name: string): string {
  const value = env[name];
  if (!value) throw new UsageError(`${name} is not set. Outside GitHub Actions, run the gitops-lint command instead.`);
  return value;
}

function readPayload(path: string | undefined): Payload {
  if (!path) return {};
  try {
    return JSON.parse(readFileSync(path, 'utf8')) ?? {};
  } catch (error) {
    throw new UsageError(`The event file ${path} could not be read: ${(error as Error).message}`);
  }
}

const branchOf = (ref: string | undefined): string | undefined => /^refs\/heads\/(.+)/.exec(ref ?? '')?.[1];

function stateOf(state: string | undefined, merged: boolean | undefined): PullRequest['state'] {
  if (merged) return 'merged';
  return state === 'closed' ? 'closed' : 'open';
}

function pullRequestOf(payload: Payload, repository: string, env: NodeJS.ProcessEnv): PullRequest {
  const { number, state, merged, base, head } = payload.pull_request ?? {};
  const baseBranch = base?.ref || env.GITHUB_BASE_REF;
  if (!baseBranch) throw new UsageError("The event does not name the pull request's base branch (base.ref).");
  return {
    number: number ?? (Number(/^refs\/pull\/(\d+)\//.exec(env.GITHUB_REF ?? '')?.[1]) || undefined),
    state: stateOf(state, merged),
    base: baseBranch,
    baseCommit: base?.sha,
    headBranch: head?.ref || env.GITHUB_HEAD_REF || undefined,
    headCommit: head?.sha,
    headRepository: head?.repo?.full_name,
    // `repo` is null once a fork is deleted.
    fromFork: head?.repo?.full_name?.toLowerCase() !== repository.toLowerCase(),
  };
}

function mergeGroupOf({ merge_group: group }: Payload, env: NodeJS.ProcessEnv): Workflow['mergeGroup'] {
  const queued = /^refs\/heads\/gh-readonly-queue\/(.+)\/pr-\d+-\w+$/.exec(env.GITHUB_REF ?? '');
  const base = branchOf(group?.base_ref) ?? queued?.[1];
  if (!base) throw new UsageError("The event does not name the merge group's base branch (base_ref).");
  return { base, baseCommit: group?.base_sha };
}
