/** What the generated templates read. */
export const DATA = {
  name: 'guest-book',
  title: ' Hello World ',
  path: 'apps/web/prod.yaml',
  accent: 'café ☕',
  empty: '',
  digits: '42',
  replicas: 3,
  ratio: 0.25,
  large: 12345678,
  zero: 0,
  yes: true,
  no: false,
  nothing: null,
  none: [],
  envs: ['dev', 'prod', 'dev', ''],
  mixed: [1, 'two', null, true, { a: 1 }, ['x']],
  blank: {},
  labels: { team: 'core', 'app.io/tier': 'web', n10: '1.5', n9: 'on', B: '' },
  app: { name: 'api', port: 8080, tags: ['a', 'b'], source: { path: 'x/y', ref: null }, script: 'one\n  two\n' },
  odd: [
    'a: b',
    "it's",
    '- x',
    '#',
    '1e3',
    '0x1F',
    '2024-01-02',
    '12:30',
    'null',
    '*',
    ' pad',
    `${'long text '.repeat(12)}end`,
  ],
};

export function toValue(data) {
  if (Array.isArray(data)) return data.map(toValue);
  if (typeof data !== 'object' || data === null) return data;
  return new Map(Object.entries(data).map(([key, item]) => [key, toValue(item)]));
}

const words = (text) => text.trim().split(/\s+/);

/** By type: s a string, i an int, b a boolean, l a list, d a dict, n a number, r a regexp, f a format, a anything else. */
const LEAVES = {
  s: [
    ...words(
      '.name .title .path .accent .empty .digits .app.name $.labels.team .app.script "a" "-" "/" "" "name" "team" "source" `e` "fooBar_baz" "\\u00e9\\t<&>"',
    ),
    '"a b"',
  ],
  i: words("0 1 2 3 5 -1 -3 0x0A 0o7 1_0 '\\n'"),
  b: words('true false .yes .no'),
  l: words('.envs .mixed .none .app.tags .odd'),
  d: words('.labels .app .blank .app.source'),
  n: words('.replicas .ratio .large .zero .digits 7 -2 1.5 2.0 1e3 2.5'),
  r: words('"[a-z]+" "^a" "e*" "(o)(k)?" "" "-|/" "(?P<w>\\\\w+)$" "(" `\\s+` "(?i)HELLO"'),
  f: words(
    '"%s" "%v-%v" "%d" "%03d" "%q" "%-6s|" "%5v" "%.1f" "%t" "%x" "%%%s%s" "%[2]v%[1]v" "%.2s" "%+d" "$1-${w}$$"',
  ),
  a: words('.nothing .missing .app.missing .missing.deeper .app.source.ref nil $v $v.name .name.first'),
};

/** By the type of the result, as `name:parameters`. */
const CALLS = {
  s: words(`lower:s upper:s title:s untitle:s trim:s nospace:s snakecase:s kebabcase:s camelcase:s trimAll:ss trimPrefix:ss
    trimSuffix:ss trunc:is abbrev:is substr:iis repeat:is indent:is nindent:is replace:sss plural:ssi quote:a quote:aa squote:a
    cat:aaa toString:a join:sl join:sa base:s dir:s ext:s clean:s b64enc:s b64dec:s sha1sum:s sha256sum:s toJson:a toRawJson:a
    toPrettyJson:a toYaml:a print:aaa println:aa printf:fa printf:faa printf:fs printf:fn urlquery:a html:a kindOf:a typeOf:a
    regexFind:rs regexReplaceAll:rsf regexReplaceAllLiteral:rsf regexQuoteMeta:s seq:i seq:ii seq:iii default:ss`),
  i: words('len:l len:s len:d int:n int:a atoi:s'),
  b: words(`eq:ss eq:aa eq:sss ne:aa lt:ii le:nn gt:ss ge:aa not:a empty:a contains:ss hasPrefix:ss hasSuffix:ss hasKey:ds has:al
    has:sl deepEqual:aa all:aa any:aa kindIs:sa regexMatch:rs mustRegexMatch:rs isAbs:s`),
  l: words(`list: list:aa append:la mustAppend:la prepend:la concat:ll rest:l initial:l reverse:l compact:l uniq:l without:ls
    slice:li slice:lii sortAlpha:l toStrings:a splitList:ss until:i untilStep:iii pluck:sdd regexSplit:rsi regexFindAll:rsi`),
  d: words('dict: dict:sa dict:sasa pick:dss omit:ds set:dsa unset:ds merge:dd mergeOverwrite:dd deepCopy:d'),
  n: words('add:nn add1:n sub:nn mul:nn div:nn mod:nn max:nn min:nnn floor:n ceil:n float64:n int64:a'),
  a: words(`and:aa or:aa or:aaa default:aa coalesce:aaa ternary:aab index:ds index:dss index:li get:ds dig:sad dig:ssad first:l
    last:l split:ss splitn:sis keys:d values:d`),
};

export const SYNTAX = [
  ...words(`{{ {{ {{ }} }} }} {{- -}} ( ) | . .name .app $ $v := = , " ' \` \\ /* */ - + 1 0 x e _ if else end range with define template
    block break continue nil true len and "a" : é { }`),
  ...' '.repeat(12),
  '\n',
];

function expression(random, wanted, depth) {
  // Now and then the type is wrong on purpose.
  const type = (wanted === 'a' && random.below(5) > 0) || random.below(25) === 0 ? random.pick([...'sibldna']) : wanted;
  if (depth === 0 || !CALLS[type] || random.below(3) === 0) return random.pick(LEAVES[type]);
  const [name, parameters] = random.pick(CALLS[type]).split(':');
  const args = [...parameters].map((parameter) => expression(random, parameter, depth - 1));
  const piped = args.length > 0 && random.below(3) === 0 ? `${args.pop()} | ` : '';
  return `(${piped}${[name, ...args].join(' ')})`;
}

function statement(random, depth) {
  const action = (text) => `${random.pick(['{{', '{{ ', '{{- '])}${text}${random.pick(['}}', ' }}', ' -}}'])}`;
  const value = (type = 'a') => expression(random, type, 2);
  const body = () => random.some(2, () => statement(random, depth - 1)).join('');
  const ending = () => (random.below(2) ? action('else') + body() : '') + action('end');
  const name = `"t${random.below(1e9)}"`;
  const simple = [
    () => action(value()),
    () => action(value()),
    () => action(value('s')),
    // Using the variable matters: a result that is not evaluated is passed over while nothing reads it.
    () => `${action(`$v ${random.pick([':=', '='])} ${value()}`)}{{ $v }}`,
    () => random.pick([' text ', '\n  ', '{{/* note */}}', ' {{- /* note */ -}} ', '{{ $v }}', '} {']),
  ];
  const nested = [
    () => action(`if ${value()}`) + body() + ending(),
    () => action(`if ${value('b')}`) + body() + action(`else if ${value()}`) + body() + ending(),
    () => `${action(`with ${value()}`)}{{ . }}${action(`else with $v := ${value()}`)}{{ $v }}${ending()}`,
    () => `${action(`range ${value(random.pick([...'ldia']))}`)}<{{ . }}>${ending()}`,
    () =>
      `${action(`range $k, $v := ${value(random.pick([...'ld']))}`)}{{ $k }}={{ with $ }}${body()}{{ end }}${ending()}`,
    () =>
      `${action(`range $v = ${value('l')}`)}{{ if not $v }}${action(random.pick(['break', 'continue']))}{{ end }}{{ $v }}${ending()}`,
    () => `${action(`block ${name} ${value()}`)}[{{ . }}]{{ end }}${action(`template ${name}`)}`,
  ];
  return random.pick(depth > 0 && random.below(3) === 0 ? nested : simple)();
}

/** Most are valid, some fail when they run, and a few are damaged so that they may not parse. */
export function randomTemplate(random) {
  const text = `{{ $v := .app }}${statement(random, 2)}${random.some(2, () => statement(random, 2)).join('')}`;
  if (random.below(12) > 0) return text;
  const at = random.below(text.length);
  return text.slice(0, at) + random.pick(SYNTAX) + text.slice(at + random.below(2));
}

export function randomVersion(random, parts = ['0', '0', '1', '1', '2', '3', '10']) {
  const numbers = [random.pick(parts), ...random.some(2, () => random.pick(parts))];
  const suffix = random.pick(['', '', '', '', '', '-0', '-rc.1', '-rc.10', '-rc.2', '-rc', '+build']);
  return random.pick(['', '', 'v']) + numbers.join('.') + suffix;
}

export function randomConstraint(random) {
  const version = () => randomVersion(random, ['0', '0', '1', '1', '2', '3', 'x', '*']);
  const operator = () => random.pick(['', '=', '!=', '>', '<', '>=', '=>', '<=', '=<', '~', '~>', '^', '>= ']);
  const comparator = () => (random.below(8) ? operator() + version() : `${version()} - ${version()}`);
  return comparator() + random.some(1, () => random.pick([' ', ', ', ',', ' || ', '||']) + comparator()).join('');
}
