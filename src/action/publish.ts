import { appendFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { endGroup, info, setOutput, startGroup } from '@actions/core';
import { unique } from '../common/collections.ts';
import { maskCredentials } from '../common/mask.ts';
import { UsageError } from '../common/usage-error.ts';
import { markdownText, workflowCommand } from '../format/escape.ts';
import { formatGithub } from '../format/github.ts';
import { formatJson } from '../format/json.ts';
import { writeManifests } from '../format/manifests.ts';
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
  const fileProblems = setOutputs(report, workflow.temp);

  const { annotated, problems: apiProblems } = await deliver(report, workflow, subject, inputs);
  const problems = [...fileProblems, ...apiProblems];
  const noted = { ...report, summary: { ...report.summary, notes: [...report.summary.notes, ...problems] } };
  const summaryProblems = writeSummary(linkedMarkdown(noted, inputs, subject, SUMMARY_BYTES));

  // These come first, as the runner keeps only a step's first ten warnings.
  for (const problem of [...problems, ...summaryProblems])
    info(workflowCommand('warning', { title: PRODUCT.name }, problem));
  if (!annotated) {
    startGroup('Annotations');
    info(formatGithub(forAnnotations(report, subject), { gate }).trimEnd());
    endGroup();
  }
  if (inputs.sarifFile) writeSarif(report, inputs.sarifFile, workflow.workspace);
  if (inputs.renderDirectory) writeManifests(report.run.listApps(), inputs.renderDirectory);
}

/** Says why the run could not finish, wherever its report would have been looked for. */
export function publishFailure(error: unknown): void {
  const cause = error instanceof UsageError ? error.message : `Internal error: ${(error as Error).stack ?? error}`;
  const message = maskCredentials(cause);
  info(workflowCommand('error', { title: PRODUCT.name }, message));
  writeSummary(`## ❌ ${PRODUCT.name} could not run\n\n${markdownText(message)}\n`);
}

/** For a file that the verdict does not depend on. Returns the problem to mention, if there is one. */
function tryToWrite(what: string, write: () => void): string[] {
  try {
    write();
    return [];
  } catch (error) {
    return [`Could not write ${what}: ${(error as Error).message}`];
  }
}

function setOutputs(report: Report, temp: string): string[] {
  try {
    setOutput('errors', report.summary.errors);
    setOutput('warnings', report.summary.warnings);
    setOutput('unverified', report.summary.unverified);
    setOutput('changed-apps', JSON.stringify(unique(report.impact?.map(({ app }) => app) ?? [])));
  } catch (error) {
    // A later step that decides by these would take an empty value for no errors.
    throw new UsageError(`The step's outputs could not be written: ${(error as Error).message}`);
  }
  const json = formatJson(report);
  return tryToWrite('the JSON report, so the output "report-file" is not set', () =>
    setOutput('report-file', writeReportFile(json, temp)),
  );
}

function writeReportFile(json: string, temp: string): string {
  const folder = mkdtempSync(join(temp, `${PRODUCT.name}-`));
  const file = join(folder, 'report.json');
  try {
    writeFileSync(file, json);
    return file;
  } catch (error) {
    rmSync(folder, { recursive: true, force: true });
    throw error;
  }
}

function writeSummary(markdown: string): string[] {
  const file = process.env.GITHUB_STEP_SUMMARY;
  // Some runners have no job summaries.
  return file ? tryToWrite('the job summary', () => appendFileSync(file, markdown)) : [];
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
