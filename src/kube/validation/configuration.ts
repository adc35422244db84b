// ConfigMaps and Secrets. No message here quotes a value.

import { isJson } from '../../yaml/json.ts';
import { depending, eachEntry, fields, inQuotes, keyMatches, missing } from './checks.ts';
import type { Check, ObjectField } from './field.ts';
import { DATA_KEY } from './formats.ts';
import type { Family } from './kind.ts';

const MOST_BYTES = 1024 * 1024;

const keys = eachEntry(keyMatches(DATA_KEY));

/** A key in both fields counts once, as the plain one replaces the encoded one in a Secret. */
const fitsInStore =
  (plain: string, encoded: string): Check =>
  (object) => {
    const sizes = new Map([
      ...object.at(encoded).entries.map(({ key, text }) => [key, Buffer.from(text, 'base64').length] as const),
      ...object.at(plain).entries.map(({ key, text }) => [key, Buffer.byteLength(text)] as const),
    ]);
    const total = [...sizes.values()].reduce((sum, size) => sum + size, 0);
    if (total <= MOST_BYTES) return;
    const message = `the ${object.at('kind').text} holds more than 1 MiB of data`;
    object.at('kind').report({ message, advice: `It holds ${total} bytes. Split it, or put the data in an image.` });
  };

const keysAreDistinct: Check = (configMap) => {
  for (const entry of configMap.at('binaryData').entries) {
    if (entry.isEmpty || !configMap.at('data', String(entry.key)).node) continue;
    entry.report({ message: `the key ${inQuotes(String(entry.key))} is in both data and binaryData`, isInKey: true });
  }
};

const entriesOf = (secret: ObjectField): ObjectField[] => [
  ...secret.at('stringData').entries,
  ...secret.at('data').entries,
];

/** The Secret needs one of these keys. */
const hasKey =
  (...names: readonly string[]): Check =>
  (secret) => {
    if (entriesOf(secret).some(({ key }) => names.includes(String(key)))) return;
    const type = secret.at('type');
    const hidden = [secret.at('data').node, secret.at('stringData').node].filter((node) => node?.kind !== 'map');
    const message = `a Secret of type ${type.text} needs the key ${names.map(inQuotes).join(' or ')}`;
    missing(type, { message, basis: hidden });
  };

const holdsJson =
  (name: string): Check =>
  (secret) => {
    hasKey(name)(secret);
    const entry = entriesOf(secret).find(({ key }) => key === name);
    if (!entry || entry.isEmpty) return;
    const text = entry.parent?.key === 'data' ? Buffer.from(entry.text, 'base64').toString() : entry.text;
    // A tool that fills in placeholders may also look inside base64.
    if (!isJson(text) && !/[<$]|\{\{/.test(text)) entry.report({ message: `${name} is not JSON` });
  };

const namesAccount: Check = (secret) => {
  const annotation = secret.at('metadata', 'annotations', 'kubernetes.io/service-account.name');
  if (annotation.isEmpty) missing(annotation);
};

const fitsType = depending('type', {
  'kubernetes.io/tls': fields({}, hasKey('tls.crt'), hasKey('tls.key')),
  'kubernetes.io/basic-auth': hasKey('username', 'password'),
  'kubernetes.io/ssh-auth': hasKey('ssh-privatekey'),
  'kubernetes.io/dockerconfigjson': holdsJson('.dockerconfigjson'),
  'kubernetes.io/dockercfg': holdsJson('.dockercfg'),
  'kubernetes.io/service-account-token': namesAccount,
});

export const CONFIG_KINDS: Family = {
  'v1 ConfigMap': {
    check: fields({ data: keys, binaryData: keys }, keysAreDistinct, fitsInStore('data', 'binaryData')),
  },
  'v1 Secret': { check: fields({ data: keys, stringData: keys }, fitsType, fitsInStore('stringData', 'data')) },
  'v1 ServiceAccount': {},
};
