import { didYouMean, nearest } from '../common/suggest.ts';
import { UsageError } from '../common/usage-error.ts';
import { someOf } from '../common/words.ts';
import { quoteValue } from '../config/settings.ts';
import { lintAndFix } from '../fix/repeat.ts';
import { formatAppJson, formatAppTable } from '../format/apps.ts';
import { formatGithub } from '../format/github.ts';
import { formatJson } from '../format/json.ts';
import { formatManifests, whyIncomplete, writeManifests } from '../format/manifests.ts';
import { formatMarkdown } from '../format/markdown.ts';
import { PRODUCT } from '../format/product.ts';
import { formatSarif } from '../format/sarif.ts';
import { formatText } from '../format/text.ts';
import { lint } from '../lint.ts';
import type { ListedApp } from '../report/app-list.ts';
import type { Report } from '../report/report.ts';
import { verdict } from '../report/verdict.ts';
import { RULES } from '../rules/index.ts';
import { type CliRequest, parseArguments } from './arguments.ts';
import { helpText } from './flags.ts';
import { print, say, showProgress, useColor } from './terminal.ts';

/** Does what the arguments ask, and says whether the run passed. */
export async function run(args: readonly string[]): Promise<boolean> {
  const request = parseArguments(args);
  if (typeof request === 'string') {
    await print(request === 'help' ? helpText() : `${PRODUCT.version}\n`);
    return true;
  }
  const check = (): Promise<Report> => lint({ ...request.options, onProgress: say, onRenderProgress: showProgress });
  const report = await (request.fix ? lintAndFix(check, say) : check());
  if (process.env.GITOPS_LINT_TIMING) say(`helm: ${Math.round(report.run.helmMilliseconds)} ms`);
  const { options, renderDirectory, listsApps, format } = request;
  if (options.onlyApp !== undefined) return printApp(report.run.listApps(), options.onlyApp);
  if (renderDirectory !== undefined) writeManifests(report.run.listApps(), renderDirectory);
  if (listsApps) {
    await print((format === 'json' ? formatAppJson : formatAppTable)(report.run.listApps()));
    return true;
  }
  await print(formatReport(report, request));
  return verdict(report, request.gate).passed;
}

/** Says whether all of the app's objects are known. */
async function printApp(apps: readonly ListedApp[], name: string): Promise<boolean> {
  const app = apps.find(({ id }) => id === name) ?? apps.find((one) => one.name === name);
  if (!app) {
    const guess = didYouMean(
      nearest(
        name,
        apps.map(({ id }) => id),
      ),
    );
    throw new UsageError(`--render: no app is named ${quoteValue(name)}. ${guess}--list-apps lists them all.`);
  }
  const others = apps.filter((one) => one.name === app.name && one !== app).map(({ id }) => id);
  if (others.length > 0)
    say(`This is the "${app.name}" of ${app.madeBy}. The other apps of that name are ${someOf(others, 8)}.`);
  await print(formatManifests(app));
  const missing = whyIncomplete(app);
  for (const sentence of missing) say(sentence);
  return missing.length === 0;
}

function formatReport(report: Report, { format, gate, showsDiff }: CliRequest): string {
  switch (format) {
    case 'text':
      return formatText(report, { gate, showsDiff, color: useColor(process.stdout.isTTY === true, process.env) });
    case 'json':
      return formatJson(report);
    case 'sarif':
      return formatSarif(report, { rules: RULES });
    case 'github':
      return formatGithub(report, { gate });
    case 'markdown':
      return formatMarkdown(report, { gate, showsDiff });
  }
}
