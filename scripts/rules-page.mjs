// The text of docs/rules.md, from the rule table and the examples.
import { EXAMPLES, linesOf } from './rule-examples/index.mjs';

const INTRODUCTION = `<!-- Written by \`npm run generate\` from src/rules/ and scripts/rule-examples/. -->

# Rules

An **error** is something that Argo CD fails on at load or at sync, given what the repository shows. A **warning** or a
**notice** is probably wrong, silently ignored, or decided by something outside the repository. What cannot be decided
is listed as unverified, and is never a finding.

- An error is [only a warning](configuration.md#what-is-only-a-warning) where Argo CD may never meet the fault.
- [Configuration](configuration.md) shows how to change a rule's severity, or to suppress one finding.
- [Errors](errors.md) leads from a message of Argo CD, kustomize, Helm or Crossplane to its rule.

Each example is a diff in the repository \`https://github.com/acme/gitops\`: with the \`-\` lines the rule fires, and with
the \`+\` lines nothing does. Only the lines that matter are shown. The tests run both sides.`;

/** As GitHub makes it from a heading. */
const anchorOf = (id) => id.replace('/', '');

const severityOf = ({ id, severity }) => (EXAMPLES[id].warns ? `${severity} or warning` : severity);

const indentOf = ({ text }) => text.search(/\S/);

/** The marked lines, the keys that they stand under, and the object's kind. */
function excerpt(lines) {
  const shown = new Set(lines.filter(({ mark, text }) => mark || text.startsWith('kind:')));
  for (const [index, line] of lines.entries()) {
    if (!line.mark) continue;
    let depth = indentOf(line);
    for (const above of lines.slice(0, index).reverse()) {
      if (indentOf(above) >= depth) continue;
      shown.add(above);
      depth = indentOf(above);
    }
  }
  return lines.filter((line) => shown.has(line));
}

const signOf = (mark) => (mark === '-' || mark === '+' ? mark : ' ');

function diffOf(section, content) {
  const lines = linesOf(content);
  if (!lines.some(({ mark }) => mark)) return [];
  const sign = lines.every(({ mark }) => mark === lines[0].mark) ? signOf(lines[0].mark) : ' ';
  const title = section.replace(/^\[pr\] (.*)/, '$1').replace(/^\[(.*)\] (.*)/, '$2, in $1');
  const body = excerpt(lines).filter(({ text }) => text);
  return [[`${sign} # ${title}`, ...body.map(({ mark, text }) => `${signOf(mark)} ${text}`)].join('\n')];
}

function sectionOf({ id, severity, summary, details }) {
  const { files, warns, given } = EXAMPLES[id];
  const level = severity[0].toUpperCase() + severity.slice(1);
  const diff = Object.entries(files).flatMap(([section, content]) => diffOf(section, content));
  return [
    `### ${id}`,
    `**${level}**${warns ? `, or a warning ${warns}` : ''}. ${summary}`,
    details,
    ...(given ? [`Example, ${given}:`] : []),
    `\`\`\`diff\n${diff.join('\n\n')}\n\`\`\``,
  ].join('\n\n');
}

export function rulesPage(rules) {
  const bare = rules.find(({ id }) => !EXAMPLES[id]);
  if (bare) throw new Error(`${bare.id} has no example in scripts/rule-examples/`);
  const rows = rules.map((rule) => `| [${rule.id}](#${anchorOf(rule.id)}) | ${severityOf(rule)} | ${rule.summary} |`);
  const table = ['| Rule | Severity | Summary |', '|---|---|---|', ...rows].join('\n');
  return `${[INTRODUCTION, table, '## Each rule', ...rules.map(sectionOf)].join('\n\n')}\n`;
}
