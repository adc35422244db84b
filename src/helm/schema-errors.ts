// Reads Helm's report of values that break a schema. Its wording changed with its validator, in 3.18.5.

export interface SchemaError {
  /** The name of the chart or subchart whose schema it is. */
  readonly chart: string;
  /** The value's keys, from that chart's own values. */
  readonly keys: readonly string[];
  /** For a required key that is absent, `keys` lead to its parent. */
  readonly isAboutMissingKey: boolean;
  readonly message: string;
}

export const isSchemaFailure = (text: string): boolean => text.startsWith("values don't meet the specifications");

/** It only introduces the errors below it, each of which holds by itself. */
const ONLY_GROUPS = /^(validation failed|'?allOf'? failed)$/;

/** Empty where the schema itself is at fault. */
export function readSchemaErrors(text: string): SchemaError[] {
  const errors: SchemaError[] = [];
  let chart = '';
  /** The lines below an error are the alternatives that it tried. */
  let skipsBelow = Infinity;
  for (const line of text.split('\n').slice(1)) {
    const indent = line.search(/\S/);
    if (indent > skipsBelow) continue;
    skipsBelow = Infinity;
    chart = /^([\w.-]+):$/.exec(line)?.[1] ?? chart;
    const [, pointer, dotted, message] = /^\s*- (?:at '(.*?)'|(\S+)): (.*)/.exec(line) ?? [];
    if (message === undefined || ONLY_GROUPS.test(message)) continue;
    skipsBelow = indent;
    const keys = pointer === undefined ? keysOfDotted(dotted ?? '') : keysOfPointer(pointer);
    const isAboutMissingKey = /^missing propert|is required$/.test(message);
    const surplus = surplusKeysIn(message);
    for (const key of surplus)
      errors.push({ chart, keys: [...keys, key], isAboutMissingKey, message: 'it has no such key' });
    if (surplus.length === 0) errors.push({ chart, keys, isAboutMissingKey, message });
  }
  return errors;
}

const keysOfDotted = (path: string): string[] => (path === '(root)' ? [] : path.split('.'));

const keysOfPointer = (pointer: string): string[] =>
  pointer
    .split('/')
    .slice(1)
    .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));

function surplusKeysIn(message: string): string[] {
  if (/^additional properties .* not allowed$/.test(message))
    return [...message.matchAll(/'(.*?)'/g)].map(([, key = '']) => key);
  return /^Additional property (.*) is not allowed$/.exec(message)?.slice(1) ?? [];
}
