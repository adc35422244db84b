import { describe, expect, test } from 'vitest';
import { decodeText } from '../../src/yaml/decode.ts';
import { get, getFields, getItems, keyOf, type Node, type Scalar } from '../../src/yaml/node.ts';
import { lineText } from '../../src/yaml/position.ts';
import { parseEmbedded, readYaml, textOfFile } from '../../src/yaml/read.ts';
import { data, first, sourceText, treeFile, where } from './support.ts';

const SAMPLE = `map:
  é😀: "quoted" # c
list:
  -
  - a: 1
    b: 2
literal: |
  text
long: one
  two
empty:
anchored: &a value
alias: *a
flow: [1,
  2]
`;

const utf16 = (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le');

describe.each([
  ['LF', Buffer.from(SAMPLE), 'utf-8', false],
  ['CRLF', Buffer.from(SAMPLE.replaceAll('\n', '\r\n')), 'utf-8', false],
  ['CR', Buffer.from(SAMPLE.replaceAll('\n', '\r')), 'utf-8', false],
  ['a BOM', Buffer.from(`\ufeff${SAMPLE}`), 'utf-8', true],
  ['UTF-16LE', utf16(SAMPLE), 'utf-16le', true],
  ['UTF-16BE', utf16(SAMPLE).swap16(), 'utf-16be', true],
])('saved with %s', (_, bytes, encoding, bom) => {
  test('it decodes to the same values, and its bytes are left alone', () => {
    const before = Buffer.from(bytes);
    expect(decodeText(bytes)).toMatchObject({ encoding, bom });
    expect(bytes).toEqual(before);
    expect(data(first(bytes).node())).toEqual(data(first(SAMPLE).node()));
    expect(lineText(textOfFile(treeFile(bytes)), 2)).toBe('  é😀: "quoted" # c');
  });

  test('findings sit in the same places', () => {
    const root = first(bytes).node();
    expect(Object.fromEntries([...getFields(root)].map(([key, node]) => [key, where(node)]))).toEqual({
      map: '1:1-4',
      list: '3:1-5',
      literal: '7:1-8',
      long: '9:7-10',
      empty: '11:1-6',
      anchored: '12:14-19',
      alias: '12:14-19',
      flow: '14:1-5',
    });
    expect(where(get(root, 'map', 'é😀'))).toBe('2:7-15');
    expect(getItems(root, 'list').map(where)).toEqual(['4:3-4', '5:5-9']);
    expect(where(keyOf(get(root, 'alias') as Node))).toBe('13:1-6');
    expect(where(root)).toBe('1:1-5');
  });
});

test('a line that does not exist is empty', () => {
  expect([0, 1, 2, 3].map((line) => lineText(sourceText('a\r\nb'), line))).toEqual(['', 'a', 'b', '']);
});

test('a file is decoded, parsed and built once', () => {
  const file = treeFile('a: 1\n');
  const [document] = readYaml(file).documents;
  expect(readYaml(file)).toBe(readYaml(file));
  expect(document?.node()).toBe(document?.node());
  expect(document?.node()?.file).toBe(textOfFile(file));
});

describe('embedded YAML', () => {
  const held = (text: string) => get(first(text).node(), 'data') as Scalar;
  const inner = (scalar: Scalar, ...keys: string[]) => get(parseEmbedded(scalar).documents[0]?.node(), ...keys);

  test.each(['\n', '\r\n'])('a literal block has exact places, with %j line ends', (lineEnd) => {
    const scalar = held('a: 1\ndata: |\n\n    spec:\n      é: web\n    ---\n    b: *c\n'.replaceAll('\n', lineEnd));
    const { file: source, documents } = parseEmbedded(scalar);
    expect(source).toBe(scalar.file);
    expect(inner(scalar, 'spec', 'é')?.file).toBe(scalar.file);
    expect([inner(scalar, 'spec'), inner(scalar, 'spec', 'é')].map(where)).toEqual(['4:5-9', '5:10-13']);
    expect([documents[0]?.at, documents[1]?.problem?.at].map(where)).toEqual(['4:5-10', '7:8-10']);
    expect(parseEmbedded(scalar)).toBe(parseEmbedded(scalar));
  });

  test('a block inside a block has them too', () => {
    const scalar = inner(held('data: |\n  values: |-\n    a: b\n'), 'values') as Scalar;
    expect(where(inner(scalar, 'a'))).toBe('3:8-9');
  });

  test('any other string, and a block whose text was changed, lend their own span', () => {
    const quoted = held('data: "a:\\n  b: c"\n');
    expect([inner(quoted, 'a'), inner(quoted, 'a', 'b')].map(where)).toEqual(['1:7-19', '1:7-19']);
    const rendered = { ...held('data: |\n  a: "{{x}}"\n'), text: 'a: web\n', value: 'a: web\n' };
    expect(inner(rendered, 'a')).toMatchObject({ value: 'web', start: rendered.start, end: rendered.end });
  });
});
