import { describe, expect, test } from 'vitest';
import { plainScalar } from '../../src/yaml/plain.ts';
import { data, documents, first, where } from './support.ts';

describe('what Go accepts', () => {
  test.each([
    ['a repeated key', 'a: 1\na: 2\n', { a: 2 }],
    ['numbers', 'a: [1.10, 1234e56, 0123456, 1_000]', { a: [1.1, 1234e56, 42798, 1000] }],
    ['keys that are no strings', 'a: {80: b, 0x10: c, 1.10: d}', { a: { 80: 'b', 16: 'c', '1.1': 'd' } }],
    ['a quoted value with too little indent', 'a:\n  b: "one\ntwo"\nc: 1\n', { a: { b: 'one two' }, c: 1 }],
    ['the same beside a tag', "a: !t x\nb:\n  c: 'one\n\ntwo'\nd: 1\n", { a: 'x', b: { c: 'one\ntwo' }, d: 1 }],
    ['a flow value with too little indent', 'a:\n  b: [1,\n2\n]\nc: 1\n', { a: { b: [1, 2] }, c: 1 }],
    ['a tab-indented flow value', 'a: {\n\t"b": 1\n}\n', { a: { b: 1 } }],
    ['comments with no space before them', 'a: "x"#c\nb: [x]#c\nc: |#c\n  x\n', { a: 'x', b: ['x'], c: 'x\n' }],
    ['an escaped apostrophe', 'a: "\\\'"', { a: "'" }],
    ['a dash in brackets', 'a: [-]', { a: ['-'] }],
    ['bare CR line ends', '---\ra: 1\rb: |\r  x\r  z\r', { a: 1, b: 'x\nz\n' }],
    ['a tab after a colon', 'a:\t1\t# c\n', { a: 1 }],
    ['a tab between comments', '# one\n\t# two\na: 1\n', { a: 1 }],
    ['150 uses of one alias', `a: &a x\nb: [${'*a,'.repeat(150)}]`, { a: 'x', b: Array(150).fill('x') }],
    ['text after the first value', '  a: 1\nb: 2\n', { a: 1 }],
    ['text after the end marker', 'a: 1\n...\nb: [\n', { a: 1 }],
    ['a value on the first marker line', '--- {a: 1}\n', { a: 1 }],
    ['tags', 'a: !!str 1.10\nb: !!int "3"\nc: !vault 12\nd: !!binary aGk=\n', { a: '1.10', b: 3, c: '12', d: 'hi' }],
    ['explicit keys and flow pairs', '? a\n: [b: 1]\n', { a: [{ b: 1 }] }],
    ['escapes', 'a: "\\x41\\u00e9\\U0001F600\\t\\\n   b"', { a: 'Aé😀\tb' }],
    ['folding', 'a: >\n  b\n  c\n\n    d\n  e\nf: g\n  h\n\n  i\n', { a: 'b c\n\n  d\ne\n', f: 'g h\ni' }],
    ['chomping', 'a: |+\n  x\n\nb: |-\n  x\n\nc: |\nd: |1\n   x', { a: 'x\n\n', b: 'x', c: '', d: '  x' }],
    ['JSON', '{\n\t"a":[1,2.5,null],\n\t"b":{"c":"d"}\n}', { a: [1, 2.5, null], b: { c: 'd' } }],
  ])('%s', (_, text, expected) => {
    const document = first(text);
    expect(document.problem).toBeUndefined();
    expect(data(document.node())).toEqual(expected);
  });

  test.each([
    ['', null],
    ['~', null],
    ['Off', false],
    ['oN', 'oN'],
    ['0123', 83],
    ['089', 89],
    ['-0x1F', -31],
    ['0b11', 3],
    ['.5', 0.5],
    ['.', '.'],
    ['e123456', 'e123456'],
    ['1e999', '1e999'],
    ['1.2.3', '1.2.3'],
    ['1:30', '1:30'],
    ['2024-01-31', '2024-01-31'],
  ])('plain %j is %j', (text, value) => expect(plainScalar(text)).toBe(value));
});

describe('what Go rejects', () => {
  test.each([
    ['a: 1\nb: {{name}}\n', '2:4-12', 'must be quoted'],
    ['a:\n  b: {{ .x }}-web\n', '2:6-14', 'must be quoted'],
    ['a: 1\n{{- if .x }}\n', '2:1-13', 'must be quoted'],
    ['a: !t x\nb: {{name}}\n', '2:4-12', 'must be quoted'],
    ['a: *.yaml\n', '1:4-10', 'starts an alias'],
    ['a: *gone\n', '1:4-9', 'has no anchor "&gone"'],
    ['a: &a [*a]\n', '1:8-10', 'inside the value'],
    ['a:\n\tb: 1\n', '2:1-2', 'tab'],
    ['a: b\n\t\nc: 1\n', '2:1-2', 'tab'],
    ['a: b\n\t# c\n', '2:1-2', 'tab'],
    ['-\tx\n', '1:2-3', 'tab'],
    ['a: "\\/"\n', '1:5-7', 'escape'],
    ['a: [x?y]\n', '1:6-7', '"?"'],
    ['a: &x.y 1\n', '1:4-10', 'anchor'],
    ['a: \x1b[0m\n', '1:4-5', 'U+001B'],
    ['%YAML 1.2\n---\na: 1\n', '1:1-10', 'directive'],
    ['a: b: c\n', '1:4-8', 'must be quoted'],
    ['a: 1\n  b: 2\n', '2:3-7', 'indented'],
    ['a:\n    b: 1\n  c: 2\n', '3:3-7', 'indentation'],
    ['a: 1\nb:2\n', '2:1-4', 'colon'],
    ['a: 1\n- b\n', '2:1-4', 'list item'],
    ['a: "b\nc: 1\n', '1:4-6', 'never closed'],
    ['a: "b\nc: "d"\n', '1:4-6', 'not closed'],
    ['a: [b, c\nd: 1\n', '1:4-9', 'never closed'],
    ['a: >=1.0\n', '1:4-9', 'quote the value'],
    ['a: @b\n', '1:4-6', 'cannot start with "@"'],
    ['a:\n  <<: b\n', '2:3-5', 'merge key'],
    ['a: .inf\n', '1:4-8', 'JSON'],
    ['a:\n  null: b\n', '2:3-7', 'null'],
    ['a: !!int b\n', '1:10-11', '!!int'],
    ['a: !t x\nb: 1\nb\n', '3:1-2', 'key'],
  ])('%j', (text, position, words) => {
    const document = first(text);
    expect(document.problem).toMatchObject({ kind: 'syntax', message: expect.stringContaining(words) });
    expect(where(document.problem?.at)).toBe(position);
    expect([document.shape, document.node(), document.resourceNode()]).toEqual(['empty', undefined, undefined]);
  });

  test.each([
    ['both libraries reject what Go may accept', 'a: !t x\nb: "\\\'"\n'],
    ['the libraries read what Go reads otherwise', 'a: [?b]\n'],
    ['kustomize drops an annotation that Argo CD rejects', 'metadata:\n  annotations:\n    a: {{b}}\n'],
    ['kustomize merges a mapping into itself', 'a: &a\n  <<: *a\n'],
    ['kustomize reads a key that is left out', 'a:\n  ?\n  b: 1\n'],
    ['a tagged block starts in the column of its key', 'a:\n  b: !!str\n  |\n    c\n  d: 1\n'],
    ['Argo CD reads JSON objects that kustomize ignores', '{"kind": "A"}\n{"kind": "B"}\n'],
  ])('is undecided where %s', (_, text) => expect(first(text).problem?.kind).toBe('limit'));
});

describe('where kustomize differs', () => {
  test('yes and no are strings', () => {
    const document = first('a: [yes, no, on, off, y, N, True]\non: 1\n');
    expect(data(document.node())).toEqual({ a: [true, false, true, false, true, false, true], true: 1 });
    expect(data(document.resourceNode())).toEqual({ a: ['yes', 'no', 'on', 'off', 'y', 'N', true], on: 1 });
  });

  test('a merge does not replace a key written above it', () => {
    const document = first('a: &a {k: 1, l: 1}\nb: &b {l: 2, m: 2}\nc: {k: 0, <<: [*a, *b], m: 3}\n');
    expect(data(document.node())).toMatchObject({ c: { k: 1, l: 1, m: 3 } });
    expect(data(document.resourceNode())).toMatchObject({ c: { k: 0, l: 1, m: 3 } });
    expect(document.strictProblem).toBeUndefined();
  });

  test.each([
    ['a:\n  b: 1\n  "b": 2\n', '3:3-6'],
    ['a:\n  80: b\n', '2:3-5'],
    ['a:\n  true: b\n', '2:3-7'],
    ['a:\n  2024-01-31: b\n', '2:3-13'],
    ['a: caf\xe9\n', '1:7-8'],
    ['{"a": "b\\/c"}', '1:9-11'],
    ['%YAML 1.1\n---\na: 1\n', '1:1-10'],
    ['80: a\n', undefined],
    ['a:\n  yes: b\n', undefined],
    ['a:\n- \n- null\n', undefined],
    ['a: {b: 1}\nc: {b: 1}\nb: 1\n', undefined],
    ['metadata:\n  annotations: {a: b, a: c}\n', undefined],
  ])('strictProblem of %j', (text, position) => {
    const document = first(Buffer.from(text, 'latin1'));
    expect([document.problem, document.shape]).toEqual([undefined, 'map']);
    expect(where(document.strictProblem?.at)).toBe(position);
  });

  test('JSON escapes that YAML lacks are read', () => {
    expect(data(first('{"a": "\\/\\ud83d\\ude00"}').node())).toEqual({ a: '/😀' });
  });
});

describe('documents', () => {
  const outline = (text: string) =>
    documents(text).map(({ shape, problem, at }) => `${problem?.kind ?? shape} ${where(problem?.at ?? at)}`);

  test('comments above the first marker are no document, but an empty one between markers is', () => {
    expect(outline('# c\n--- # c\n\n  a: 1\n---\n---\n~\n---\n[]\n---\n{}\n---\ntext')).toEqual([
      'map 4:3-7',
      'empty 6:1-4',
      'empty 7:1-2',
      'list 9:1-3',
      'map 11:1-3',
      'scalar 13:1-5',
    ]);
    expect(outline('')).toEqual(['empty 1:1-1']);
  });

  test('a bad document hides no other', () => {
    expect(outline('a: "b\n---\nc: 1\n--- d\ne: 1\n---\nf: &f 1\n---\ng: *f\n')).toEqual([
      'syntax 1:4-6',
      'map 3:1-5',
      'syntax 4:1-6',
      'map 7:1-8',
      'syntax 9:4-6',
    ]);
  });

  test.each([
    'apiVersion: v1\nspec: {kind: Other, name: x}\n"kind": List\nmetadata:\n  labels:\n    name: x\n  name: 1.10\n  namespace: ~\nitems:\n',
    '{"apiVersion": "v1", "kind": "List", "metadata": {"name": "1.10", "namespace": ["x"]}, "items": []}',
    'x: &x {name: 1.10}\napiVersion: v1\nkind: Other\nkind: List\nmetadata: *x\n<<: {items: []}\n',
  ])('the id of %j', (text) => {
    const { id, hasItems } = first(text);
    expect({ ...id, hasItems }).toEqual({
      apiVersion: 'v1',
      kind: 'List',
      name: '1.10',
      namespace: '',
      hasItems: true,
    });
  });

  test('a broken document keeps the id that it plainly states', () => {
    const { id } = first('apiVersion: v1\nkind: "Pod" # c\nmetadata:\n  name: {{a}}\n  namespace: shop\n');
    expect(id).toEqual({ apiVersion: 'v1', kind: 'Pod', name: '', namespace: 'shop' });
  });
});
