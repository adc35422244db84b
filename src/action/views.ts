// The report as GitHub's pages show it.

import { urlPath } from '../format/escape.ts';
import { formatMarkdown } from '../format/markdown.ts';
import type { Report } from '../report/report.ts';
import type { ActionInputs } from './inputs.ts';
import type { Subject } from './subject.ts';

/** The docs of the very release that runs. An action that is used from a local path has no page. */
function rulesPageOf({
  GITHUB_SERVER_URL: server,
  GITHUB_ACTION_REPOSITORY: repository,
  GITHUB_ACTION_REF: ref,
}: NodeJS.ProcessEnv): string | undefined {
  return server && repository && ref ? `${server}/${repository}/blob/${urlPath(ref)}/docs/rules.md` : undefined;
}

/** Links lead to the commit that was linted, which for a test merge is the only one where every line is right. */
export function linkedMarkdown(
  report: Report,
  { gate, showsDiff }: ActionInputs,
  { page }: Subject,
  maxBytes: number,
): string {
  return formatMarkdown(report, {
    gate,
    maxBytes,
    showsDiff,
    rulesPage: rulesPageOf(process.env),
    link: (file, line, branch) =>
      page && `${page.repository}/blob/${urlPath(branch ?? page.commit)}/${urlPath(file)}#L${line}`,
  });
}

/**
 * Annotations are drawn on the workflow's own commit. Like a file on another branch, a file of another repository
 * has no place there, so it is marked as one and gets its location in the message.
 */
export function forAnnotations(report: Report, { foreignBranch }: Subject): Report {
  if (!foreignBranch) return report;
  const elsewhere = <T extends { readonly branch?: string }>(item: T): T => ({
    ...item,
    branch: item.branch ?? foreignBranch,
  });
  return { ...report, findings: report.findings.map(elsewhere), unverified: report.unverified.map(elsewhere) };
}
