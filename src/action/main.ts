import { info, setSecret } from '@actions/core';
import { tuneEngine } from '../common/engine.ts';
import { logLine } from '../common/printable.ts';
import { lint } from '../lint.ts';
import { verdict } from '../report/verdict.ts';
import { inspectCheckout } from './checkout.ts';
import { readInputs, secrets } from './inputs.ts';
import { publish, publishFailure } from './publish.ts';
import { subjectOf } from './subject.ts';
import { readWorkflow } from './workflow.ts';

tuneEngine();

const COULD_NOT_RUN = 2;

// Node's own exit code for a crash is 1, which here means findings.
process.on('uncaughtException', (error) => {
  publishFailure(error);
  process.exit(COULD_NOT_RUN);
});

async function run(): Promise<number> {
  for (const secret of secrets()) setSecret(secret);
  const workflow = readWorkflow(process.env);
  const inputs = readInputs(workflow.workspace);
  const checkout = await inspectCheckout(inputs.lint);
  const subject = subjectOf(workflow, checkout, inputs);
  const report = await lint({ ...subject.options, onProgress: (message) => info(logLine(message)) });
  await publish(report, workflow, subject, inputs);
  return verdict(report, inputs.gate).passed ? 0 : 1;
}

// Not core.setFailed, whose annotation would take the place of a finding.
process.exitCode = await run().catch((error: unknown) => {
  publishFailure(error);
  return COULD_NOT_RUN;
});
