import type { Change, LintOptions } from '../common/options.ts';
import { UsageError } from '../common/usage-error.ts';
import { parseRepoUrl, repoKey } from '../tree/repo-url.ts';
import type { Checkout } from './checkout.ts';
import type { ActionInputs } from './inputs.ts';
import type { PullRequest, Workflow } from './workflow.ts';

/** What this run is about, from the event and from what is really checked out. */
export interface Subject {
  readonly options: LintOptions;
  /** Set when the checkout is of another repository than the workflow's: "main of acme/platform". */
  readonly foreignBranch?: string;
  /** Where the checkout's files can be browsed, if they are on this server. */
  readonly page?: { readonly repository: string; readonly commit: string };
}

export function subjectOf(workflow: Workflow, checkout: Checkout, inputs: ActionInputs): Subject {
  const { serverUrl } = workflow;
  const repository = `${serverUrl}/${workflow.repository}`;
  const server = { url: serverUrl, repository, token: inputs.token, siblingToken: inputs.gitToken };
  const commit = checkout.commit ?? workflow.commit;

  const origin = foreignOrigin(workflow, checkout);
  if (origin) {
    // The event says nothing about this repository, which is read as any sibling is.
    const url = parseRepoUrl(origin);
    const onServer = url && url.host === parseRepoUrl(serverUrl)?.host;
    const token = inputs.gitToken ?? inputs.token;
    return {
      options: { ...inputs.lint, server: { ...server, repository: origin, token } },
      foreignBranch: `${checkout.branch ?? 'HEAD'} of ${url?.path ?? 'another repository'}`,
      page: onServer ? { repository: `${serverUrl}/${url.path}`, commit } : undefined,
    };
  }

  const change = changeOf(workflow, checkout, inputs.report === 'new');
  const branch = !change && commit === workflow.commit ? workflow.branch : undefined;
  const notes = change ? staleMergeNotes(change, workflow) : [];
  return {
    options: { ...inputs.lint, server, change, branch, notes, defaultBranch: workflow.defaultBranch },
    page: { repository, commit },
  };
}

function foreignOrigin(workflow: Workflow, checkout: Checkout): string | undefined {
  const { pullRequest, serverUrl } = workflow;
  const { origin } = checkout;
  if (!origin || checkout.commit === workflow.commit) return undefined;
  if (pullRequest && holdsPullRequest(checkout, pullRequest)) return undefined;
  const isOrigin = (name: string | undefined) => name && repoKey(`${serverUrl}/${name}`) === repoKey(origin);
  return isOrigin(workflow.repository) || isOrigin(pullRequest?.headRepository) ? undefined : origin;
}

/** Whether the checkout is the pull request's head, or a merge of it. */
const holdsPullRequest = ({ commit, parents }: Checkout, { headCommit }: PullRequest): boolean =>
  headCommit !== undefined && (commit === headCommit || parents.includes(headCommit));

function changeOf(workflow: Workflow, checkout: Checkout, compare: boolean): Change | undefined {
  const { mergeGroup, pullRequest } = workflow;
  if (mergeGroup) return { ...mergeGroup, compare };
  if (!pullRequest || pullRequest.state === 'merged') return undefined;

  const { base, headBranch, fromFork } = pullRequest;
  // Only on pull_request_target is the workflow's own commit something other than the test merge.
  const onTarget = workflow.event === 'pull_request_target';
  const isTestMerge = !onTarget && checkout.commit === workflow.commit && checkout.parents.length === 2;
  const holdsHead = holdsPullRequest(checkout, pullRequest);
  if (!isTestMerge && !holdsHead) {
    if (pullRequest.state === 'closed') return undefined;
    const isBase = checkout.commit && (checkout.commit === pullRequest.baseCommit || checkout.branch === base);
    if (onTarget || isBase) throw wrongTree(workflow.event);
  }
  const headCommit = isTestMerge && !holdsHead ? checkout.parents[1] : pullRequest.headCommit;
  return { base, compare, headCommit, headBranch, fromFork };
}

/** GitHub makes the test merge in the background, so a run can get the merge of an earlier head. */
function staleMergeNotes({ headCommit: merged }: Change, { pullRequest }: Workflow): string[] {
  const latest = pullRequest?.headCommit;
  if (!merged || !latest || merged === latest) return [];
  const short = (commit: string): string => commit.slice(0, 7);
  return [
    `GitHub's test merge is out of date: it merges ${short(merged)}, but the pull request's head is ${short(latest)}. ` +
      'What differs between them was not checked. Push again to get a new test merge.',
  ];
}

function wrongTree(event: string): UsageError {
  const remedy =
    event === 'pull_request_target'
      ? 'On pull_request_target, actions/checkout takes the default branch. Run on pull_request, which needs no write ' +
        'permission and works from forks, or give actions/checkout "ref: ${{ github.event.pull_request.head.sha }}" ' +
        'and, for a fork, "allow-unsafe-pr-checkout: true". Then run none of the checkout\'s code in that job.'
      : 'The base branch is checked out. Remove "ref" from actions/checkout.';
  return new UsageError(`The checkout does not hold the pull request, so a pass would mean nothing. ${remedy}`);
}
