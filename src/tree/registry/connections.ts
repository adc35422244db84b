// The connections that downloads use: through the proxy that the environment names, or straight to a tested address.

import type { LookupFunction } from 'node:net';
import type { Dispatcher } from 'undici';
import { isPublicAddress } from '../hosts.ts';

export class PrivateAddressError extends Error {}

/** It tests the very answer that is connected to, so a name that changes its address gains nothing. */
export function onlyPublic(lookup: LookupFunction): LookupFunction {
  return (name, options, done) =>
    lookup(name, options, (error, found, family) => {
      if (error) return done(error, []);
      const addresses = typeof found === 'string' ? [found] : found.map(({ address }) => address);
      if (addresses.every(isPublicAddress)) done(null, found, family);
      else done(new PrivateAddressError(`${name} has a private address`), []);
    });
}

/** `lookup` is not used for a proxy, which may well be private. */
export async function openConnections(env: NodeJS.ProcessEnv, lookup: LookupFunction): Promise<Dispatcher> {
  // Loaded on first use, since an offline run would pay for it too.
  const { EnvHttpProxyAgent } = await import('undici');
  const proxyIn = (name: string): string => {
    const value = env[name.toLowerCase()] ?? env[name] ?? '';
    return value === '' || value.includes('://') ? value : `http://${value}`;
  };
  // The agent warns that it is experimental, which tells a user nothing: its version is bundled.
  const { emitWarning } = process;
  process.emitWarning = () => {};
  try {
    return new EnvHttpProxyAgent({
      httpProxy: proxyIn('HTTP_PROXY'),
      httpsProxy: proxyIn('HTTPS_PROXY'),
      noProxy: env.no_proxy ?? env.NO_PROXY ?? '',
      connect: { lookup },
    });
  } finally {
    process.emitWarning = emitWarning;
  }
}
