import { appendFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { endGroup, info, setOutput, startGroup } from '@actions/core';
import { UsageError } from '../common/usage-error.ts';
import { markdownText, workflowCommand } from '../format/escape.ts';
import { formatGithub } from '../format/github.ts';
import { formatJson } from '../format/json.ts';
import { PRODUCT } from '../format/product.ts';
import { formatSarif } from '../format/sarif.ts';
import { formatText } from '../format/text.ts';
import type { Report } from '../report/report.ts';
import { RULES } from '../rules/index.ts';
import { deliver } from './channels.ts';
import type { ActionInputs } from './inputs.ts';
import type { Subject } from './subject.ts';
import { forAnnotations, linkedMarkdown } from './views.ts';
import type { Workflow } from './workflow.ts';

/** The runner drops a summary of more than 1 MiB whole, and masking a secret can lengthen one. */
const SUMMARY_BYTES = 1_000_000;

export async function publish(
  report: Report,
  workflow: Workflow,
  subject: Subject,
  inputs: ActionInputs,
): Promise<void> {
  const { gate } = inputs;
  info(formatText(report, { gate, color: !process.env.NO_COLOR }));
  setOutputs(report, workflow.temp);

  const { annotated, problems } = await deliver(report, workflow, subject, inputs);
  // These come first, as the runner keeps only a step's first ten warnings.
  for (const problem of problems) info(workflowCommand('warning', { title: PRODUCT.name }, problem));
  if (!annotated) {
    startGroup('Annotations');
    info(formatGithub(forAnnotations(report, subject), { gate }).trimEnd());
    endGroup();
  }

  const noted = { ...report, summary: { ...report.summary, notes: [...report.summary.notes, ...problems] } };
  writeSummary(linkedMarkdown(noted, gate, subject, SUMMARY_BYTES));
  if (inputs.sarifFile) writeSarif(report, inputs.sarifFile, workflow.workspace);
}

/** Says why the run could not finish, wherever its report would have been looked for. */
export function publishFailure(error: unknown): void {
  const message = error instanceof UsageError ? error.message : `Internal error: ${(error as Error).stack ?? error}`;
  info(workflowCommand('error', { title: PRODUCT.name }, message));
  writeSummary(`## ❌ ${PRODUCT.name} could not run\n\n${markdownText(message)}\n`);
}

function setOutputs(report: Report, temp: string): void {
  const reportFile = join(mkdtempSync(join(temp, `${PRODUCT.name}-`)), 'report.json');
  writeFileSync(reportFile, formatJson(report));
  setOutput('errors', report.summary.errors);
  setOutput('warnings', report.summary.warnings);
  setOutput('unverified', report.summary.unverified);
  setOutput('report-file', reportFile);
}

function writeSummary(markdown: string): void {
  // Some runners have no job summaries.
  if (process.env.GITHUB_STEP_SUMMARY) appendFileSync(process.env.GITHUB_STEP_SUMMARY, markdown);
}

function writeSarif(report: Report, file: string, workspace: string): void {
  const sarif = formatSarif(report, { rules: RULES });
  try {
    mkdirSync(dirname(file), { recursive: true });
    // A pull request can commit a link under this name, which must not lead the write elsewhere.
    if (file.startsWith(workspace + sep)) rmSync(file, { force: true });
    writeFileSync(file, sarif);
  } catch (error) {
    throw new UsageError(`Input "sarif-file": the file could not be written: ${(error as Error).message}`);
  }
}
