// Runs the built CLI on clones of public repositories. docs/measurements.md describes the modes.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { MODES } from './modes.mjs';
import { table } from './tables.mjs';
import { WorkTree } from './work-tree.mjs';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    clones: { type: 'string' },
    count: { type: 'string', default: '30' },
    cli: { type: 'string', default: fileURLToPath(new URL('../../dist/cli.js', import.meta.url)) },
  },
});
const [mode, ...named] = positionals;
const repositories = table('repos').filter(({ repo }) => named.length === 0 || named.includes(repo));
if (!Object.hasOwn(MODES, mode) || !values.clones || repositories.length === 0) {
  const modes = Object.keys(MODES).join('|');
  console.error(`usage: npm run bench:corpus -- ${modes} --clones DIR [--count N] [--cli FILE] [OWNER/NAME...]`);
  process.exit(2);
}

const totals = new Map();

function record(repo, { outcome, count = 1, subject = '', lines }) {
  totals.set(outcome, (totals.get(outcome) ?? 0) + count);
  if (lines) console.log([`${outcome}: ${repo} ${subject}`, ...lines].join('\n  '));
}

for (const repository of repositories) {
  const clone = resolve(values.clones, repository.repo.replace('/', '+'), 'repo');
  if (!existsSync(clone)) {
    const command = `git clone --bare https://github.com/${repository.repo} ${clone}`;
    record(repository.repo, { outcome: 'no clone', lines: [command] });
    continue;
  }
  const tree = new WorkTree(repository, clone, resolve(values.cli));
  try {
    for (const outcome of MODES[mode](tree, repository, Number(values.count))) record(repository.repo, outcome);
  } catch (error) {
    record(repository.repo, { outcome: 'crashed', lines: [error.message] });
  } finally {
    tree.remove();
  }
}

console.table(Object.fromEntries([...totals].sort()));
const FAILURES = ['crashed', 'no clone', 'error: not-an-error', 'blocked: not-an-error'];
process.exitCode = FAILURES.some((outcome) => totals.has(outcome)) ? 1 : 0;
