// Brings the `std` of the jsonnet on PATH closer to that of go-jsonnet, which Argo CD uses.

import type { TreeFile } from '../common/file.ts';
import { toData } from '../yaml/edit.ts';
import { readYaml } from '../yaml/read.ts';

/** Functions that distributions' older builds lack. Each is used only where the program has none of its own. */
const FALLBACKS: Readonly<Record<string, string>> = {
  all: 'function(arr) std.foldl(function(result, index) result && arr[index], indexes(arr), true)',
  any: 'function(arr) std.foldl(function(result, index) result || arr[index], indexes(arr), false)',
  contains: 'function(arr, elem) std.count(arr, elem) > 0',
  isEmpty: 'function(str) std.length(str) == 0',
  objectKeysValues: 'function(o) [{ key: name, value: o[name] } for name in std.objectFields(o)]',
  splitLimitR: `function(str, c, maxsplits)
    local backwards(text) = std.join('', std.reverse(std.stringChars(text)));
    if maxsplits == -1 then std.splitLimit(str, c, -1)
    else std.reverse(std.map(backwards, std.splitLimit(backwards(str), backwards(c), maxsplits)))`,
  sum: 'function(arr) std.foldl(function(total, item) total + item, arr, 0)',
  trim: String.raw`function(str) std.stripChars(str, ' \t\n\f\r\u0085\u00a0')`,
};

export const isAdjustedInStd = (name: string): boolean =>
  name === 'parseYaml' || name === 'thisFile' || Object.hasOwn(FALLBACKS, name);

/** Printed on stderr when the program parses YAML by itself. */
export const OWN_YAML_MARK = 'gitops-lint:own-yaml';

/**
 * The adjusted `std`, as Jsonnet. The C++ program types YAML's scalars in other ways than Go does, so `parseYaml`
 * first looks in `parsed`, which pairs the name of a file of YAML with that of a file of its value.
 */
export function adjustedStd(parsed: readonly (readonly [yaml: string, value: string])[]): string {
  const fallbacks = Object.entries(FALLBACKS).map(([name, code]) => `${name}:: ${code},`);
  const table = parsed.map(([yaml, value]) => `[importstr '${yaml}']: import '${value}',`);
  return `local indexes(arr) = std.range(0, std.length(arr) - 1);
local parsed = { ${table.join('\n')} };
{ ${fallbacks.join('\n')} } + std + {
  parseYaml(str)::
    if std.isString(str) && str in parsed then parsed[str] else std.parseYaml(std.trace('${OWN_YAML_MARK}', str)),
}`;
}

/** What go-jsonnet's `parseYaml` makes of a file, as JSON. Undefined where that is not sure, or differs by version. */
export function yamlAsJson(file: TreeFile): string | undefined {
  const { file: fileText, documents } = readYaml(file);
  if (!documents.every(({ problem, shape }) => !problem && (shape === 'map' || shape === 'list'))) return undefined;
  const values = documents.map((document) => toData(document.node()));
  if (/^---[ \t\r]*$/m.test(fileText.text)) return JSON.stringify(values);
  // Up to 0.20, three dashes anywhere make the result an array.
  return fileText.text.includes('---') ? undefined : JSON.stringify(values[0]);
}
