// Our verdict on an object beside the API server's.

import { setTimeout as sleep } from 'node:timers/promises';
import { compileRegexp } from '../../src/golang/regexp.ts';
import { servedVersionsOf } from '../../src/kube/crd.ts';
import { isRefused } from '../../src/kube/schema/violation.ts';
import { validateBuiltIn, validateCustom } from '../../src/kube/validate.ts';
import { objectIdOf } from '../../src/yaml/object-id.ts';
import { parseYaml } from '../../src/yaml/read.ts';

export const MODES = ['client-side', 'server-side'];

const nodeOf = (data) =>
  parseYaml({ path: 'object.json', origin: { kind: 'checkout' }, text: JSON.stringify(data) }).documents[0].node();

export async function install(server, crd) {
  const { refusal } = await server.apply(crd, 'client-side', { dryRun: false });
  if (refusal) throw new Error(refusal);
  const served = { apiVersion: `${crd.spec.group}/${crd.spec.versions[0].name}`, kind: crd.spec.names.kind };
  while (!(await server.collectionOf(served, 'default'))) await sleep(100);
}

/** `error`, `warning` for what a live object or a release may rescue, or `none`. */
export function verdictOn(object, mode, release, crd) {
  const body = nodeOf(object);
  const violations =
    validateBuiltIn(objectIdOf(body), body, release) ??
    validateCustom(objectIdOf(body), body, servedVersionsOf(nodeOf(crd)).get('v1'), compileRegexp);
  if (violations.some((violation) => isRefused(violation, mode === 'server-side'))) return 'error';
  const isWarned = ({ kind }) => kind === 'value' || (kind === 'missing' && mode === 'client-side');
  return violations.some(isWarned) ? 'warning' : 'none';
}

/** One row for each mutation in each mode. */
export async function compare(server, mutations, crd) {
  const rows = [];
  const pending = mutations.values();
  const work = async () => {
    for (const { about, make } of pending) {
      const object = make();
      for (const mode of MODES) {
        const { refusal } = await server.apply(object, mode);
        const verdicts = [server.minor, undefined].map((release) => verdictOn(object, mode, release, crd));
        rows.push({ about: `${about} (${mode})`, mode, refusal, verdict: verdicts[0], withNoRelease: verdicts[1] });
      }
    }
  };
  await Promise.all([work(), work(), work(), work()]);
  return rows;
}
