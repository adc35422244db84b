import { lintAndFix } from '../fix/repeat.ts';
import { formatGithub } from '../format/github.ts';
import { formatJson } from '../format/json.ts';
import { formatMarkdown } from '../format/markdown.ts';
import { PRODUCT } from '../format/product.ts';
import { formatSarif } from '../format/sarif.ts';
import { formatText } from '../format/text.ts';
import { lint } from '../lint.ts';
import type { Report } from '../report/report.ts';
import { verdict } from '../report/verdict.ts';
import { RULES } from '../rules/index.ts';
import { type CliRequest, parseArguments } from './arguments.ts';
import { helpText } from './flags.ts';
import { print, say, useColor } from './terminal.ts';

/** Does what the arguments ask, and says whether the run passed. */
export async function run(args: readonly string[]): Promise<boolean> {
  const request = parseArguments(args);
  if (typeof request === 'string') {
    await print(request === 'help' ? helpText() : `${PRODUCT.version}\n`);
    return true;
  }
  const check = (): Promise<Report> => lint({ ...request.options, onProgress: say });
  const report = await (request.fix ? lintAndFix(check, say) : check());
  if (process.env.GITOPS_LINT_TIMING) say(`helm: ${Math.round(report.run.helmMilliseconds)} ms`);
  await print(render(report, request));
  return verdict(report, request.gate).passed;
}

function render(report: Report, { format, gate }: CliRequest): string {
  switch (format) {
    case 'text':
      return formatText(report, { gate, color: useColor(process.stdout.isTTY === true, process.env) });
    case 'json':
      return formatJson(report);
    case 'sarif':
      return formatSarif(report, { rules: RULES });
    case 'github':
      return formatGithub(report, { gate });
    case 'markdown':
      return formatMarkdown(report, { gate });
  }
}
