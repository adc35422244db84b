import type { RE2JS } from 're2js';
import { compileRe2 } from '../../regexp.ts';
import { quote } from '../../strings.ts';
import type { TemplateBudget } from '../budget.ts';
import { checkSize, Failure, notEvaluated } from '../stop.ts';
import type { Value } from '../value.ts';
import { define, type Functions, NIL_LIST } from './define.ts';

interface Match {
  readonly start: number;
  readonly end: number;
  /** By number and by name. */
  readonly groups: ReadonlyMap<string, string>;
}

export const REGEX: Functions = {
  regexMatch: define(
    ['string', 'string'],
    (source, text, budget) => compile(source, text, budget)?.test(text) ?? false,
  ),
  mustRegexMatch: define(['string', 'string'], (source, text, budget) => mustCompile(source, text, budget).test(text)),
  regexFind: define(['string', 'string'], (source, text, budget) => {
    const [match] = matches(source, text, budget);
    return match ? text.slice(match.start, match.end) : '';
  }),
  regexFindAll: define(['string', 'string', 'int'], (source, text, count, budget) => {
    const found = [...matches(source, text, budget)].slice(0, count < 0 ? undefined : count);
    return found.length > 0 ? found.map(({ start, end }) => text.slice(start, end)) : NIL_LIST;
  }),
  regexReplaceAll: define(['string', 'string', 'string'], (source, text, replacement, budget) =>
    replaceAll(text, matches(source, text, budget), (match) => {
      budget.spend(replacement.length);
      return expand(replacement, match);
    }),
  ),
  regexReplaceAllLiteral: define(['string', 'string', 'string'], (source, text, replacement, budget) =>
    replaceAll(text, matches(source, text, budget), () => replacement),
  ),
  regexSplit: define(['string', 'string', 'int'], split),
  regexQuoteMeta: define(['string'], (text) => text.replace(/[\\.+*?()|[\]{}^$]/g, '\\$&')),
};

/** Pays for one search of the text too. */
function compile(source: string, text: string, budget: TemplateBudget): RE2JS | undefined {
  budget.spend(source.length * 20);
  const regexp = compileRe2(source);
  // The engines differ in their newest syntax and in what is too large.
  if (!regexp && /\\[pP]|\{\d{3}/.test(source)) throw notEvaluated(`the regular expression ${quote(source)}`);
  if (regexp) budget.spend(regexp.programSize() * (1 + text.length / 4));
  return regexp;
}

function mustCompile(source: string, text: string, budget: TemplateBudget): RE2JS {
  const regexp = compile(source, text, budget);
  if (!regexp) throw new Failure(`error parsing regexp: ${quote(source)}`);
  return regexp;
}

/** As in Go, an empty match straight after another match does not count. */
function* matches(source: string, text: string, budget: TemplateBudget): Generator<Match> {
  const regexp = mustCompile(source, text, budget);
  const matcher = regexp.matcher(text);
  const names = Object.entries(regexp.namedGroups());
  let previousEnd = -1;
  for (let from = 0; from <= text.length && matcher.find(from); ) {
    const [start, end] = [matcher.start(), matcher.end()];
    // Each search may read to the end of the text.
    budget.spend(regexp.programSize() * (1 + (text.length - from) / 32));
    const groups = new Map(names.map(([name, number]) => [name, matcher.group(number) ?? '']));
    for (let number = 0; number <= regexp.groupCount(); number++) groups.set(`${number}`, matcher.group(number) ?? '');
    if (end > start || start !== previousEnd) yield { start, end, groups };
    previousEnd = end;
    from = end > start ? end : end + ((text.codePointAt(end) ?? 0) > 0xffff ? 2 : 1);
  }
}

function replaceAll(text: string, found: Iterable<Match>, replace: (match: Match) => string): string {
  let result = '';
  let from = 0;
  for (const match of found) {
    result += text.slice(from, match.start) + replace(match);
    checkSize(result.length);
    from = match.end;
  }
  return result + text.slice(from);
}

/** A name is as long as it can be: `$1x` is the group "1x", which is empty. */
function expand(replacement: string, { groups }: Match): string {
  let length = 0;
  return replacement.replace(
    /\$(?:\$|([\p{L}\p{Nd}_]+)|\{([\p{L}\p{Nd}_]+)\})/gu,
    (_, bare?: string, braced?: string) => {
      const name = bare ?? braced;
      const text = name === undefined ? '$' : (groups.get(name) ?? '');
      length += text.length;
      checkSize(length);
      return text;
    },
  );
}

function split(source: string, text: string, count: number, budget: TemplateBudget): Value[] {
  const found = [...matches(source, text, budget)].slice(0, count < 0 ? undefined : count);
  if (count === 0) return NIL_LIST;
  if (source !== '' && text === '') return [''];
  const parts: string[] = [];
  let from = 0;
  let lastStart = 0;
  for (const { start, end } of found) {
    if (parts.length === count - 1) break;
    if (end > 0) parts.push(text.slice(from, start));
    from = end;
    lastStart = start;
  }
  return lastStart === text.length ? parts : [...parts, text.slice(from)];
}
