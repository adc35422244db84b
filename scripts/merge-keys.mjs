// Writes src/kustomize/merge-keys.json from the OpenAPI document of a Kubernetes API server.
//
//   kubectl get --raw /openapi/v2 > openapi.json
//   npm run generate:merge-keys -- openapi.json
//
// The server must be of the release whose schema kustomize carries, which `kustomize openapi info` prints: 1.21.
// A newer one merges lists, such as those of autoscaling/v2, that kustomize replaces.
import { readFileSync, writeFileSync } from 'node:fs';
import { loadSource } from './load-source.mjs';

const [input] = process.argv.slice(2);
if (!input) {
  console.error('Usage: npm run generate:merge-keys -- OPENAPI_JSON');
  process.exit(2);
}

const { mergeTableOf } = await loadSource('src/kube/merge-table.ts');
const { kinds, types } = mergeTableOf(JSON.parse(readFileSync(input, 'utf8')));

const section = (entries) =>
  Object.entries(entries)
    .map(([key, value]) => `    ${JSON.stringify(key)}: ${JSON.stringify(value)}`)
    .sort()
    .join(',\n')
    .replace(/io\.k8s\.(api\.|[\w-]+\.pkg\.apis\.)/g, '');

// The scope of the builtin kinds is in src/kube/key.ts.
const text = `{\n  "kinds": {\n${section(kinds)}\n  },\n  "types": {\n${section(types)}\n  },\n  "clusterScoped": []\n}\n`;
writeFileSync(new URL('../src/kustomize/merge-keys.json', import.meta.url), text);
