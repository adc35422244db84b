import { jsonText } from '../common/printable.ts';
import type { AppImpact, ObjectImpact } from '../report/impact.ts';
import type { Report, ReportedFinding } from '../report/report.ts';
import type { Position } from '../yaml/position.ts';

// The fields are a public contract, so each is named here: one that the engine adds does not leak out.

const position = ({ file, line, column, endLine, endColumn }: Position): Position => ({
  file,
  line,
  column,
  endLine,
  endColumn,
});

function publicFinding(finding: ReportedFinding): ReportedFinding {
  const { rule, severity, message, help, apps, related, fix, cause, branch } = finding;
  return {
    rule,
    severity,
    message,
    help,
    ...position(finding),
    apps,
    related: related.map((at) => ({ message: at.message, ...position(at) })),
    fix: fix && { ...position(fix), original: fix.original, replacement: fix.replacement },
    cause,
    branch,
  };
}

function publicImpact({
  app,
  change,
  complete,
  deleted,
  cluster,
  namespace,
  objects,
  images,
  charts,
}: AppImpact): object {
  return { app, change, complete, deleted, cluster, namespace, objects: objects.map(publicObject), images, charts };
}

function publicObject({ change, group, kind, namespace, name, deleted, movedTo, movedFrom }: ObjectImpact): object {
  return { change, group, kind, namespace, name, deleted, movedTo, movedFrom };
}

export function formatJson(report: Report): string {
  return jsonText({
    version: report.version,
    findings: report.findings.map(publicFinding),
    existing: report.existing.map(publicFinding),
    unverified: report.unverified.map(({ reason, message, file, line, branch, age }) => ({
      reason,
      message,
      file,
      line,
      branch,
      new: age && age === 'new',
    })),
    sources: report.sources.map(({ app, file, line, repoURL, revision, path, status, rendered, reason }) => ({
      app,
      file,
      line,
      repoURL,
      revision,
      path,
      status,
      rendered,
      reason,
    })),
    impact: report.impact?.map(publicImpact),
    summary: report.summary,
  });
}
