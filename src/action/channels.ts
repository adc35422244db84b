import { createHash } from 'node:crypto';
import { relative, sep } from 'node:path';
import { info } from '@actions/core';
import { PRODUCT } from '../format/product.ts';
import type { Report } from '../report/report.ts';
import { verdict } from '../report/verdict.ts';
import { postCheckRun } from './check-run.ts';
import { postComment } from './comment.ts';
import type { ActionInputs } from './inputs.ts';
import type { Subject } from './subject.ts';
import { forAnnotations, linkedMarkdown } from './views.ts';
import type { Workflow } from './workflow.ts';

/** A check run's summary holds 65,535 characters and a comment 65,536, its marker included. */
const BODY_BYTES = 65_000;

export interface Delivery {
  /** Whether a check run carries the annotations. */
  readonly annotated: boolean;
  readonly problems: readonly string[];
}

/** Posts to the opt-in channels. A failure there is a problem to mention, never part of the verdict. */
export async function deliver(
  report: Report,
  workflow: Workflow,
  subject: Subject,
  inputs: ActionInputs,
): Promise<Delivery> {
  if (!inputs.token || !(inputs.checkRun || inputs.comment)) return { annotated: false, problems: [] };
  // @actions/github parses the event file as it loads, and would crash on a bad one before we could name it.
  const { connect, explainFailure } = await import('./api.ts');
  const api = connect(inputs.token, workflow.repository, info);
  const { pullRequest } = workflow;
  const { passed, headline } = verdict(report, inputs.gate);
  const markdown = linkedMarkdown(report, inputs, subject, BODY_BYTES);
  const name = stepName(workflow, inputs);
  const problems: string[] = [];

  async function attempt(channel: string, permission: string, post: Promise<void>): Promise<boolean> {
    try {
      await post;
      return true;
    } catch (error) {
      problems.push(`Could not post the ${channel}. ${explainFailure(error, permission, pullRequest?.fromFork)}`);
      return false;
    }
  }

  let annotated = false;
  if (inputs.checkRun) {
    // A check run on the test merge commit would not show on the pull request.
    const commit = (pullRequest?.state !== 'merged' && pullRequest?.headCommit) || workflow.commit;
    const run = { name, commit, passed, title: headline, summary: markdown, report: forAnnotations(report, subject) };
    annotated = await attempt('check run', 'checks: write', postCheckRun(api, run));
  }
  if (inputs.comment && pullRequest?.number && pullRequest.state === 'open') {
    const key = createHash('sha256').update(name).digest('hex').slice(0, 16);
    const create = !passed || report.findings.length > 0;
    const comment = { pullRequest: pullRequest.number, key, markdown, create };
    await attempt('comment', 'pull-requests: write', postComment(api, comment));
  }
  return { annotated, problems };
}

/** Steps that lint different things, as in a matrix, must not overwrite each other's check run and comment. */
function stepName({ workspace }: Workflow, { lint }: ActionInputs): string {
  const inWorkspace = (path = workspace): string => relative(workspace, path).replaceAll(sep, '/');
  const version = lint.argocdVersion && `Argo CD ${lint.argocdVersion}`;
  const ofCluster = lint.kubeVersion && `Kubernetes ${lint.kubeVersion}`;
  const parts = [inWorkspace(lint.directory), inWorkspace(lint.configFile), version, ofCluster];
  const scope = parts.filter(Boolean).join(', ');
  return `${PRODUCT.name} report${scope && ` (${scope})`}`;
}
