import { randomUUID } from 'node:crypto';
import { describeFinding } from '../format/parts.ts';
import type { Report, ReportedFinding } from '../report/report.ts';
import type { Api } from './api.ts';

const BATCH = 50;
/** Each batch is a content-creating request, of which a token gets 80 a minute. */
const MAX_ANNOTATIONS = 50 * BATCH;

const LEVELS = { error: 'failure', warning: 'warning', notice: 'notice' } as const;

export interface CheckRun {
  readonly name: string;
  readonly commit: string;
  readonly passed: boolean;
  readonly title: string;
  readonly summary: string;
  readonly report: Report;
}

export async function postCheckRun({ octokit, repo, retry }: Api, run: CheckRun): Promise<void> {
  const { checks } = octokit.rest;
  // A file on another branch has no line in this commit. The summary shows those findings.
  const findings = run.report.findings.filter(({ branch }) => !branch).slice(0, MAX_ANNOTATIONS);
  const outputFrom = (start: number) => ({
    title: run.title,
    summary: run.summary,
    annotations: findings.slice(start, start + BATCH).map((finding) => annotationOf(finding, run.report)),
  });

  const externalId = randomUUID();
  const id = await retry(async (again) => {
    if (again) {
      const query = { ...repo, ref: run.commit, check_name: run.name, filter: 'all', per_page: 100 } as const;
      const made = (await octokit.paginate(checks.listForRef, query)).find((each) => each.external_id === externalId);
      if (made) return made.id;
    }
    // Completed from the start, so that a later failure cannot leave a check pending for ever.
    const { data } = await checks.create({
      ...repo,
      name: run.name,
      head_sha: run.commit,
      external_id: externalId,
      status: 'completed',
      conclusion: run.passed ? 'success' : 'failure',
      output: outputFrom(0),
    });
    return data.id;
  });

  for (let stored = BATCH; stored < findings.length; stored += BATCH) {
    await retry(async (again) => {
      // An update appends, so one that went through unacknowledged must not be sent twice.
      if (again && (await checks.get({ ...repo, check_run_id: id })).data.output.annotations_count > stored) return;
      await checks.update({ ...repo, check_run_id: id, output: outputFrom(stored) });
    });
  }
}

function annotationOf(finding: ReportedFinding, { run }: Report) {
  const inHead = (line: number): number => run.headLine?.(finding.file, line) ?? line;
  const line = inHead(finding.line);
  return {
    path: finding.file,
    start_line: line,
    end_line: Math.max(inHead(finding.endLine), line),
    // The API refuses columns on a range of lines.
    ...(finding.line === finding.endLine && { start_column: finding.column, end_column: finding.endColumn }),
    annotation_level: LEVELS[finding.severity],
    title: finding.rule,
    message: describeFinding(finding),
  };
}
