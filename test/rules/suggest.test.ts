import { expect, test } from 'vitest';
import { nearest } from '../../src/common/suggest.ts';

test.each([
  ['wbe', 'web'],
  ['tnaka', 'tanka'],
  ['chekout', 'checkout'],
  ['Services', 'services'],
  ['certmanager', 'cert-manager'],
  ['cert_manager', 'cert-manager'],
  ['helm-controler', 'helm-controller'],
  ['kube-promethues-stack', 'kube-prometheus-stack'],
  ['recursive', 'recurse'],
  ['valuesFile', 'valueFiles'],
  ['tanka-v1', 'tanka-v1.0'],
  ['v1.2.4', 'v1.2.3'],
  ['patchStrategicMerges', 'patchesStrategicMerge'],
])('%s is a typo of %s', (wanted, meant) => {
  expect(nearest(wanted, ['something-else', meant])).toBe(meant);
});

test.each([
  ['cloud-controller', 'unifi-controller'],
  ['external-dns', 'external-secrets'],
  ['prometheus-operator', 'prometheus-adapter'],
  ['cluster-dev', 'cluster-prod'],
  ['production', 'rd-production'],
  ['minio', 'mimir'],
  ['dev', 'demo'],
  ['namePrefix', 'nameSuffix'],
  ['a', 'b'],
  ['web', 'web'],
])('%s is no typo of %s', (wanted, other) => {
  expect(nearest(wanted, [other])).toBeUndefined();
});

test('the candidate with the fewest edits wins', () => {
  expect(nearest('checkouts', ['chekout', 'checkout'])).toBe('checkout');
});
