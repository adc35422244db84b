// A few small files that describe an enormous build. Each ends in a named limit, and the rest is still checked.
import { expect, test } from 'vitest';
import { lint } from '../../src/lint.ts';
import { createWorld } from '../support/world.ts';

const json = JSON.stringify;
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const configMap = (name) => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, data: { key: 'value' } });
const APP = {
  apiVersion: 'argoproj.io/v1alpha1',
  kind: 'Application',
  metadata: { name: 'a'.repeat(60) },
  spec: {
    project: 'default',
    source: { repoURL: 'https://github.com/acme/gitops', path: 'other' },
    destination: { server: 'https://kubernetes.default.svc' },
  },
};

/** Folders 0 to `depth`, each of which leads to the next. */
const chain = (depth, layer, last) =>
  Object.fromEntries([
    ...times(depth, (index) => layer(`../${index + 1}`)).flatMap((files, index) =>
      Object.entries(files).map(([path, fields]) => [`bomb/${index}/${path}kustomization.yaml`, json(fields)]),
    ),
    [`bomb/${depth}/kustomization.yaml`, json(last)],
  ]);
const onApp = (fields, objects = []) => ({
  'bomb/kustomization.yaml': json({ resources: ['app.yaml'], ...fields }),
  'bomb/app.yaml': [APP, ...objects].map((object) => json(object)).join('\n---\n'),
});
const operations = (list, target = {}) => ({ patches: [{ target, patch: json(list) }] });
const replacing = (fieldPath, fieldPaths) => ({
  source: { kind: 'Application', fieldPath },
  targets: [{ select: {}, fieldPaths, options: { create: true } }],
});
const GENERATED = { configMapGenerator: [{ name: 'a' }] };
const doubled = (next) => ({ '': { kind: 'Component', components: [next, next] } });

const BOMBS = {
  'a deep chain of bases': [/nested more than 200/, chain(600, (next) => ({ '': { resources: [next] } }), GENERATED)],
  'components that each list the next twice': [/steps/, chain(60, doubled, { kind: 'Component', resources: [] })],
  'a prefix applied without end': [
    /a name grows/,
    chain(60, doubled, {
      kind: 'Component',
      namePrefix: 'p'.repeat(100),
      configMapGenerator: [{ name: 'a', behavior: 'merge' }],
    }),
  ],
  'bases that each take the next under two prefixes': [
    /objects|steps/,
    chain(
      40,
      (next) => ({
        '': { resources: ['a', 'b'] },
        'a/': { namePrefix: 'a', resources: [`../${next}`] },
        'b/': { namePrefix: 'b', resources: [`../${next}`] },
      }),
      GENERATED,
    ),
  ],
  'many labels on many objects': [
    /steps/,
    onApp(
      { labels: times(2000, () => ({ pairs: { a: 'b' } })) },
      times(2000, (index) => configMap(`c${index}`)),
    ),
  ],
  'a patch that copies an object into itself': [
    /grows it beyond/,
    onApp(operations(times(100, (index) => ({ op: 'copy', from: '/spec', path: `/spec/c${index}` })))),
  ],
  'a patch that nests an object in itself': [
    /grows it beyond/,
    onApp(operations(times(5000, () => ({ op: 'copy', from: '/spec', path: '/spec/inner' })))),
  ],
  'replacements that copy an object into itself': [
    /grows it beyond/,
    onApp({ replacements: times(100, (index) => replacing('spec', [`spec.c${index}`])) }),
  ],
  'a patch of a very long list': [
    /steps/,
    onApp({ patches: [{ target: { kind: 'Pod' }, patch: json(configMap('any')) }] }, [
      { ...configMap('long'), kind: 'Pod', spec: { volumes: times(30_000, (index) => ({ name: `v${index}` })) } },
    ]),
  ],
  'a field path without end': [
    /grows it beyond/,
    onApp({ replacements: [replacing('kind', [`spec${'.a'.repeat(50_000)}`])] }),
  ],
  'a selector with huge repeats': [
    /regular expression/,
    onApp(operations([{ op: 'remove', path: '/spec' }], { name: '(.?){1000}'.repeat(100) })),
  ],
  'a field path with huge repeats': [
    /regular expression/,
    onApp({ replacements: [replacing('kind', [`spec.info.[name=${'(a?){1000}'.repeat(100)}].value`])] }),
  ],
};

async function lintBeside(files, findings = []) {
  const world = await createWorld();
  const directory = world.folder({ ...files, 'other/kustomization.yaml': 'resources: [gone.yaml]\n' });
  const report = await lint({ directory, offline: true, repoUrls: [APP.spec.source.repoURL], env: world.env });
  expect(report.findings.map(({ rule, file }) => `${rule} ${file}`)).toEqual([
    'kustomize/file-missing other/kustomization.yaml',
    ...findings,
  ]);
  return report.unverified;
}

test.each(Object.keys(BOMBS))('%s', async (name) => {
  const [words, files] = BOMBS[name];
  const unverified = await lintBeside(files);
  expect(new Set(unverified.map(({ reason }) => reason))).toEqual(new Set(['limit']));
  expect(unverified.map(({ message }) => message).join('\n')).toMatch(words);
});

test('a selector that would backtrack is simply evaluated', async () => {
  const files = onApp(operations([{ op: 'remove', path: '/spec' }], { name: '(a+)+b' }));
  expect(await lintBeside(files, ['kustomize/no-match bomb/kustomization.yaml'])).toEqual([]);
});

test('a value that is handed along a long chain of replacements arrives', async () => {
  const hand = (index) => ({
    source: { name: `c${index}`, fieldPath: 'data.key' },
    targets: [{ select: { name: `c${index + 1}` }, fieldPaths: ['data.key'] }],
  });
  const last = {
    source: { name: 'c1200', fieldPath: 'data.key' },
    targets: [{ select: { kind: 'Application' }, fieldPaths: ['spec.project'] }],
  };
  expect(
    await lintBeside(
      onApp(
        { replacements: [...times(1200, hand), last] },
        times(1201, (index) => configMap(`c${index}`)),
      ),
    ),
  ).toEqual([]);
});
