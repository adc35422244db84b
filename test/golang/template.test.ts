import { describe, expect, test } from 'vitest';
import { sanitizeName } from '../../src/golang/template/names.ts';
import { renderTemplate } from '../../src/golang/template/render.ts';
import { formatValue, Opaque, OpenMap, StringMap } from '../../src/golang/template/value.ts';
import { DATA, toValue } from './generate.ts';

const why = { reason: 'cluster', message: 'depends on the cluster' };

function data() {
  return toValue(DATA)
    .set('server', new Opaque(why))
    .set('open', new OpenMap(why).set('env', 'prod'))
    .set('bare', new OpenMap(why))
    .set(
      'partly',
      new Map([
        ['known', 'k'],
        ['secret', new Opaque(why)],
      ]),
    )
    .set('values', new StringMap([['a', '1']]));
}

const render = (text, missingKey = 'default') => renderTemplate(text, data(), { missingKey });

test.each([
  ['a {{- .name -}} \n b {{/* c */}}', 'aguest-bookb '],
  [
    '{{ `{{ raw }}` }} {{ "\\u00e9\\x41" }} {{ \'a\' }} {{ 0x1F }} {{ 1_000 }} {{ 1e6 }} {{-3}}',
    '{{ raw }} éA 97 31 1000 1e+06 -3',
  ],
  ['{{ .large }} {{ .nothing }} {{ .mixed }}', '1.2345678e+07 <no value> [1 two <nil> true map[a:1] [x]]'],
  ['{{ $x := 1 }}{{ if true }}{{ $x = 2 }}{{ $x := 3 }}{{ end }}{{ $x }}', '2'],
  ['{{ if .no }}a{{ else if .envs }}b{{ else }}c{{ end }}', 'b'],
  ['{{ with .blank }}a{{ else with .app }}{{ .name }} {{ $.name }}{{ end }}', 'api guest-book'],
  ['{{ range $k, $v := dict "b" 1 "a" 2 }}{{ $k }}{{ $v }}{{ end }}{{ range .none }}{{ else }}!{{ end }}', 'a2b1!'],
  ['{{ range 9 }}{{ if eq . 1 }}{{ continue }}{{ else if eq . 4 }}{{ break }}{{ end }}{{ . }}{{ end }}', '023'],
  ['{{ template "t" .app }}{{ define "t" }}{{ $.port }}{{ end }}{{ block "b" 1 }}+{{ . }}{{ end }}', '8080+1'],
  ['{{ or .name (fail "x") }} {{ and .empty (fail "x") | quote }}', 'guest-book ""'],
  ['{{ printf "%03d %-3s|%q %.1f %d %s" 7 "a" "b" .ratio .replicas }}', '007 a  |"b" 0.2 %!d(float64=3) %!s(MISSING)'],
  ['{{ .path | dir | replace "/" "-" | trunc 6 | upper }} {{ len .accent }}', 'APPS-W 9'],
  ['{{ dig "app" "source" "path" "none" . }} {{ dig "x" "none" . }} {{ (split "/" .path)._1 }}', 'x/y none web'],
  ['{{ keys .app.source | sortAlpha | join "," }} {{ .envs | uniq | compact | toJson }}', 'path,ref ["dev","prod"]'],
  ['{{ regexReplaceAll "(\\\\w+)-(\\\\w+)" .name "${2}_$1x" }} {{ semverCompare "^1.2" "v1.3.0" }}', 'book_ true'],
  ['{{ add .replicas .digits | mul 2 }} {{ "a" | b64enc }} {{ "a" | sha256sum | trunc 8 }}', '90 YQ== ca978112'],
  [
    '{{ toYaml .app }}',
    'name: api\nport: 8080\nscript: |\n  one\n    two\nsource:\n  path: x/y\n  ref: null\ntags:\n- a\n- b',
  ],
  ['{{ (fromYaml "a: [yes, 010]").a }} {{ fromYamlArray "- b" }} {{ fromYaml "" }}', '[true 8] [b] map[]'],
  [
    '{{ normalize "My_App." }} {{ slugify 12 "Feat/a..very long" }} {{ slugify 9 false "Feat/a..very" }}',
    'my-app feat-a-very feat-a-v',
  ],
  ['{{ (fromJson `{"a":[1e6,null]}`).a }} {{ fromJson "{" }}', '[1e+06 <nil>] <no value>'],
  ['[{{ index .values "b" }}] {{ index .labels "b" }}', '[] <no value>'],
  ['{{ $unused := now }}{{ if false }}{{ uuidv4 }}{{ end }}ok', 'ok'],
  ['{{ .open.env }} {{ hasKey .open "env" }} {{ if .open }}set{{ end }}', 'prod true set'],
  ['{{ .partly.known }} {{ len .partly }} {{ or .name .server }}{{ $x := lower .server }}', 'k 2 guest-book'],
])('renders %j', (text, expected) => {
  expect(render(text)).toEqual({ status: 'ok', text: expected });
});

test.each([
  ['a {{path}}', 4, 'function "path" not defined'],
  ['{{ if false }}{{ tpl "" . }}{{ end }}', 17, 'function "tpl" not defined'],
  ['{{ env "HOME" }}', 3, 'function "env" not defined'],
  ['{{ constructor }}', 3, 'function "constructor" not defined'],
  ['{{ .my-key }}', 6, "bad character U+002D '-'"],
  ['{{ .path[0] }}', 8, "bad character U+005B '['"],
  ['{{ .name }', 9, 'unexpected "}" in operand'],
  ['a{{ .name', 1, 'unclosed action'],
  ['{{ "a }}', 3, 'unterminated quoted string'],
  ['{{ }}', 3, 'missing value for command'],
  ['{{ if .a }}', 11, 'unexpected EOF'],
  ['{{ end }}', 3, 'unexpected {{end}}'],
  ['{{ $x }}', 3, 'undefined variable "$x"'],
  ['{{ break }}', 3, '{{break}} outside {{range}}'],
  ['{{ .a | "b" }}', 8, 'non executable command in pipeline stage 2'],
])('does not parse %j', (text, offset, message) => {
  expect(render(text)).toEqual({ status: 'error', phase: 'parse', message, offset });
});

test.each([
  ['{{ .path.basename }}', "can't evaluate field basename in type string"],
  ['{{ .nothing.a }}', 'nil pointer evaluating interface {}.a'],
  ['{{ .missing | lower }}', 'invalid value; expected string'],
  ['{{ .replicas | lower }}', 'wrong type for value; expected string; got float64'],
  ['{{ repeat (add 1 1) "a" }}', 'wrong type for value; expected int; got int64'],
  ['{{ hasKey .values "a" }}', 'wrong type for value; expected map[string]interface {}; got map[string]string'],
  ['{{ eq .replicas 3 }}', 'error calling eq: incompatible types for comparison: float64 and int'],
  ['{{ index .envs 9 }}', 'error calling index: index out of range: 9'],
  ['{{ replace "a" .server }}', 'wrong number of args for replace: want 3 got 2'],
  ['{{ range .name }}{{ end }}', "range can't iterate over guest-book"],
  ['{{ template "t" }}', 'template "t" not defined'],
  ['{{ fail "no region" }}', 'error calling fail: no region'],
])('fails to run %j', (text, message) => {
  expect(render(text)).toMatchObject({ status: 'error', phase: 'execute', message });
});

test.each([
  ['{{ .x }}', '<no value>', '<no value>', 'map has no entry for key "x"'],
  ['{{ .x.y }}', '<no value>', 'nil pointer evaluating interface {}.y', 'map has no entry for key "x"'],
  ['{{ .values.x }}', '<no value>', '', 'map has no entry for key "x"'],
  ['{{ .x | default "d" }}', 'd', 'd', 'map has no entry for key "x"'],
  ['{{ index . "x" | default "d" }}', 'd', 'd', 'd'],
])('%j under each missingkey option', (text, ...expected) => {
  const results = ['default', 'zero', 'error'].map((option) => render(text, option));
  expect(results.map((result) => result.text ?? result.message)).toEqual(expected);
});

test('a function that a release lacks is a parse error, whatever was parsed before', () => {
  const text = '{{ if false }}{{ slugify "a" }}{{ end }}';
  expect(render(text)).toEqual({ status: 'ok', text: '' });
  expect(renderTemplate(text, data(), { missingKey: 'default', withoutFunctions: new Set(['slugify']) })).toEqual({
    status: 'error',
    phase: 'parse',
    message: 'function "slugify" not defined',
    offset: 17,
  });
});

test('set, unset and merge are seen by the template but not by the caller', () => {
  const given = data();
  const text =
    '{{ $a := .app }}{{ $_ := set $a "name" "x" }}{{ $_ = unset $a "port" }}{{ $_ = mergeOverwrite . (dict "app" (dict "z" 1)) }}{{ .app.name }} {{ .app.port }} {{ $a.z }}';
  expect(renderTemplate(text, given, { missingKey: 'default' })).toEqual({ status: 'ok', text: 'x <no value> 1' });
  expect(given).toEqual(data());
});

describe('unknown', () => {
  test.each([
    '{{ .server }}',
    '{{ .server.a.b | lower | default "x" }}',
    '{{ if .server }}{{ fail "x" }}{{ end }}',
    '{{ and .server (fail "x") }}',
    '{{ .open.other }}',
    '{{ index .open "other" }}',
    '{{ hasKey .open "other" }}',
    '{{ dig "open" "other" "d" . }}',
    '{{ len .open }}',
    '{{ range .open }}{{ end }}',
    '{{ if .bare }}{{ end }}',
    '{{ toYaml .open }}',
    '{{ toJson .partly }}',
    '{{ .partly }}',
    '{{ (merge .partly (dict "secret" 1)).secret }}',
    '{{ (merge .open (dict "other" 1)).other }}',
    '{{ $d := dict }}{{ $_ := set $d .server 1 }}{{ $d.a }}',
    '{{ $d := dict }}{{ $_ := set $d "a" .server }}{{ $d.a }}',
    '{{ $d := dict }}{{ $_ := merge $d .open }}{{ $d.a }}',
    '{{ $d := dict }}{{ $_ := and .server (set $d "a" 1) }}{{ $d.a }}',
  ])('%j carries the reason why its data is unknown', (text) => {
    expect(render(text, 'error')).toEqual({ status: 'unknown', why });
  });

  test.each([
    '{{ now | date "2006" }}',
    '{{ if randInt 0 2 }}{{ end }}',
    '{{ keys .app | first }}',
    '{{ trunc 4 .accent }}',
    '{{ printf "%e" 1.5 }}',
    '{{ 1i }}',
  ])('%j is not evaluated', (text) => {
    expect(render(text)).toMatchObject({ status: 'unknown', why: { reason: 'template-function' } });
  });

  const large = '{{ $s := repeat 1000000 "a" }}';
  test.each(
    Object.entries({
      'a long loop': '{{ range 9000000000 }}{{ end }}',
      'nested loops': '{{ range 9999 }}{{ range until 9999 }}{{ end }}{{ end }}',
      recursion: '{{ define "t" }}{{ template "t" }}{{ template "t" }}{{ end }}{{ template "t" }}',
      output: `{{ range 99999 }}${'x'.repeat(100)}{{ end }}`,
      repeat: '{{ $s := repeat 9000000000 "a" }}',
      until: '{{ $l := until 9000000000 }}',
      indent: '{{ repeat 99999 "\\n" | indent 99999 }}',
      replace: `${large}{{ replace "a" $s $s }}`,
      printf: '{{ printf (repeat 9999 "%999999[1]d") 1 }}',
      'regexp replacement': `${large}{{ regexReplaceAllLiteral "a" (trunc 999 $s) $s }}`,
      'a quadratic search': '{{ regexFindAll "a*b|a" (repeat 99999 "a") -1 }}',
      'work on a large string': `${large}{{ range 99999 }}{{ $_ := sha256sum $s }}{{ end }}`,
      'a quadratic uniq': '{{ until 99999 | uniq }}',
      'a doubling string': '{{ $s := "a" }}{{ range 99 }}{{ $s = print $s $s }}{{ end }}',
      'a doubling list': '{{ $l := list 1 }}{{ range 99 }}{{ $l = concat $l $l }}{{ end }}',
      'shared parts': '{{ $l := list }}{{ range 99 }}{{ $l = list $l $l }}{{ end }}{{ toJson $l }}',
      'a cycle': '{{ $d := dict }}{{ set $d "a" $d }}',
      parentheses: `{{ ${'('.repeat(10_000)}1${')'.repeat(10_000)} }}`,
      blocks: `${'{{ if 1 }}'.repeat(10_000)}${'{{ end }}'.repeat(10_000)}`,
      'deep JSON': '{{ print (repeat 5000 "[") (repeat 5000 "]") | fromJson }}',
    }),
  )('%s reaches a limit', (_, text) => {
    expect(render(text)).toMatchObject({ status: 'unknown', why: { reason: 'limit' } });
  });
});

test('formatValue prints as fmt does', () => {
  expect([100000, 1000000, 0.00001, 1.5, null, toValue({ b: [true], a: 'x' })].map(formatValue)).toEqual([
    '100000',
    '1e+06',
    '1e-05',
    '1.5',
    '<nil>',
    'map[a:x b:[true]]',
  ]);
});

test('sanitizeName replaces, cuts and then trims', () => {
  expect(['_My App.v2_', 'a😀b', `${'a'.repeat(252)}-b`].map(sanitizeName)).toEqual([
    'my-app.v2',
    'a-b',
    'a'.repeat(252),
  ]);
});
