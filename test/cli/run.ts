import { brief } from '../report/samples.ts';
import { execute } from '../support/execute.ts';

/** Runs a bundled CLI offline, and reads its JSON report if it gives one. */
export async function runJson(cli, args, options) {
  const result = await execute(process.execPath, [cli, '--offline', '--format=json', ...args], options);
  const report = result.stdout ? JSON.parse(result.stdout) : undefined;
  const unverified = report?.unverified.map(({ reason, file }) => `${reason} ${file}`);
  return { ...result, report, found: report && brief(report.findings), unverified };
}
