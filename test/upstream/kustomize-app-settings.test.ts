// An Application's `kustomize` settings, applied by the `kustomize edit` commands that Argo CD runs and by the engine.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { loadAll } from 'js-yaml';
import { expect, onTestFinished, test } from 'vitest';
import { KustomizeBuilder } from '../../src/kustomize/build.ts';
import { KustomizeGraph } from '../../src/kustomize/graph.ts';
import { buildEnvironmentOf, readAppSettings } from '../../src/load/app-overlay.ts';
import { findRoot } from '../../src/tree/checkout/root.ts';
import { openWorkspace } from '../../src/tree/workspace.ts';
import { newText, toData } from '../../src/yaml/edit.ts';
import { parseYaml } from '../../src/yaml/read.ts';
import { yaml } from './kustomize-trees.ts';

const DEPLOYMENT = {
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: { name: 'shop' },
  spec: { template: { spec: { containers: [{ image: 'shop' }, { image: 'zebra:1' }] } } },
};

const KUSTOMIZATION = {
  resources: ['shop.yaml'],
  namePrefix: 'old-',
  commonLabels: { team: 'south' },
  labels: [{ pairs: { tier: 'back' } }],
  commonAnnotations: { note: 'old' },
  replicas: [{ name: 'shop', count: 1 }],
  images: [
    { name: 'zebra', newName: 'ant' },
    { name: 'ant', newTag: '5' },
    { name: 'shop', newName: 'example.com/shop', newTag: '1' },
  ],
};

/** Each has the settings, the command that Argo CD makes of them, and whether the build passes. */
const SETTINGS = [
  [{ namePrefix: 'new-' }, 'set nameprefix -- new-', true],
  [{ nameSuffix: '-new' }, 'set namesuffix -- -new', true],
  [{ namespace: 'team' }, 'set namespace -- team', true],
  [{ images: ['shop:2'] }, 'set image shop:2', true],
  [{ images: ['shop=*:2', 'zebra=host:5000/a@sha256:1'] }, 'set image shop=*:2 zebra=host:5000/a@sha256:1', true],
  [{ images: ['shop=other:*'] }, 'set image shop=other:*', true],
  [{ images: ['example.com/shop:2'] }, 'set image example.com/shop:2', true],
  [{ images: ['shop:$ARGOCD_APP_NAME'] }, 'set image shop:web', true],
  [{ images: ['shop'] }, 'set image shop', false],
  [{ replicas: [{ name: 'shop', count: '3' }] }, 'set replicas shop=3', true],
  [{ replicas: [{ name: 'gone', count: 3 }] }, 'set replicas gone=3', false],
  [{ commonLabels: { app: '$ARGOCD_APP_NAME' } }, 'add label app:web', true],
  [{ commonLabels: { team: 'north' } }, 'add label team:north', false],
  [{ commonLabels: { team: 'north' }, forceCommonLabels: true }, 'add label --force team:north', true],
  [{ commonLabels: { team: 'north' }, labelWithoutSelector: true }, 'add label --without-selector team:north', true],
  [{ commonLabels: { tier: 'front' }, labelWithoutSelector: true }, 'add label --without-selector tier:front', false],
  [
    { commonLabels: { tier: 'front' }, labelWithoutSelector: true, labelIncludeTemplates: true },
    'add label --without-selector --include-templates tier:front',
    true,
  ],
  [{ commonLabels: { a: 'b' }, labelIncludeTemplates: true }, 'add label --include-templates a:b', false],
  [{ commonAnnotations: { a: '$ARGOCD_APP_NAME', b: '"c"' } }, 'add annotation a:$ARGOCD_APP_NAME b:"c"', true],
  [{ commonAnnotations: { a: '$ARGOCD_APP_NAME$$' }, commonAnnotationsEnvsubst: true }, 'add annotation a:web$', true],
  [{ commonAnnotations: { note: 'new' } }, 'add annotation note:new', false],
  [{ commonAnnotations: { note: 'new' }, forceCommonAnnotations: true }, 'add annotation --force note:new', true],
];

async function buildInProcess(directory, settings) {
  const options = { directory, offline: true };
  const workspace = await openWorkspace(await findRoot(options), options, []);
  const facts = { kustomizeMajor: () => 5, may: () => true };
  const graph = new KustomizeGraph(facts);
  const kustomization = await graph.load(workspace.checkout, 'shop');
  const [document] = parseYaml({ path: 'app.yaml', origin: { kind: 'checkout' }, text: yaml(settings) }).documents;
  const { node, faults } = readAppSettings(
    kustomization,
    document.node(),
    buildEnvironmentOf({ app: { name: newText(document.at, 'web') } }),
    facts,
  );
  const overlay = await graph.loadAppOverlay(kustomization, node, faults);
  const { resources, accumulated } = new KustomizeBuilder({}).buildWith(kustomization, overlay);
  await workspace.close();
  const fails = accumulated.faults.length + accumulated.fileFaults.length > 0;
  return fails ? undefined : resources.map(({ body }) => toData(body()));
}

test.each(SETTINGS)('%j', async (settings, command, passes) => {
  const directory = mkdtempSync(join(tmpdir(), 'gitops-lint-settings-'));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  const cwd = join(directory, 'shop');
  mkdirSync(cwd);
  writeFileSync(join(cwd, 'shop.yaml'), yaml(DEPLOYMENT));
  writeFileSync(join(cwd, 'kustomization.yaml'), yaml(KUSTOMIZATION));
  const ours = await buildInProcess(directory, settings);

  const edit = spawnSync('kustomize', ['edit', ...command.split(' ')], { cwd });
  const build = edit.status === 0 ? spawnSync('kustomize', ['build'], { cwd, encoding: 'utf8' }) : edit;
  expect(edit.error).toBeUndefined();
  expect(build.status === 0).toBe(passes);
  expect(ours).toEqual(passes ? loadAll(build.stdout) : undefined);
});
