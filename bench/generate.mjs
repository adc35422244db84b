// A repository of a given number of apps, with four YAML files for each.
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const URL = 'https://github.com/acme/gitops';

export const git = (cwd, ...args) =>
  execFileSync('git', ['-c', 'user.name=bench', '-c', 'user.email=bench@example.com', ...args], {
    cwd,
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
    stdio: 'pipe',
  }).trim();

const application = (name, path) => `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: ${name}
  namespace: argocd
spec:
  project: default
  destination:
    server: https://kubernetes.default.svc
    namespace: ${name}
  source:
    repoURL: ${URL}
    targetRevision: main
    path: ${path}
`;

const deployment = (name) => `apiVersion: apps/v1
kind: Deployment
metadata:
  name: ${name}
spec:
  selector:
    matchLabels: { app: ${name} }
  template:
    metadata:
      labels: { app: ${name} }
    spec:
      containers:
        - name: main
          image: registry.example.com/${name}:1.0.0
          env:
${Array.from({ length: 120 }, (_, index) => `            - name: SETTING_${index}\n              value: "value ${index}"`).join('\n')}
`;

const configMap = (name, tier) =>
  `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\ndata:\n  tier: ${tier}\n`;

/** With `isBroken`, every app's path has a typo. */
export function generate(directory, apps, isBroken = false) {
  const write = (path, text) => {
    mkdirSync(dirname(join(directory, path)), { recursive: true });
    writeFileSync(join(directory, path), text);
  };
  write('base/kustomization.yaml', 'resources:\n  - settings.yaml\n');
  write('base/settings.yaml', configMap('settings', 'base'));
  for (let index = 0; index < apps; index++) {
    const name = `service-${index}`;
    write(`apps/${name}.yaml`, application(name, `services/${isBroken ? `servce-${index}` : name}`));
    write(`services/${name}/deployment.yaml`, deployment(name));
    write(`services/${name}/settings.yaml`, configMap('settings', name));
    write(
      `services/${name}/kustomization.yaml`,
      `namespace: ${name}\nresources:\n  - ../../base\n  - deployment.yaml\npatches:\n  - path: settings.yaml\n`,
    );
  }
  git(directory, 'init', '-q', '-b', 'main');
  git(directory, 'remote', 'add', 'origin', URL);
  git(directory, 'add', '.');
  git(directory, '-c', 'gc.auto=0', 'commit', '-qm', 'Add the apps');
  git(directory, 'update-ref', 'refs/remotes/origin/main', 'HEAD');
  return directory;
}
