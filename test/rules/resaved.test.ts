// One repository, saved in each way that editors and tools save YAML. The findings must not change, and must still
// point at their values.
import { describe, expect, test } from 'vitest';
import { Document, isScalar, type Scalar, stringify, visit } from 'yaml';
import { lint } from '../../src/lint.ts';
import { withoutHelm } from '../support/cases.ts';
import { createWorld, SELF_URL } from '../support/world.ts';

const application = (name: string, source: object, syncPolicy = {}) => ({
  apiVersion: 'argoproj.io/v1alpha1',
  kind: 'Application',
  metadata: { name, annotations: { owner: 'Équipe 決済 🚀' } },
  spec: {
    project: 'default',
    destination: { name: 'in-cluster', namespace: 'web' },
    source: { repoURL: SELF_URL, ...source },
    syncPolicy,
  },
});

const SAMPLES: Record<string, object> = {
  '.gitops-lint.yaml': { 'argocd-version': '3.1', rules: { 'kustomize/deprecated-field': 'warning' } },
  'apps/root.yaml': application('root', { path: 'apps' }),
  'apps/typo.yaml': application('typo', { path: 'services/wbe' }),
  'apps/web.yaml': application('web', { path: 'services/web' }, { syncOptions: ['Prune=confirm'], automatd: {} }),
  'apps/chart.yaml': application('chart', { path: 'チャート', helm: { valueFiles: ['größe.yaml', 'fehlt.yaml'] } }),
  'チャート/Chart.yaml': { apiVersion: 'v2', name: 'chart', version: '1.0.0' },
  'チャート/größe.yaml': { replicas: 2 },
  'services/web/kustomization.yaml': { resources: ['café.yaml', 'gone.yaml'], commonLabels: { team: 'shop' } },
  'services/web/café.yaml': { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'web' } },
};

/** Each finding, with the one piece of its file that it must point at. Two of them show that the config was read. */
const EXPECTED = [
  ['error', 'helm/values-missing', 'apps/chart.yaml', 'fehlt.yaml'],
  ['error', 'source/path-missing', 'apps/typo.yaml', 'services/wbe'],
  ['error', 'kustomize/file-missing', 'services/web/kustomization.yaml', 'gone.yaml'],
  ['warning', 'app/sync-option', 'apps/web.yaml', 'Prune=confirm'],
  ['warning', 'app/unknown-field', 'apps/web.yaml', 'automatd'],
  ['warning', 'kustomize/deprecated-field', 'services/web/kustomization.yaml', 'commonLabels'],
];

function withScalars(data: object, type: Scalar.Type): string {
  const document = new Document(data);
  visit(document, (key, node) => {
    if (key !== 'key' && isScalar(node) && typeof node.value === 'string') node.type = type;
  });
  return document.toString();
}

/** Every mapping gets its fields through a merge key, from a mapping with an anchor. */
function merged(data: unknown, anchors = { count: 0 }): string {
  if (Array.isArray(data) || typeof data !== 'object') return JSON.stringify(data);
  const fields = Object.entries(data as object).map(([key, value]) => `  ${key}: ${merged(value, anchors)}`);
  return `{ <<: &a${anchors.count++} {\n${fields.join(',\n')} } }`;
}

/** The second use of a value is an alias of the first. */
const aliased = (data: object): string =>
  stringify(data).replace(
    /^ {2}name: (\w+)\n {2}annotations:\n/m,
    '  name: &name $1\n  annotations:\n    app: *name\n',
  );

const utf16 = (text: string): Buffer => Buffer.from(`\ufeff${text}`, 'utf16le');
const crlf = (data: object): string => stringify(data).replaceAll('\n', '\r\n');
const isManifest = (data: object): boolean => 'kind' in data;

interface Way {
  readonly text: (data: object) => string;
  readonly encode?: (text: string) => string | Buffer;
}

const WAYS: Record<string, Way> = {
  'as block YAML': { text: stringify },
  'with CRLF': { text: crlf },
  'with a byte order mark': { text: stringify, encode: (text) => `\ufeff${text}` },
  'as UTF-16LE with CRLF': { text: crlf, encode: utf16 },
  'as UTF-16BE': { text: stringify, encode: (text) => utf16(text).swap16() },
  'as indented JSON': { text: (data) => JSON.stringify(data, null, 2) },
  'as JSON with tabs': { text: (data) => JSON.stringify(data, null, '\t') },
  'as JSON on one line': { text: (data) => JSON.stringify(data) },
  'with anchors and merge keys': { text: (data) => `---\n${merged(data)}\n` },
  'with aliases': { text: aliased },
  'in flow style': { text: (data) => `---\n${stringify(data, { collectionStyle: 'flow' })}` },
  'with folded scalars': { text: (data) => withScalars(data, 'BLOCK_FOLDED') },
  'with quoted scalars': { text: (data) => withScalars(data, 'QUOTE_SINGLE') },
  'with wide indentation and flush lists': { text: (data) => stringify(data, { indent: 4, indentSeq: false }) },
  'after comments': { text: (data) => `# Géré par l'équipe 🚀\n\n# kind: Other\n--- # first\n${stringify(data)}` },
  // Only a file of manifests is read past its first document.
  'among empty documents': {
    text: (data) => `${isManifest(data) ? '---\n# nothing\n' : ''}---\n${stringify(data)}---\n---\n`,
  },
  'with no last line break': { text: (data) => stringify(data).trimEnd() },
};

/** Where a value starts: at its quote if it has one, and for a block scalar at its key or its list item's header. */
function positionOf(value: string, text: string): string {
  const lines = text.split(/\r?\n/);
  const index = lines.findIndex((line) => line.includes(value));
  const header = lines[index].trim() === value ? /[\w-]+: >-$|>-$/.exec(lines[index - 1]) : null;
  if (header) return `${index}:${header.index + 1}`;
  const before = lines[index].slice(0, lines[index].indexOf(value)).replace(/["']$/, '');
  return `${index + 1}:${[...before].length + 1}`;
}

async function findingsIn(files: Record<string, string | Buffer>): Promise<string[]> {
  const world = await createWorld({ 'acme/gitops': { branches: { main: files } } });
  const { findings, unverified, summary } = await lint({ directory: world.checkout(), env: withoutHelm(world) });
  expect(unverified).toEqual([]);
  expect(summary).toMatchObject({ apps: 4, checked: 4 });
  return findings
    .map(({ severity, rule, file, line, column }) => `${severity} ${rule} ${file}:${line}:${column}`)
    .sort();
}

const mapValues = <A, B>(record: Record<string, A>, map: (value: A) => B): Record<string, B> =>
  Object.fromEntries(Object.entries(record).map(([key, value]) => [key, map(value)]));

const expectedIn = (texts: Record<string, string>, rename = (file: string) => file): string[] =>
  EXPECTED.map(
    ([severity, rule, file, value]) => `${severity} ${rule} ${rename(file)}:${positionOf(value, texts[file])}`,
  ).sort();

describe('the same findings, on their values', () => {
  test.each(Object.entries(WAYS))('saved %s', async (_, { text, encode = (plain: string) => plain }) => {
    const texts = mapValues(SAMPLES, (data) => text(data));
    expect(await findingsIn(mapValues(texts, encode))).toEqual(expectedIn(texts));
  });

  test.each([
    ['.json files', (file: string) => file.replace(/^(apps\/.*)\.yaml$/, '$1.json')],
    ['files with non-ASCII names', (file: string) => file.replace('apps/', 'apps/アプリ é ')],
  ])('with the Applications in %s', async (_, rename) => {
    const texts = mapValues(SAMPLES, (data) => JSON.stringify(data, null, 2));
    const files = Object.fromEntries(Object.entries(texts).map(([file, text]) => [rename(file), text]));
    expect(await findingsIn(files)).toEqual(expectedIn(texts, rename));
  });
});
