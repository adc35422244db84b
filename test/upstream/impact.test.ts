// The impact of a chart bump, rendered by the real Helm.
import { expect, test } from 'vitest';
import { app, lintChange } from '../impact/samples.ts';
import { chartFiles, STABLE } from '../registry/samples.ts';

const LABELS =
  'labels: { helm.sh/chart: "web-{{ .Chart.Version }}", app.kubernetes.io/version: "{{ .Chart.Version }}" }';
const TEMPLATES = {
  'templates/config.yaml': `apiVersion: v1\nkind: ConfigMap\nmetadata: { name: web, ${LABELS} }\ndata: { token: "{{ randAlpha 9 }}" }\n`,
  'templates/account.yaml':
    'apiVersion: v1\nkind: ServiceAccount\nmetadata: { name: "web-{{ randAlpha 5 | lower }}" }\n',
  'templates/web.yaml': `apiVersion: apps/v1
kind: Deployment
metadata: { name: web, ${LABELS} }
spec:
  selector: { matchLabels: { app: web } }
  template:
    metadata:
      labels: { app: web }
      annotations: { checksum/config: "{{ .Chart.Version | sha256sum }}" }
    spec:
      containers: [{ name: web, image: "acme/web:{{ .Chart.Version }}" }]
`,
};

test('a chart bump shows the versions and the image, and neither labels, checksums nor random values', async () => {
  const pinned = (version) => ({
    'web.yaml': app('web', { repoURL: STABLE, source: `chart: web, targetRevision: ${version}` }),
  });
  const { json, sections, findings } = await lintChange(pinned('1.0.0'), pinned('1.x'), ({ web }) => {
    for (const version of ['1.0.0', '1.1.0']) web.chart(STABLE, 'web', version, chartFiles('web', version, TEMPLATES));
  });
  expect([findings, json.unverified]).toEqual([[], []]);
  expect(json.impact).toEqual([
    {
      app: 'web',
      change: 'changed',
      complete: true,
      deleted: false,
      cluster: 'in-cluster',
      namespace: 'web',
      objects: [
        { change: 'changed', group: 'apps', kind: 'Deployment', namespace: 'web', name: 'web', deleted: false },
      ],
      images: [{ from: 'acme/web:1.0.0', to: 'acme/web:1.1.0' }],
      charts: [{ name: 'web', from: '1.0.0', to: '1.1.0' }],
    },
  ]);
  expect(sections).toContain('- chart `web`: `1.0.0` → `1.1.0`\n- image `acme/web`: `1.0.0` → `1.1.0`\n');
  expect(sections.match(/^[+-] {2}.*/gm)).toEqual([
    '-    targetRevision: 1.0.0',
    '+    targetRevision: 1.x',
    '-      - image: acme/web:1.0.0',
    '+      - image: acme/web:1.1.0',
  ]);
});

test('an edit beside a random word of the same text is a change', async () => {
  const template =
    'apiVersion: v1\nkind: ConfigMap\nmetadata: { name: web }\ndata: { conf: "size={{ .Values.size }} key={{ randAlpha 9 }}" }';
  const files = {
    'web.yaml': app('web'),
    'web/Chart.yaml': 'apiVersion: v2\nname: web\nversion: 1.0.0',
    'web/values.yaml': 'size: 1',
    'web/templates/config.yaml': template,
  };
  const { sections, findings } = await lintChange(files, { 'web/values.yaml': 'size: 5' });
  expect(findings).toEqual([]);
  expect(sections).toContain('-  conf: size=1 (differs on each render)\n+  conf: size=5 (differs on each render)\n');
});
