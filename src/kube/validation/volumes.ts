// A pod's volumes (validateVolumeSource).

import { lazy } from '../../common/memo.ts';
import { atMostOne, between, each, exactlyOne, fields, inReleases, matches, required } from './checks.ts';
import { containerResource, fieldRef } from './containers.ts';
import type { Check } from './field.ts';
import { descendingPath, dnsLabel, notNegativeQuantity } from './formats.ts';
import { claimSpec, csiDriver, hostPath, nfs, sourcesOf } from './storage.ts';

const fileMode: Check = (field) => {
  const { number = 0 } = field;
  if (number >= 0 && number <= 0o777) return;
  const asOctal = /^[0-7]{3}$/.test(String(number)) ? `Did you mean 0${number}? ` : '';
  const advice = `${asOctal}Without a leading zero a mode is decimal, and at most 511.`;
  field.report({ message: `${field.name} ${number} is not a file mode`, advice });
};

const notReserved = matches({
  noun: 'a valid path',
  advice: 'It may not start with "..".',
  test: (text) => !/^\.\.[^/]/.test(text),
});

const filePath = [required, descendingPath, notReserved];
const keyItems = each(fields({ key: required, path: filePath, mode: fileMode }));

const POD_FIELDS = ['metadata.name', 'metadata.namespace', 'metadata.uid', 'metadata.labels', 'metadata.annotations'];

const downwardItems = each(
  fields(
    {
      path: filePath,
      mode: fileMode,
      fieldRef: fieldRef(POD_FIELDS),
      resourceFieldRef: fields({ containerName: required, resource: containerResource }),
    },
    exactlyOne('fieldRef', 'resourceFieldRef'),
  ),
);

const projection = fields(
  {
    secret: fields({ name: required, items: keyItems }),
    configMap: fields({ name: required, items: keyItems }),
    downwardAPI: fields({ items: downwardItems }),
    serviceAccountToken: fields({
      path: [required, inReleases(31, Infinity, descendingPath)],
      expirationSeconds: between(600, 2 ** 32),
    }),
  },
  atMostOne('secret', 'configMap', 'downwardAPI', 'serviceAccountToken'),
);

/** The server drops an image volume where that feature is off. */
const sources = lazy(() => sourcesOf('Volume', ['image']));
const oneSource: Check = (volume) => atMostOne(...sources())(volume);

export const volume: Check = fields(
  {
    name: [required, dnsLabel],
    configMap: fields({ name: required, defaultMode: fileMode, items: keyItems }),
    secret: fields({ secretName: required, defaultMode: fileMode, items: keyItems }),
    downwardAPI: fields({ defaultMode: fileMode, items: downwardItems }),
    projected: fields({ defaultMode: fileMode, sources: each(projection) }),
    emptyDir: fields({ sizeLimit: notNegativeQuantity }),
    persistentVolumeClaim: fields({ claimName: required }),
    csi: fields({ driver: csiDriver }),
    ephemeral: fields({ volumeClaimTemplate: [required, fields({ spec: [required, claimSpec] })] }),
    hostPath,
    nfs,
  },
  oneSource,
);
