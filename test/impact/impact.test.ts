import { describe, expect, test } from 'vitest';
import { formatMarkdown } from '../../src/format/markdown.ts';
import { formatText } from '../../src/format/text.ts';
import { verdict } from '../../src/report/verdict.ts';
import { app, claim, deployment, FINALIZER, GATE, lintChange, object, PRUNES } from './samples.ts';

const entry = (name, change, objects, more = {}) => ({
  app: name,
  change,
  complete: true,
  deleted: false,
  cluster: 'in-cluster',
  namespace: name,
  objects,
  images: [],
  charts: [],
  ...more,
});
const of = (change, kind, namespace, name, more = {}) => ({
  change,
  group: '',
  kind,
  namespace,
  name,
  deleted: false,
  ...more,
});

const WEB = { 'apps/web.yaml': app('web'), 'web/config.yaml': object('ConfigMap', 'web', 'data: { a: b, c: d }') };

const SHARED_BASE = {
  'base/kustomization.yaml': 'resources: [web.yaml]',
  'base/web.yaml': deployment('acme/web:1.0'),
  ...Object.fromEntries(
    ['dev', 'prod', 'pinned'].flatMap((name) => [
      [`apps/${name}.yaml`, app(name)],
      [
        `${name}/kustomization.yaml`,
        `resources: [../base]\n${name === 'pinned' ? 'images: [{ name: acme/web, newTag: "0.9" }]' : ''}`,
      ],
    ]),
  ),
};

test('an image bump in a shared base is shown once, for the apps that it reaches', async () => {
  const { json, sections, findings, report } = await lintChange(SHARED_BASE, {
    'base/web.yaml': deployment('acme/web:1.1'),
  });
  const images = [{ from: 'acme/web:1.0', to: 'acme/web:1.1' }];
  expect(findings).toEqual([]);
  expect(json.impact).toEqual(
    ['dev', 'prod'].map((name) =>
      entry(name, 'changed', [of('changed', 'Deployment', name, 'web', { group: 'apps' })], { images }),
    ),
  );
  expect(sections.split('This run')[0]).toBe(`### What changes

**\`dev\`, \`prod\`** on \`in-cluster\`, in \`dev\`, \`prod\`

- image \`acme/web\`: \`1.0\` → \`1.1\`
- changes \`Deployment/web\`

<details><summary>Diff of the first (+1 −1)</summary>

\`\`\`diff
# Deployment dev/web
@@ spec.template.spec.containers @@
         app: web
     spec:
       containers:
-      - image: acme/web:1.0
+      - image: acme/web:1.1
         name: web
\`\`\`

</details>

`);
  const text = (showsDiff) => formatText(report, { gate: GATE, color: false, showsDiff });
  expect(text(false)).toContain(
    'changed: dev, prod (on in-cluster, in dev, prod)\n  image acme/web: 1.0 → 1.1\n  changes Deployment/web\n\n',
  );
  expect(text(true)).toContain('  | +      - image: acme/web:1.1\n');
  expect(formatMarkdown(report, { gate: GATE })).not.toContain('```');
});

test('a new app lists its objects', async () => {
  const { json, markdown, findings } = await lintChange(WEB, {
    'apps/api.yaml': app('api', { namespace: 'web' }),
    'api/account.yaml': object('ServiceAccount', 'api'),
  });
  expect([findings, json.impact]).toEqual([
    [],
    [entry('api', 'added', [of('added', 'ServiceAccount', 'web', 'api')], { namespace: 'web' })],
  ]);
  expect(markdown).toContain('**This change adds 1 app**');
  expect(markdown).toContain('**New: `api`** on `in-cluster`, in `web`\n\n- adds `ServiceAccount/api`\n');
  expect(markdown).toContain('+kind: ServiceAccount\n');
});

test('a removed app that its parent prunes is deleted, and the headline says so', async () => {
  const files = {
    ...WEB,
    'root.yaml': app('root', { source: 'path: apps', spec: PRUNES, namespace: 'argocd' }),
    'apps/db.yaml': app('db', { metadata: FINALIZER }),
    'db/claim.yaml': claim('data'),
  };
  const { json, markdown, findings } = await lintChange(files, { 'apps/db.yaml': null, db: null });
  expect(findings).toEqual(['warning change/deletes-app root.yaml:7']);
  const application = of('removed', 'Application', 'argocd', 'db', { group: 'argoproj.io', deleted: true });
  expect(json.impact).toEqual([
    entry('db', 'removed', [of('removed', 'PersistentVolumeClaim', 'db', 'data', { deleted: true })], {
      deleted: true,
    }),
    entry('root', 'changed', [application], { namespace: 'argocd' }),
  ]);
  expect(markdown).toMatch(
    /^## ✅ gitops-lint passed: no new errors, 1 new warning; deletes 1 app and 1 object with data\n/,
  );
  expect(markdown).toContain('- the app `db` (on `in-cluster`, in `db`), with `PersistentVolumeClaim/data`\n');
  expect(markdown.match(/^### .*/gm)).toEqual([
    '### Warnings',
    '### Deleted by Argo CD after the merge',
    '### What changes',
  ]);
});

test('an object that goes to another app is a move, and not a deletion', async () => {
  const files = { ...WEB, 'apps/web.yaml': app('web', { spec: PRUNES }), 'web/claim.yaml': claim('data') };
  const changes = {
    'web/claim.yaml': null,
    'apps/db.yaml': app('db', { namespace: 'web' }),
    'db/claim.yaml': claim('data'),
  };
  const { json, sections, findings } = await lintChange(files, changes);
  expect([findings, json.impact]).toEqual([
    [],
    [
      entry('db', 'added', [of('added', 'PersistentVolumeClaim', 'web', 'data', { movedFrom: 'web' })], {
        namespace: 'web',
      }),
      entry('web', 'changed', [of('removed', 'PersistentVolumeClaim', 'web', 'data', { movedTo: 'db' })]),
    ],
  ]);
  expect(sections).toContain('- moves to the app `db`: `PersistentVolumeClaim/data`\n');
  expect(sections).toContain('- takes over from the app `web`: `PersistentVolumeClaim/data`\n');
  expect(sections).toContain('- prunes what moves, unless `db` syncs first\n');
  expect(sections).not.toContain('Deleted');
});

test('an object that moves is compared with what the other app had', async () => {
  const files = { ...WEB, 'web/web.yaml': deployment('acme/web:1') };
  const changes = {
    'web/web.yaml': null,
    'apps/next.yaml': app('next', { namespace: 'web' }),
    'next/web.yaml': deployment('acme/web:2').replaceAll('app: web', 'app: next'),
  };
  const { json, sections, findings } = await lintChange(files, changes);
  expect(findings).toEqual(['warning resource/immutable next/web.yaml:5']);
  expect(json.impact[0]).toMatchObject({ app: 'next', images: [{ from: 'acme/web:1', to: 'acme/web:2' }] });
  expect(sections).toContain('-      - image: acme/web:1\n+      - image: acme/web:2\n');
  expect(sections).not.toContain('prunes');
});

test('the same lines in different fields are different changes, and a name prefix makes none', async () => {
  const sized = (limit, request) =>
    deployment('acme/web:1', `resources: { limits: { cpu: ${limit} }, requests: { cpu: ${request} } }`);
  const apart = await lintChange(
    { 'apps/a.yaml': app('a'), 'a/web.yaml': sized(2, 1), 'apps/b.yaml': app('b'), 'b/web.yaml': sized(4, 2) },
    { 'a/web.yaml': sized(3, 1), 'b/web.yaml': sized(4, 3) },
  );
  expect([apart.findings, apart.sections.match(/^\*\*.*\*\*/gm)]).toEqual([[], ['**`a`**', '**`b`**']]);

  const prefixed = { ...SHARED_BASE, 'dev/kustomization.yaml': 'resources: [../base]\nnamePrefix: dev-' };
  const alike = await lintChange(prefixed, { 'base/web.yaml': deployment('acme/web:1.1') });
  expect([alike.findings, alike.sections.match(/^\*\*.*\*\*/gm)]).toEqual([[], ['**`dev`, `prod`**']]);
  expect(alike.sections).toContain('- these are the names in `dev`;');
});

test.each([
  ['labels: { app: web, chart: blue }', 'labels: { app: web, chart: green }', 1],
  ['labels: { app: web, chart: web-1.0.0 }', 'labels: { app: web, chart: web-1.1.0 }', 0],
  ...[
    ['commit-hash', 1],
    ['checksum/config', 0],
  ].map(([key, count]) => [
    ...['a', 'b'].map((digit) => `labels: { app: web }, annotations: { ${key}: ${digit.repeat(40)} }`),
    count,
  ]),
])("a pod's {%s} to {%s} alters %i apps", async (before, after, count) => {
  const side = (text) => ({ 'web/web.yaml': deployment('acme/web:1').replace('labels: { app: web }', text) });
  const { json, findings } = await lintChange({ ...WEB, ...side(before) }, side(after));
  expect([findings, json.impact.length]).toEqual([[], count]);
});

test("a hash that moves in a Job's template is a change, which Kubernetes refuses", async () => {
  const job = `apiVersion: batch/v1
kind: Job
metadata: { name: migrate }
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{ name: a, image: a, envFrom: [{ configMapRef: { name: settings } }] }]
`;
  const side = (size) => ({
    'web/kustomization.yaml': `resources: [job.yaml]\nconfigMapGenerator: [{ name: settings, literals: [size=${size}] }]`,
  });
  const { findings, sections } = await lintChange({ ...WEB, 'web/job.yaml': job, ...side(1) }, side(2));
  expect(findings).toEqual(['warning resource/immutable web/job.yaml:8']);
  expect(sections).toContain('- changes `ConfigMap/settings`, `Job/migrate`\n');
});

test.each([
  ['the app', 'syncPolicy: { syncOptions: [Force=true] }', '', ['warning resource/immutable web/secret.yaml:4']],
  ['the object', '', 'annotations: { argocd.argoproj.io/sync-options: Force=true }', []],
])('Force=true on %s', async (_, spec, metadata, expected) => {
  const side = (type) => ({ 'web/secret.yaml': object('Secret', 'login', `type: ${type}`, metadata) });
  const { findings } = await lintChange({ 'apps/web.yaml': app('web', { spec }), ...side('a') }, side('b'));
  expect(findings).toEqual(expected);
});

test("a Secret's value is shown neither in a finding's line nor as text inside another object", async () => {
  const side = (value) => ({
    'web/secret.yaml': object('Secret', 'login', `immutable: true\nstringData: { password: ${value} }`),
    'web/config.yaml': object('ConfigMap', 'web', `data: { a: '{"kind":"Secret","stringData":{"a":"${value}"}}' }`),
  });
  const { report, findings } = await lintChange({ ...WEB, ...side('hunter1') }, side('hunter2'));
  const text = formatText(report, { gate: GATE, color: false, showsDiff: true });
  expect(findings).toEqual(['warning resource/immutable web/secret.yaml:5']);
  expect(text).toContain('stringData: { password: ******* }');
  expect(text).not.toContain('hunter');
});

test('a changed Secret shows which keys changed, and no value', async () => {
  const secret = (pairs) => object('Secret', 'login', `stringData: { ${pairs} }`);
  const wrapped = (value) =>
    `apiVersion: example.com/v1\nkind: Wrapper\nmetadata: { name: w }\nspec: { manifest: { kind: Secret, data: { key: ${value} } } }`;
  const files = {
    ...WEB,
    'web/secret.yaml': secret('same: hunter1, edited: hunter2, gone: hunter3'),
    'web/w.yaml': wrapped('hunter6'),
  };
  const changes = {
    'web/secret.yaml': secret('same: hunter1, edited: hunter4, fresh: hunter5'),
    'web/w.yaml': wrapped('hunter7'),
  };
  const { json, markdown, report } = await lintChange(files, changes);
  expect(json.impact).toEqual([
    entry('web', 'changed', [
      of('changed', 'Secret', 'web', 'login'),
      of('changed', 'Wrapper', 'web', 'w', { group: 'example.com' }),
    ]),
  ]);
  expect(markdown).toContain(
    '-  edited: (hidden)\n-  gone: (hidden)\n+  edited: (hidden, changed)\n+  fresh: (hidden)\n   same: (hidden)\n',
  );
  expect(
    markdown + JSON.stringify(json) + formatText(report, { gate: GATE, color: false, showsDiff: true }),
  ).not.toContain('hunter');
});

test('a generated ConfigMap whose hash moves is one changed object', async () => {
  const kustomization = (size) =>
    `resources: [web.yaml]\nconfigMapGenerator: [{ name: settings, literals: [size=${size}] }]`;
  const files = {
    'apps/web.yaml': app('web', { spec: PRUNES }),
    'web/kustomization.yaml': kustomization('small'),
    'web/web.yaml': deployment('acme/web:1', 'envFrom: [{ configMapRef: { name: settings } }]'),
  };
  const { json, markdown } = await lintChange(files, { 'web/kustomization.yaml': kustomization('large') });
  expect(json.impact).toEqual([
    entry('web', 'changed', [of('changed', 'ConfigMap', 'web', expect.stringMatching(/^settings-\w{10}$/))]),
  ]);
  expect(markdown).toContain('-  size: small\n+  size: large\n');
});

test.each([
  ['a file that no app reads', { 'README.md': 'text' }],
  [
    'the order of keys, and comments',
    { 'web/config.yaml': `# note\n${object('ConfigMap', 'web', 'data: { c: d, a: "b" }')}` },
  ],
  ["an object's file", { 'web/config.yaml': null, 'web/other.yaml': WEB['web/config.yaml'] }],
])('a change to %s alters no app, and says so in one line', async (_, changes) => {
  const { json, markdown } = await lintChange(WEB, changes);
  expect([json.impact, markdown.includes('###')]).toEqual([[], false]);
  expect(markdown).toMatch(/^\*\*This change alters no app\*\*\. Compared with `main` at `\w+`\.$/m);
});

test('a broken app loses no objects, and coverage is said to fall', async () => {
  const files = { ...WEB, 'apps/web.yaml': app('web', { spec: PRUNES }), 'web/claim.yaml': claim('data') };
  const { json, markdown, findings } = await lintChange(files, {
    'web/claim.yaml': 'apiVersion: v1\nkind: a: b\nmetadata: {}',
  });
  expect([findings, json.impact]).toEqual([
    ['error yaml/syntax web/claim.yaml:2'],
    [entry('web', 'changed', [], { complete: false })],
  ]);
  expect(markdown).toContain('Coverage falls: `web` was fully rendered before this change');
});

test("a change to a plugin's folder alters its app, whose objects are not known", async () => {
  const files = { 'apps/web.yaml': app('web', { source: 'path: web, plugin: { name: cue }' }), 'web/main.cue': 'a' };
  const { json, sections } = await lintChange(files, { 'web/main.cue': 'b' });
  expect(json.impact).toEqual([entry('web', 'changed', [], { complete: false })]);
  expect(sections).toContain(
    '- what it reads changes, but it is not fully rendered (`plugin`), so its objects were not compared\n',
  );
});

test("another repository's content is said to change, and not quoted", async () => {
  const pinned = (tag) =>
    app('web', { repoURL: 'https://github.com/acme/private', source: `path: ., targetRevision: ${tag}` });
  const tags = { v1: { 'web.yaml': deployment('hunter:1') }, v2: { 'web.yaml': deployment('hunter:2') } };
  const { json, markdown } = await lintChange(
    { 'apps/web.yaml': pinned('v1') },
    { 'apps/web.yaml': pinned('v2') },
    (world) => world.add('acme/private', { branches: { main: {} }, tags }),
  );
  expect(json.impact).toEqual([
    entry('web', 'changed', [of('changed', 'Deployment', 'web', 'web', { group: 'apps' })]),
  ]);
  expect(markdown).toContain('+(not quoted, changed)');
  expect(markdown).not.toMatch(/hunter|containers/);
});

test("a move of Argo CD's own version is said", async () => {
  const install = (tag) =>
    `resources: [https://raw.githubusercontent.com/argoproj/argo-cd/${tag}/manifests/install.yaml]`;
  const { json, markdown } = await lintChange(
    { ...WEB, 'argocd/kustomization.yaml': install('v3.0.0') },
    { 'argocd/kustomization.yaml': install('v3.1.0') },
  );
  expect(json.summary.change.upgrade).toEqual({ from: '3.0.0', to: '3.1.0' });
  expect(markdown).toContain('It moves Argo CD itself from `3.0.0` to `3.1.0`');
});

test('to fit a limit the diffs go first, then the apps, and the findings stay', async () => {
  const names = Array.from({ length: 30 }, (_, index) => `app-${index}`);
  const side = (word) =>
    Object.fromEntries(
      names.map((name) => [`${name}/a.yaml`, object('ConfigMap', name, `data: { a: ${name}-${word.repeat(200)} }`)]),
    );
  const apps = Object.fromEntries(names.map((name) => [`apps/${name}.yaml`, app(name)]));
  const { report } = await lintChange(
    { ...apps, ...side('a') },
    { ...side('b'), 'apps/gone.yaml': app('gone', { namespace: 'app-0' }) },
  );
  for (const [maxBytes, cut] of [
    [8000, /:\*\* \d+ diffs not shown/],
    [2000, /:\*\* \d+ changed apps, \d+ diffs not shown/],
  ]) {
    const text = formatMarkdown(report, { gate: GATE, showsDiff: true, maxBytes });
    expect(Buffer.byteLength(text)).toBeLessThanOrEqual(maxBytes);
    expect(text).toMatch(cut);
    expect(text).toContain('source/path-missing');
    expect(text.match(/<details>/g)?.length).toBe(text.match(/<\/details>/g)?.length);
  }
});

describe('unverified items', () => {
  const far = (name, path = name) =>
    app(name, { repoURL: 'https://git.example.com/acme/other', source: `path: ${path}`, namespace: 'web' });
  const FILES = { ...WEB, 'apps/old.yaml': far('old'), 'apps/touched.yaml': far('touched') };
  const NEW = { failOn: 'error', failOnUnverified: ['new'] };

  test('that the change adds or touches come first, and the rest are a count', async () => {
    const { json, markdown, report } = await lintChange(FILES, {
      'apps/zero.yaml': far('zero'),
      'apps/touched.yaml': far('touched', 'b'),
    });
    expect(json.unverified.map((item) => [item.file, item.new])).toEqual([
      ['apps/old.yaml', false],
      ['apps/touched.yaml', false],
      ['apps/zero.yaml', true],
    ]);
    expect(markdown).toMatch(
      /apps\/zero.yaml:7.*\(new\)\n.*apps\/touched.yaml:7[\s\S]*<summary>1 older unverified item.*\n\n.*apps\/old.yaml/,
    );
    expect(verdict(report, NEW)).toMatchObject({
      passed: false,
      headline: expect.stringContaining('1 new unverified (fail-on-unverified: new)'),
    });
  });

  test('are new for the app that the change adds, wherever in a file it stands', async () => {
    const { json } = await lintChange(FILES, { 'apps/old.yaml': `${far('first')}---\n${far('old')}` });
    expect(json.unverified.filter((item) => item.new)).toMatchObject([{ file: 'apps/old.yaml', line: 7 }]);
  });

  test('are not new because their app goes to another file', async () => {
    const both = { ...WEB, 'apps/old.yaml': `${far('old')}---\n${far('other')}` };
    const { json } = await lintChange(both, { 'apps/old.yaml': far('old'), 'apps/other.yaml': far('other') });
    expect(json.unverified.map((item) => item.new)).toEqual([false, false]);
  });

  test('are not new because their line or their file moves', async () => {
    const changes = {
      'apps/old.yaml': null,
      'apps/moved.yaml': far('old'),
      'apps/touched.yaml': `# note\n${far('touched')}`,
    };
    const { report } = await lintChange(FILES, changes);
    expect(verdict(report, NEW)).toMatchObject({
      passed: true,
      headline: expect.stringMatching(/^Passed: no new errors; /),
    });
  });
});
