// A stand-in for GitHub's API on loopback. It refuses what GitHub documents that it refuses.
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export const TOKEN = 'ghs_workflowToken0123456789';
export const BOT = 'github-actions[bot]';

class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

function demand(condition, message) {
  if (!condition) throw new Refusal(422, `Validation Failed: ${message}`);
}

function validOutput({ title, summary, annotations = [] }) {
  demand(title && summary, 'output needs a title and a summary');
  demand(summary.length <= 65535, 'only 65535 characters are allowed');
  demand(annotations.length <= 50, 'no more than 50 annotations are allowed');
  for (const each of annotations) {
    demand(each.path && each.message && each.start_line >= 1 && each.end_line >= each.start_line, 'bad annotation');
    demand(['notice', 'warning', 'failure'].includes(each.annotation_level), 'bad annotation_level');
    demand(each.start_line === each.end_line || !(each.start_column || each.end_column), 'columns need one line');
    demand(each.title.length <= 255 && Buffer.byteLength(each.message) <= 65536, 'annotation too long');
  }
  return { title, summary, annotations };
}

function validBody({ body }) {
  demand(body && body.length <= 65536, 'body is too long (maximum is 65536 characters)');
  return body;
}

/**
 * `faults` answer in place of the API: `{ on: /^PATCH/, status, headers, message, times, skip, applied }`.
 * With `applied` the request takes effect and only its answer is lost. `status: 0` drops the connection.
 */
export async function startApi({ permissions = ['checks', 'pull-requests'], comments = [], faults = [] } = {}) {
  const api = { url: '', requests: [], refused: [], checkRuns: [], comments: [] };
  const addComment = (login, body) => {
    api.comments.push({ id: api.comments.length + 1, user: { login }, body });
    return api.comments.at(-1);
  };
  for (const [login, body] of comments) addComment(login, body);

  const allow = (permission) => {
    if (!permissions.includes(permission)) throw new Refusal(403, 'Resource not accessible by integration');
  };
  const shown = ({ output: { annotations, ...output }, ...run }) => ({
    ...run,
    output: { ...output, annotations_count: annotations.length },
  });
  const page = (items, url, headers) => {
    const size = Math.min(Number(url.searchParams.get('per_page') ?? 30), 100);
    const number = Number(url.searchParams.get('page') ?? 1);
    url.searchParams.set('page', String(number + 1));
    if (number * size < items.length) headers.link = `<${url}>; rel="next"`;
    return items.slice((number - 1) * size, number * size);
  };

  const routes = {
    'POST /graphql': () => ({ data: { viewer: { login: BOT } } }),
    'POST /check-runs': ({ body }) => {
      allow('checks');
      demand(body.name && /^[0-9a-f]{40}$/.test(body.head_sha), 'name and head_sha are required');
      demand(body.status !== 'completed' || body.conclusion, 'a completed run needs a conclusion');
      api.checkRuns.push({ ...body, id: api.checkRuns.length + 1, output: validOutput(body.output) });
      return shown(api.checkRuns.at(-1));
    },
    'PATCH /check-runs/:id': ({ id, body }) => {
      allow('checks');
      const run = api.checkRuns[id - 1];
      const output = validOutput(body.output);
      run.output = { ...output, annotations: [...run.output.annotations, ...output.annotations] };
      return shown(run);
    },
    'GET /check-runs/:id': ({ id }) => shown(api.checkRuns[id - 1]),
    'GET /commits/:id/check-runs': ({ id, url, headers }) => {
      const runs = api.checkRuns.filter((run) => run.head_sha === id).map(shown);
      return { total_count: runs.length, check_runs: page(runs, url, headers) };
    },
    'GET /issues/:id/comments': ({ url, headers }) => page(api.comments, url, headers),
    'POST /issues/:id/comments': ({ body }) => {
      allow('pull-requests');
      return addComment(BOT, validBody(body));
    },
    'PATCH /issues/comments/:id': ({ id, body }) => {
      allow('pull-requests');
      return Object.assign(api.comments[id - 1], { body: validBody(body) });
    },
  };

  const pending = faults.map((fault) => ({ times: 1, skip: 0, ...fault }));
  const server = createServer(async (request, response) => {
    const url = new URL(request.url, api.url);
    // Served under /api/v3, as GitHub Enterprise Server does, so that a hard-coded address would show.
    const path = url.pathname.replace(/^\/api(\/v3\/repos\/acme\/gitops|(?=\/graphql$))/, '');
    const id = /\/([0-9a-f]+)(?=\/|$)/.exec(path)?.[1];
    const route = `${request.method} ${id ? path.replace(`/${id}`, '/:id') : path}`;
    const body = request.method === 'GET' ? undefined : await json(request);
    api.requests.push({ route, time: Date.now() });

    const headers = { 'content-type': 'application/json' };
    const reply = (status, data) => response.writeHead(status, headers).end(JSON.stringify(data));
    const fault = pending.find((each) => each.on.test(route) && each.skip-- <= 0 && each.times-- > 0);
    try {
      if (request.headers.authorization !== `token ${TOKEN}`) throw new Refusal(401, 'Bad credentials');
      if (!routes[route]) throw new Refusal(404, 'Not Found');
      const data = !fault || fault.applied ? routes[route]({ id, url, body, headers }) : undefined;
      if (!fault) return reply(200, data);
      if (fault.status === 0) return request.socket.destroy();
      Object.assign(headers, fault.headers);
      reply(fault.status, { message: fault.message ?? 'Something went wrong' });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      api.refused.push(`${route} ${error.status}`);
      reply(error.status, { message: error.message });
    }
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close());
  api.url = `http://127.0.0.1:${server.address().port}/api/v3`;
  return api;
}
