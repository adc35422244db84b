// A password with a slash or the like in it makes git and kustomize cut its URL in the wrong place. A message that
// says what they would do then holds pieces of it, in no form that masking could recognise.

import { secretsIn } from '../common/mask.ts';
import { cached } from '../common/memo.ts';
import type { Model } from '../load/model.ts';
import { isText } from '../yaml/node.ts';
import type { Report, ReportedFinding } from './report.ts';

const ENDS_USER_INFO = /[/\\@#?\s]/;
const PIECE = /[\w+=%-]{2,}/g;

/** The pieces of each such password, by the file that holds it. */
function piecesByFile({ sources, kustomizations }: Model): Map<string, Set<string>> {
  const entries = kustomizations.flatMap(({ kustomization }) => kustomization.entries.map(({ node }) => node));
  const urls = [...sources.map(({ repoURL }) => repoURL), ...entries].filter(isText);
  const pieces = new Map<string, Set<string>>();
  for (const { value, file } of urls) {
    for (const secret of secretsIn(value).filter((text) => ENDS_USER_INFO.test(text))) {
      const ofFile = cached(pieces, file.path, () => new Set<string>());
      for (const piece of secret.match(PIECE) ?? []) ofFile.add(piece);
    }
  }
  return pieces;
}

export function maskPasswordPieces(report: Report, model: Model): Report {
  const pieces = piecesByFile(model);
  if (pieces.size === 0) return report;
  const mask = (text: string, file: string): string =>
    text.replace(PIECE, (piece) => (pieces.get(file)?.has(piece) ? '***' : piece));
  const maskFinding = (finding: ReportedFinding): ReportedFinding => ({
    ...finding,
    message: mask(finding.message, finding.file),
    help: mask(finding.help, finding.file),
  });
  return {
    ...report,
    findings: report.findings.map(maskFinding),
    existing: report.existing.map(maskFinding),
    unverified: report.unverified.map((item) => ({ ...item, message: mask(item.message, item.file) })),
  };
}
