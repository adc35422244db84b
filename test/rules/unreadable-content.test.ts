// Content that a case file cannot hold: binary, or very large.
import { expect, test } from 'vitest';
import { lint } from '../../src/lint.ts';
import { withoutHelm } from '../support/cases.ts';
import { createWorld, type Files, SELF_URL } from '../support/world.ts';

const APP = `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: { name: web }
spec:
  project: default
  destination: { name: in-cluster, namespace: web }
  syncPolicy: { syncOptions: [ServerSideApply=true] }
  source: { repoURL: ${SELF_URL}, path: web }
`;

const configMap = (name: string, data: string): string =>
  `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\ndata:\n  ${data}\n`;

async function verdicts(files: Files): Promise<string[]> {
  const world = await createWorld({ 'acme/gitops': { branches: { main: { 'app.yaml': APP, ...files } } } });
  const { findings, unverified } = await lint({ directory: world.checkout(), env: withoutHelm(world) });
  return [
    ...findings.map(({ severity, rule, file }) => `${severity} ${rule} ${file}`),
    ...unverified.map(({ reason, file }) => `unverified ${reason} ${file}`),
  ];
}

test('a file that git-crypt encrypted is unverified', async () => {
  const encrypted = Buffer.concat([Buffer.from('\0GITCRYPT\0'), Buffer.from([0xc3, 0x28, 0x01, 0xff])]);
  expect(await verdicts({ 'web/secret.yaml': encrypted })).toEqual(['unverified unreadable web/secret.yaml']);
});

test('over 10 MB of manifests is an error only where the install is known to keep that limit', async () => {
  const large = Object.fromEntries(
    Array.from({ length: 11 }, (_, index) => [`web/${index}.yaml`, configMap(`c${index}`, `a: ${'x'.repeat(1e6)}`)]),
  );
  const install = { 'argocd/cm.yaml': configMap('argocd-cm', 'url: https://argocd.example.com') };
  const raised = configMap('argocd-cmd-params-cm', 'reposerver.max.combined.directory.manifests.size: 20M');
  expect(await verdicts(large)).toEqual(['unverified limit app.yaml']);
  expect(await verdicts({ ...large, ...install })).toEqual(['error source/manifest-invalid app.yaml']);
  expect(await verdicts({ ...large, ...install, 'argocd/params.yaml': raised })).toEqual(['unverified limit app.yaml']);
});
