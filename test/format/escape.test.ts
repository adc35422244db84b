import { describe, expect, it } from 'vitest';
import { markdownCode, markdownText } from '../../src/format/escape.ts';
import { formatGithub } from '../../src/format/github.ts';
import { formatJson } from '../../src/format/json.ts';
import { formatMarkdown } from '../../src/format/markdown.ts';
import { formatSarif } from '../../src/format/sarif.ts';
import { formatText } from '../../src/format/text.ts';
import { gate, reportFullOf } from './reports.ts';

const FORMATS = {
  text: (report) => formatText(report, { gate, color: false }),
  json: formatJson,
  sarif: (report) => formatSarif(report, { rules: [] }),
  github: (report) => formatGithub(report, { gate }),
  markdown: (report) => formatMarkdown(report, { gate, link: (file) => `https://example.com/${file}` }),
};

const LOG_TEXTS = [
  '::debug::x',
  '\u00a0 ::debug::x',
  'a\n::debug::x\r::debug::x\r\n::debug::x\u2028::debug::x\u0085::debug::x',
  'a ##[debug]x ###[debug] ##vso[task.debug]',
  '\x1b[31m \x9b31m \x07 \0 \x7f',
  'a\u202eb\u2066c\u200f \u{e0041} \ud800',
];

describe.each(Object.entries(FORMATS))('%s', (_, format) => {
  it.each(LOG_TEXTS)('keeps %j as text in a log', (text) => {
    const output = format(reportFullOf(text));
    expect(output).not.toMatch(/^\s*::debug/m);
    expect(output).not.toMatch(/##(vso)?\[/);
    expect(output.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Cf}\p{Cs}\p{Zl}]/u);
  });
});

it.each(LOG_TEXTS)('json still carries %j exactly', (text) => {
  expect(JSON.parse(formatJson(reportFullOf(text))).findings[0].file).toBe(text);
});

it.each([
  ['<b>&amp;', '&lt;b&gt;&amp;amp;'],
  ['[a](b) *c* _d_ ~e~ `f` $g$ |', '\\[a\\](b) \\*c\\* \\_d\\_ \\~e\\~ &grave;f&grave; \\$g\\$ \\|'],
  ['@name #1 GH-2 :tada:', '@&#8203;name \\#&#8203;1 GH-&#8203;2 :&#8203;tada:'],
  ['https://a.example www.a.example', 'https\\://a.example www\\.a.example'],
  ['1. item', '1\\. item'],
  ['    - item', ' \\- item'],
])('markdownText(%j)', (text, expected) => {
  expect(markdownText(text)).toBe(expected);
});

it.each([
  ['a', '`a`'],
  ['a``b', '```a``b```'],
  ['`a', '`` `a ``'],
  ['a\nb', '`a\\nb`'],
  ['', '` `'],
])('markdownCode(%j)', (text, expected) => {
  expect(markdownCode(text)).toBe(expected);
});

it.each([
  '<img src=x> </details> @name [a](b)',
  '"`<img>" "``@name" `<img>`',
  '--flag"``<img>"```<img>`',
  '"a""`<img>"',
  '\\"<img>\\"',
  'x\n\n<img>\n# heading',
])('markdown has %j only in code spans or escaped', (text) => {
  const output = formatMarkdown(reportFullOf(text), { gate });
  const outside = output.replace(/\\.|(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)/g, '');
  expect(outside).not.toMatch(/<img|@name|\[a\]|`|^# heading/m);
  expect(outside.match(/<\/details>/g)).toHaveLength(3);
});
