import { expect, test } from 'vitest';
import { noiseOf } from '../../src/argocd/install/plugin-output.ts';
import { parseYaml } from '../../src/yaml/read.ts';

function noise(...command) {
  const text = JSON.stringify({ generate: { command } });
  const spec = parseYaml({ path: 'plugin.yaml', origin: { kind: 'checkout' }, text }).documents[0].node();
  return noiseOf({ spec })?.command;
}

test.each([
  ['helm dependency build && helm template .', 'helm dependency build'],
  ['helm dep up 2>/dev/null; helm template .', 'helm dep up'],
  ['helm repo add a "$URL" 2>&1\nhelm template a/b', 'helm repo add'],
  ['helm template . --dependency-update', 'helm template'],
  ['if [ -f package.json ]; then npm ci; fi; node main.js', 'npm ci'],
  ['echo "Rendering the chart..."\nhelm template .', 'echo'],
])('%j prints more than manifests', (script, command) => {
  expect(noise('/bin/bash', '-ec', script)).toBe(command);
});

test.each([
  'helm dependency build >/dev/null && helm template .',
  'helm dependency build >&2; helm template .',
  'helm dependency build 2>&1 >/dev/null; helm template .',
  'log=$(helm dependency build); helm template .',
  '{ helm repo add a b; helm dependency build; } > /dev/null; helm template .',
  'exec 3>&1 1>&2; helm dependency build; helm template . >&3',
  '# helm dependency build\nhelm template .',
  'echo "$ARGOCD_ENV_VALUES" | helm template . -f -',
  'helm template a; echo "---"; echo "kind: List"',
  'test -f Chart.yaml || { echo no chart; exit 1; }; helm template .',
])('%j does not', (script) => {
  expect(noise('sh', '-c', script)).toBeUndefined();
});

test('only a shell is taken to run its argument', () => {
  expect(noise('python3', '-c', 'echo hello')).toBeUndefined();
});
