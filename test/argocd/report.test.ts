// What the markers of a case cannot state: related locations, the apps that a fault breaks, and the version's source.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parseCase } from '../support/case-file.ts';
import { lintCase } from '../support/cases.ts';

const run = (name: string) =>
  lintCase(parseCase(readFileSync(new URL(`../cases/install/${name}.case`, import.meta.url), 'utf8')));

test('a fault in plugin.yaml lists the apps that it breaks and the links that lead to it', async () => {
  const { findings } = await run('plugin-generate-without-command');
  expect(findings.map(({ apps, related }) => [apps, related.map(({ line, message }) => `${line} ${message}`)])).toEqual(
    [[['web'], ['9 the sidecar "render"', '21 the mount of its plugin.yaml', '28 the volume behind that mount']]],
  );
});

test.each([
  ['form-plain-manifests', '3.1.0', 'argocd/server.yaml:10'],
  ['form-git-base-on-release-branch', '2.9', 'argocd/kustomization.yaml:2'],
  ['form-chart-range', '2.8', 'apps/argocd.yaml:10'],
  ['form-chart-custom-image', '2.7', 'apps/argocd.yaml:10'],
  ['form-wrapper-chart', '3.1', 'argocd/Chart.yaml:5'],
  ['form-inflated-chart-patched', '3.1', 'argocd/kustomization.yaml:4'],
  ['upgrade-by-flag', '3.1', 'the argocd-version option'],
  ['form-no-install', null, expect.stringContaining('does not show it')],
])('%s is judged as Argo CD %s', async (name, version, from) => {
  expect((await run(name)).summary.argocd).toEqual({ version, from });
});
