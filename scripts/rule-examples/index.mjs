// One example for each rule, for docs/rules.md and for the tests that run it.
//
// `files` maps the sections of a case file (see test/support/cases.ts) to their text. A line that ends in `#-` is only
// in the failing repository, one in `#+` only in the passing one, and one in `#=` is in both and is shown. A file with
// no line left does not exist. `args` and `needs` are a case's header lines, `given` introduces the example, and
// `warns` says when an error is only a warning.
import { CHANGES } from './changes.mjs';
import { REGISTRIES } from './charts.mjs';
import { GENERATED } from './generated.mjs';
import { INSTALL } from './install.mjs';
import { JSONNET } from './jsonnet.mjs';
import { KUSTOMIZE } from './kustomize.mjs';
import { SOURCES } from './sources.mjs';
import { SYNC } from './sync.mjs';

export const EXAMPLES = {
  ...SOURCES,
  ...REGISTRIES,
  ...CHANGES,
  ...JSONNET,
  ...KUSTOMIZE,
  ...INSTALL,
  ...GENERATED,
  ...SYNC,
};

export const linesOf = (content) =>
  content
    .replace(/^\n/, '')
    .split('\n')
    .map((line) => /^(?<text>.*?)(?: ?#(?<mark>[-+=]))?$/.exec(line).groups);

/** One side of an example, as the text of a case file. */
export function caseOf({ files, args, needs }, side) {
  const dropped = side === 'failing' ? '+' : '-';
  const header = Object.entries({ args, needs }).flatMap(([key, value]) => (value ? [`${key}: ${value}`] : []));
  const sections = Object.entries(files).flatMap(([section, content]) => {
    const lines = linesOf(content).filter(({ mark }) => mark !== dropped);
    return lines.length > 0 ? [`-- ${section} --`, ...lines.map(({ text }) => text)] : [];
  });
  return [...header, ...sections].join('\n');
}
