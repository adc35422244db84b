// Loads the model of a checkout, and shows what its sources render in a few words.

import { onTestFinished } from 'vitest';
import { DEFAULT_CONFIG } from '../../src/config/config.ts';
import { Helm } from '../../src/helm/run.ts';
import { Jsonnet } from '../../src/jsonnet/run.ts';
import { Downloads } from '../../src/load/downloads.ts';
import { loadModel } from '../../src/load/load.ts';
import { findRoot } from '../../src/tree/checkout/root.ts';
import { openWorkspace } from '../../src/tree/workspace.ts';
import { positionOf } from '../../src/yaml/position.ts';
import { withoutHelm } from '../support/cases.ts';
import { createWorld } from '../support/world.ts';

/** `files` are those of main. With `helm`, the machine's own is on PATH. */
export async function modelOf(files, { helm: hasHelm = false, tags = {} } = {}) {
  const world = await createWorld({ 'acme/gitops': { branches: { main: files }, tags } });
  const env = hasHelm ? world.env : withoutHelm(world);
  const options = { directory: world.checkout(), env };
  const workspace = await openWorkspace(await findRoot(options), options, []);
  const helm = new Helm(env);
  const jsonnet = new Jsonnet(env);
  onTestFinished(async () => {
    jsonnet.close();
    helm.close();
    await workspace.close();
  });
  const downloads = new Downloads(workspace.registries, false);
  const side = { workspace, downloads, tree: workspace.checkout, branch: 'main', defaultBranch: 'main' };
  return (await loadModel({ side, config: DEFAULT_CONFIG, helm, jsonnet, isOffline: false })).model;
}

export const outputOfApp = (model, name) => model.outputOf(model.apps.find(({ label }) => label === name).sources[0]);

const lineOf = (at) => (at ? `${at.file.path}:${positionOf(at).line}` : 'source');

export const brief = ({ objects, gaps, faults }) => ({
  objects: objects.map(({ id }) => `${id.kind} ${id.name}`),
  gaps: gaps.map(({ at, why, hidesApps }) => `${lineOf(at)} ${why.reason ?? why}${hidesApps ? ', hides apps' : ''}`),
  faults: faults.map(({ at, kind }) => `${lineOf(at)} ${kind}`),
});

export const object = (kind, name) => `apiVersion: v1\nkind: ${kind}\nmetadata:\n  name: ${name}\n`;

/** `source` is the rest of the source, in flow style. */
export const app = (name, source, repoURL = 'https://github.com/acme/gitops') => `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: ${name}
spec:
  project: default
  destination: { server: https://kubernetes.default.svc, namespace: web }
  source: { repoURL: ${repoURL}, ${source} }
`;

export const CHART = 'apiVersion: v2\nname: chart\nversion: 1.0.0\n';
