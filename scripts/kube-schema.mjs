// Writes src/kube/schema/built-in.json from the OpenAPI documents of Kubernetes API servers, one for each release.
//
//   kubectl get --raw /openapi/v2 > 1.34.json
//   npm run generate:kube-schema -- 1.21.json ... 1.34.json
//
// The newest release says which kinds there are. The others say when each field came or went.
import { readFileSync, writeFileSync } from 'node:fs';
import { kubeTableOf } from './kube-table.mjs';

const inputs = process.argv.slice(2);
if (inputs.length === 0) {
  console.error('Usage: npm run generate:kube-schema -- OPENAPI_JSON...');
  process.exit(2);
}

const table = kubeTableOf(inputs.map((input) => JSON.parse(readFileSync(input, 'utf8'))));
writeFileSync(new URL('../src/kube/schema/built-in.json', import.meta.url), `${JSON.stringify(table, null, 2)}\n`);
