// Argo CD's rules for what a merge deletes.
import { describe, expect, test } from 'vitest';
import { app, claim, FINALIZER, lintChange, object, PRUNES } from './samples.ts';

const CONFIG = object('ConfigMap', 'config');
const options = (text) => `annotations: { argocd.argoproj.io/sync-options: "${text}" }`;

describe('a claim that an app no longer renders', () => {
  test.each([
    ['automated pruning', PRUNES, '', true],
    ['Delete=false', PRUNES, options('Delete=false'), true],
    ['no pruning', 'syncPolicy: { automated: {} }', '', false],
    ['automation that is switched off', 'syncPolicy: { automated: { prune: true, enabled: false } }', '', false],
    ['Prune=confirm', PRUNES, options('Prune=confirm'), false],
    ["the app's Prune=false", 'syncPolicy: { automated: { prune: true }, syncOptions: [Prune=false] }', '', false],
    ['a hook', PRUNES, 'annotations: { argocd.argoproj.io/hook: PreSync }', false],
  ])('with %s', async (_, spec, metadata, isDeleted) => {
    const files = {
      'apps/db.yaml': app('db', { spec }),
      'db/config.yaml': CONFIG,
      'db/claim.yaml': claim('data', metadata),
    };
    const { deleted, findings } = await lintChange(files, { 'db/claim.yaml': null });
    expect([deleted, findings]).toEqual(
      isDeleted ? [['PersistentVolumeClaim data'], ['warning change/deletes-data apps/db.yaml:7']] : [[], []],
    );
  });

  test.each([
    ['', []],
    [', allowEmpty: true', ['PersistentVolumeClaim data']],
  ])('as its last object, with {prune: true%s}', async (more, expected) => {
    const files = {
      'apps/db.yaml': app('db', { spec: `syncPolicy: { automated: { prune: true${more} } }` }),
      'db/claim.yaml': claim('data'),
    };
    expect((await lintChange(files, { 'db/claim.yaml': '# none' })).deleted).toEqual(expected);
  });

  test('because the app moves to another namespace, and not to another cluster', async () => {
    const files = { 'apps/db.yaml': app('db', { spec: PRUNES }), 'db/claim.yaml': claim('data') };
    const moved = app('db', { spec: PRUNES, namespace: 'store' });
    expect((await lintChange(files, { 'apps/db.yaml': moved })).deleted).toEqual(['PersistentVolumeClaim data']);
    expect((await lintChange(files, { 'apps/db.yaml': moved.replace('in-cluster', 'other') })).deleted).toEqual([]);
  });

  test('is not called deleted if a part of the app was not rendered', async () => {
    const kustomization = (more) =>
      `resources: [config.yaml, "https://git.example.com/acme/other.git//base?ref=v1"${more}]`;
    const files = {
      'apps/db.yaml': app('db', { spec: PRUNES }),
      'db/kustomization.yaml': kustomization(', claim.yaml'),
      'db/config.yaml': CONFIG,
      'db/claim.yaml': claim('data'),
    };
    const { json, findings } = await lintChange(files, {
      'db/kustomization.yaml': kustomization(''),
      'db/claim.yaml': null,
    });
    expect([findings, json.impact]).toMatchObject([
      [],
      [{ complete: false, objects: [{ change: 'removed', deleted: false }] }],
    ]);
  });

  test('can be made an error, and acknowledged on its line', async () => {
    const files = {
      '.gitops-lint.yaml': 'rules:\n  change/*: error\n',
      'apps/db.yaml': app('db', { spec: PRUNES }),
      'db/config.yaml': CONFIG,
      'db/claim.yaml': claim('data'),
    };
    expect((await lintChange(files, { 'db/claim.yaml': null })).findings).toEqual([
      'error change/deletes-data apps/db.yaml:7',
    ]);
    const acknowledged = files['apps/db.yaml'].replace(
      'path: db }',
      'path: db } # gitops-lint-disable-line change/deletes-data -- restored elsewhere',
    );
    const { findings, markdown } = await lintChange(files, { 'db/claim.yaml': null, 'apps/db.yaml': acknowledged });
    expect([findings, markdown]).toEqual([[], expect.stringContaining('deletes 1 object with data')]);
  });
});

const set = ({ path = 'services/*', spec = '', metadata = '' } = {}) => `apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: { name: services, namespace: argocd }
spec:
  generators:
    - git: { repoURL: https://github.com/acme/gitops, revision: main, directories: [{ path: "${path}" }] }
  template:
    metadata: { name: "{{path.basename}}", ${metadata} }
    spec:
      project: default
      destination: { name: in-cluster, namespace: "{{path.basename}}" }
      source: { repoURL: https://github.com/acme/gitops, path: "{{path}}" }
  ${spec}
`;
const SERVICES = { 'services/web/config.yaml': CONFIG, 'services/db/claim.yaml': claim('data') };
const DB = ['app db', 'PersistentVolumeClaim data'];

const install = (parameters) => ({
  'argocd/kustomization.yaml':
    'resources: [https://raw.githubusercontent.com/argoproj/argo-cd/v3.1.0/manifests/install.yaml]\npatches: [path: patch.yaml]',
  'argocd/patch.yaml': object('ConfigMap', 'argocd-cmd-params-cm', `data: { ${parameters} }`),
});

describe('an app that a set no longer generates', () => {
  const KEEPS = { spec: 'syncPolicy: { applicationsSync: create-update }' };
  const POLICY = 'applicationsetcontroller.policy';

  test.each([
    ['the defaults', {}, {}, DB],
    ['create-update', KEEPS, {}, []],
    ['finalizers of its own', { metadata: 'finalizers: [example.com/other]' }, {}, []],
    [
      'the finalizer, though resources are to be preserved',
      { metadata: FINALIZER, spec: 'syncPolicy: { preserveResourcesOnDeletion: true }' },
      {},
      DB,
    ],
    ["the controller's create-only", {}, install(`${POLICY}: create-only`), []],
    ["the controller's sync over its create-update", KEEPS, install(`${POLICY}: sync`), DB],
    [
      'an override of that',
      KEEPS,
      install(`${POLICY}: sync, applicationsetcontroller.enable.policy.override: "true"`),
      [],
    ],
  ])('with %s', async (_, settings, more, expected) => {
    const { deleted, findings } = await lintChange(
      { 'set.yaml': set(settings), ...SERVICES, ...more },
      { 'services/db': null },
    );
    expect([deleted, findings]).toEqual([
      expected,
      expected.length > 0 ? ['warning change/deletes-app set.yaml:6'] : [],
    ]);
  });

  test('a typo in the generator deletes them all, in one finding', async () => {
    const { report, markdown } = await lintChange(
      { 'set.yaml': set(), ...SERVICES },
      { 'set.yaml': set({ path: 'service/*' }) },
    );
    expect(report.findings.map(({ rule }) => rule).sort()).toEqual(['appset/no-match', 'change/deletes-app']);
    expect(markdown).toContain(
      'this change deletes 2 apps with their resources, among them 1 object with data: `db`, `web`',
    );
    expect(markdown).toMatch(/^## .*; deletes 2 apps and 1 object with data\n/);
  });

  test('is deleted on each cluster, though the clusters are not known', async () => {
    const perCluster = set()
      .replace(/- (git: .*)/, '- matrix: { generators: [{ clusters: {} }, { $1 }] }')
      .replace('name: "{{path.basename}}"', 'name: "{{name}}-{{path.basename}}"')
      .replace('name: in-cluster', 'server: "{{server}}"')
      .replace('project: default', `project: default\n      ${PRUNES}`);
    const files = { 'set.yaml': perCluster, ...SERVICES, 'services/web/claim.yaml': claim('cache') };
    const removed = await lintChange(files, { 'services/db': null });
    expect(removed.findings).toEqual(['warning change/deletes-app set.yaml:6']);
    expect(removed.report.findings[0].message).toContain(
      '"services (services/db)" with its resources, on each cluster',
    );
    const pruned = await lintChange(files, { 'services/web/claim.yaml': null });
    expect([pruned.findings, pruned.deleted]).toEqual([
      ['warning change/deletes-data set.yaml:13'],
      ['PersistentVolumeClaim cache'],
    ]);
  });

  test('a set that fails deletes nothing', async () => {
    const broken = set({ spec: 'goTemplate: true' });
    const { deleted, report } = await lintChange(
      { 'set.yaml': set(), ...SERVICES },
      { 'set.yaml': broken, 'services/db': null },
    );
    expect([deleted, new Set(report.findings.map(({ rule }) => rule))]).toEqual([[], new Set(['appset/template'])]);
  });
});

describe('an app that its parent no longer renders', () => {
  const ROOT = { 'root.yaml': app('root', { source: 'path: apps', spec: PRUNES }), 'apps/config.yaml': CONFIG };

  test('takes its own children along, and spares what is marked', async () => {
    const files = {
      ...ROOT,
      'apps/team.yaml': app('team', { metadata: FINALIZER }),
      'team/set.yaml': set(),
      ...SERVICES,
      'services/db/kept.yaml': claim('kept', options('Delete=false')),
      'services/db/helm.yaml': claim('helm', 'annotations: { helm.sh/resource-policy: keep }'),
      'services/db/claim.yaml': claim('data', options('Prune=false')),
    };
    const { deleted, findings } = await lintChange(files, { 'apps/team.yaml': null });
    expect(findings).toEqual(['warning change/deletes-app root.yaml:7']);
    expect(deleted).toEqual([
      ...DB,
      'Application team',
      'app team',
      'ApplicationSet services',
      'app web',
      'ConfigMap config',
    ]);
  });

  test('because its set is renamed is deleted and made anew', async () => {
    const { json, report } = await lintChange(
      { ...ROOT, 'apps/set.yaml': set(), 'services/db/claim.yaml': claim('data') },
      { 'apps/set.yaml': set().replace('name: services', 'name: renamed') },
    );
    expect(report.findings).toMatchObject([{ help: expect.stringContaining('preserveResourcesOnDeletion') }]);
    expect(json.impact.map(({ app, change }) => `${change} ${app}`)).toEqual([
      'added db',
      'removed db',
      'changed root',
    ]);
  });

  test('stays if its set has a finalizer and may not delete apps', async () => {
    const keeping = set({ spec: 'syncPolicy: { applicationsSync: create-update }' }).replace(
      'namespace: argocd',
      `namespace: argocd, ${FINALIZER}`,
    );
    const files = { ...ROOT, 'apps/set.yaml': keeping, ...SERVICES };
    const { deleted, findings } = await lintChange(files, { 'apps/set.yaml': null });
    expect([deleted, findings]).toEqual([['ApplicationSet services'], []]);
  });

  test('stays if no app applies it', async () => {
    const files = { 'apps/db.yaml': app('db', { metadata: FINALIZER }), 'db/claim.yaml': claim('data') };
    const { deleted, findings, sections } = await lintChange(files, { 'apps/db.yaml': null });
    expect([deleted, findings]).toEqual([[], []]);
    expect(sections).toContain('**Removed: `db`**');
  });
});
