import type { Api } from './api.ts';

export interface Comment {
  readonly pullRequest: number;
  /** Tells this step's comment from that of another step on the same pull request. */
  readonly key: string;
  readonly markdown: string;
  /** False only brings an earlier comment up to date, so that a clean pull request gets none. */
  readonly create: boolean;
}

export async function postComment(api: Api, comment: Comment): Promise<void> {
  const { issues } = api.octokit.rest;
  const marker = `<!-- gitops-lint:${comment.key} -->`;
  const body = `${marker}\n${comment.markdown}`;
  // Every attempt starts with the search, which also finds a comment whose creation went unacknowledged.
  await api.retry(async () => {
    const earlier = await findOwnComment(api, comment.pullRequest, marker);
    if (!earlier) {
      if (comment.create) await issues.createComment({ ...api.repo, issue_number: comment.pullRequest, body });
    } else if (earlier.body !== body) {
      await issues.updateComment({ ...api.repo, comment_id: earlier.id, body });
    }
  });
}

/** Anyone can write the marker, and the token may edit anyone's comment, so the author is checked too. */
async function findOwnComment({ octokit, repo }: Api, pullRequest: number, marker: string) {
  const query = { ...repo, issue_number: pullRequest, per_page: 100 };
  const comments = await octokit.paginate(octokit.rest.issues.listComments, query);
  const marked = comments.filter(({ body }) => body?.startsWith(marker));
  if (marked.length === 0) return undefined;
  // GET /user refuses the workflow's token. This answers for every kind.
  const { viewer } = await octokit.graphql<{ viewer: { login: string } }>('query { viewer { login } }');
  return marked.find(({ user }) => user?.login === viewer.login);
}
