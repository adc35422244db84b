// Each mode yields outcomes for one repository: a word that is counted, and the lines that a reader should check.
import { rowsFor } from './tables.mjs';

const lineOf = ({ severity, rule, file, line, message }) => `${severity} ${rule} ${file}:${line} ${message}`;
const having = (severity, findings) => findings.filter((finding) => finding.severity === severity);
const isOnRow = (row) => (item) => item.file === row.file && String(item.line) === row.line;

/** What a broken commit has and its repair has not. */
function clearedByRepair(tree, row) {
  const [broken, repaired] = [row.broken_commit, row.fixed_commit].map((commit) => tree.lintAt(commit).findings);
  const stays = (finding) =>
    repaired.some((other) => ['rule', 'file', 'message'].every((key) => other[key] === finding[key]));
  return broken.filter((finding) => !stays(finding));
}

function outcomeOfRow(row, findings) {
  const outcome = ['error', 'warning'].find((severity) => having(severity, findings).length > 0) ?? 'missed';
  return { outcome, subject: `${row.broken_commit.slice(0, 8)} ${row.file}:${row.line}`, lines: findings.map(lineOf) };
}

function* mistakes(tree, repository) {
  for (const row of rowsFor('mistakes', repository).filter(({ needs }) => needs === 'git')) {
    // A repair may clear other faults too, so the table names the rule that is about this one.
    const findings = clearedByRepair(tree, row).filter(({ rule }) => rule === row.rule);
    yield outcomeOfRow(row, findings);
  }
}

function* breakages(tree, repository) {
  for (const row of rowsFor('breakages', repository))
    yield outcomeOfRow(row, clearedByRepair(tree, row).filter(isOnRow(row)));
}

function* heads(tree, repository) {
  const { findings, unverified, summary } = tree.lintAt(repository.commit);
  const labels = rowsFor('verdicts', repository);
  for (const outcome of ['sources', 'checked', 'rendered']) yield { outcome, count: summary[outcome] };
  for (const finding of having('warning', findings)) yield { outcome: 'warning', lines: [lineOf(finding)] };
  for (const finding of having('error', findings)) {
    const label = labels.find((row) => isOnRow(row)(finding))?.verdict ?? 'unlabelled';
    yield { outcome: `error: ${label}`, lines: [lineOf(finding)] };
  }
  for (const row of labels.filter(({ verdict }) => verdict === 'fault'))
    if (![...findings, ...unverified].some(isOnRow(row)))
      yield { outcome: 'fault not reported', lines: [`${row.file}:${row.line} ${row.why}`] };
}

/** Evenly spaced among the last 600 commits on the first-parent line that do this to a YAML file, less those of bots. */
function sampleOfCommits(tree, tip, diffFilter, size) {
  const format = ['--no-patch', '--format=%H%x09%P%x09%an', '--max-count=600'];
  const selection = ['--first-parent', '--no-renames', `--diff-filter=${diffFilter}`];
  const commits = tree
    .git('log', ...format, ...selection, tip, '--', '*.yaml', '*.yml')
    .split('\n')
    .map((line) => line.split('\t'))
    .flatMap(([commit, parents, author]) => (parents && !/bot\b|renovate|actions/i.test(author) ? [commit] : []));
  const stride = Math.ceil(commits.length / size);
  return commits.filter((_, index) => index % stride === 0);
}

function* replay(tree, repository, count) {
  const labels = rowsFor('blocked', repository);
  const commits = ['AD', 'M'].flatMap((diffFilter) => sampleOfCommits(tree, repository.commit, diffFilter, count / 2));
  for (const commit of new Set(commits)) {
    const findings = tree.lintAsChange(commit)?.findings;
    if (!findings) continue;
    const [errors, warnings] = [having('error', findings), having('warning', findings)];
    const label = labels.find((row) => row.commit === commit)?.verdict ?? 'unlabelled';
    yield { outcome: 'commits' };
    if (errors.length > 0) yield { outcome: `blocked: ${label}`, subject: commit, lines: errors.map(lineOf) };
    if (warnings.length > 0) yield { outcome: 'with a new warning', subject: commit, lines: warnings.map(lineOf) };
  }
}

export const MODES = { mistakes, breakages, heads, replay };
