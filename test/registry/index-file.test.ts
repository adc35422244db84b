import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { readIndex } from '../../src/tree/registry/index-file.ts';

const ENTRIES = {
  web: [
    { description: 'é\n  cache:\n- x', digest: 'ab', urls: ['web-1.10.tgz', 'other'], version: '1.10' },
    { version: '1.9.0' },
  ],
  '123': [{ digest: 'sha256:cd', urls: ['oci://ghcr.io/acme/123:1.0.0'], version: '1.0.0' }],
};
const INDEX = { apiVersion: 'v1', entries: ENTRIES, generated: 'today' };
const AS_HELM_WRITES = stringify(INDEX, { indentSeq: false });

test.each([
  ["Helm's layout", AS_HELM_WRITES],
  ['indented lists', stringify(INDEX)],
  ['CRLF', AS_HELM_WRITES.replaceAll('\n', '\r\n')],
  ['four spaces', stringify(INDEX, { indent: 4 })],
  ['flow style', stringify(INDEX, { collectionStyle: 'flow' })],
  ['JSON', JSON.stringify(INDEX)],
])('an index in %s gives the same charts', (_, text) => {
  const index = readIndex(Buffer.from(text));
  expect(index.names.toSorted()).toEqual(['123', 'web']);
  expect(index.entriesOf('web')).toMatchObject([
    { version: '1.10', url: 'web-1.10.tgz', digest: 'sha256:ab' },
    { version: '1.9.0', url: undefined },
  ]);
  expect(index.entriesOf('123')).toEqual([
    { version: '1.0.0', url: 'oci://ghcr.io/acme/123:1.0.0', digest: 'sha256:cd' },
  ]);
});

test("a chart may use another one's anchor, and an unquoted version keeps its text", () => {
  const text = 'entries:\n  a:\n  - urls: &urls [x.tgz]\n  b:\n  - urls: *urls\n    version: 1.10\n';
  expect(readIndex(Buffer.from(text)).entriesOf('b')).toMatchObject([{ version: '1.10', url: 'x.tgz' }]);
});

test("only the chart's own part is parsed", () => {
  const index = readIndex(Buffer.from(AS_HELM_WRITES.replace('entries:\n', 'entries:\n  broken:\n  - a: b: c\n')));
  expect(index.entriesOf('web')).toHaveLength(2);
  expect(index.entriesOf('broken')).toBeUndefined();
});

test.each(['<html>Sign in</html>', '', 'entries: none', '{"errors":[]}'])('%j is no index', (text) => {
  expect(readIndex(Buffer.from(text))).toBeUndefined();
});
