// What a plugin's generate command prints. Nothing is run, so only plain scripts are read.

import { type Span, textOf } from '../../common/file.ts';
import { getTexts, type Text } from '../../yaml/node.ts';
import { type Plugin, scriptOf } from './plugin.ts';

/** Commands that report their progress on standard output. */
const PRINTS_PROGRESS =
  /^(helm (dep\w* (build|up\w*)|repo (add|up\w*))|helm template(?=.* --dependency-update)|npm (ci|install)|pip3? install)\b/;

/** With these, where a command's output goes depends on more than its own statement. */
const REDIRECTS_FROM_AFAR = /\bexec +\d*>|([})]|\bdone|\bfi|\besac) *(\d*>|\|(?!\|))|\(\) *\{|<</;

const SUBSTITUTION = /\$\((?:[^()]|\([^()]*\))*\)|`[^`]*`/g;
const QUOTED = /"[^"]*"|'[^']*'/g;

/** The script that the generate command hands to a shell. */
function shellScriptOf({ spec }: Plugin): Text | undefined {
  const words = ['command', 'args'].flatMap((key) => getTexts(spec, 'generate', key));
  const flag = words.findIndex(({ value }) => /^-\w*c$/.test(value));
  return flag > 0 && /(^|\/)(ba|da|a|z)?sh$/.test(words[0]?.value ?? '') ? words[flag + 1] : undefined;
}

/** Its simple commands and pipelines. A string stands as the word TEXT if it is plain prose, and else as $VALUE. */
function statementsOf(script: string): string[] {
  const bare = script
    .replace(/^[ \t]*#.*/gm, '')
    .replace(SUBSTITUTION, '$VALUE')
    .replace(QUOTED, (quoted) => (/^.[A-Za-z][\w ,.!]*.$/.test(quoted) ? 'TEXT' : '$VALUE'))
    .replaceAll('\\\n', ' ');
  if (REDIRECTS_FROM_AFAR.test(bare)) return [];
  return bare.split(/&&|\|\||[;\n]/).map((statement) =>
    statement
      .replace(/\s+/g, ' ')
      .trim()
      .replace(/^(then|else|do) /, ''),
  );
}

const reachesStdout = (statement: string): boolean => !/(?<!2)>|\|/.test(statement.replaceAll('2>&1', ''));

/** The first command that prints something other than manifests, and where it is written. */
export function noiseOf(plugin: Plugin): { command: string; at: Span } | undefined {
  const script = shellScriptOf(plugin);
  if (!script) return undefined;
  const statements = statementsOf(script.value);
  // A message before an exit is an error's, and nothing is parsed then.
  const mayExit = statements.some((statement) => /\bexit\b/.test(statement));
  for (const statement of statements.filter(reachesStdout)) {
    const isMessage = !mayExit && /^echo [A-Za-z][\w ,.!]*$/.test(statement);
    const command = isMessage ? 'echo' : PRINTS_PROGRESS.exec(statement)?.[0];
    if (!command) continue;
    const offset = textOf(script).indexOf(command);
    const start = script.start + offset;
    return { command, at: offset < 0 ? script : { file: script.file, start, end: start + command.length } };
  }
  return undefined;
}

/** The flags of a plugin that does nothing but build the app's own folder. */
export function kustomizeFlagsOf(plugin: Plugin): string[] | undefined {
  const rest = /^(?:(?:\/bin\/)?(?:ba)?sh -c )?kustomize build((?: [\w./= -]+)?)\s*$/.exec(scriptOf(plugin))?.[1];
  const words = rest?.split(' ').filter((word) => word && !/^\.\/?$/.test(word));
  const isValue = (index: number): boolean =>
    /^--(load.restrictor|helm-command|reorder)$/.test(words?.[index - 1] ?? '');
  return words?.every((word, index) => word.startsWith('--') || isValue(index)) ? words : undefined;
}
