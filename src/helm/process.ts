// One confined helm process, and what its ending means.
import { type Confinement, runConfined } from '../common/confined.ts';
import { maskCredentials } from '../common/mask.ts';
import { findProgram } from '../common/program.ts';
import { isUnverified, type UnverifiedReason } from '../common/unverified.ts';

export type HelmResult = { readonly text: string } | { readonly failure: string } | { readonly why: UnverifiedReason };

const MOST_MESSAGE_LENGTH = 20_000;
const HOMES = ['HOME', 'HELM_CACHE_HOME', 'HELM_CONFIG_HOME', 'HELM_DATA_HOME', 'HELM_PLUGINS', 'KUBECONFIG'];
/** Most renders end before they use this much memory, and take a fifth less time if Go collects no garbage until then. */
const GO_GC_SETTINGS = { GOGC: 'off', GOMEMLIMIT: '256MiB' };

export const unusable = (message: string): HelmResult => ({ why: { reason: 'helm-missing', message } });

export async function runHelm(args: readonly string[], confinement: Confinement): Promise<HelmResult> {
  const path = findProgram('helm', confinement.env);
  if (!path) return unusable('helm is not on PATH');
  const ended = await runConfined({ name: 'helm', path, homes: HOMES, variables: GO_GC_SETTINGS }, args, confinement);
  if (isUnverified(ended)) return { why: ended };
  return ended.succeeded ? { text: ended.stdout } : outcomeOf(ended.stderr, confinement);
}

function outcomeOf(stderr: string, { directory }: Confinement): HelmResult {
  const start = stderr.search(/^Error:/m);
  if (start < 0) return unusable('the helm on PATH does not run with an empty home folder');
  if (stderr.startsWith('Error: unknown flag', start)) return unusable('the chart needs Helm 3.16 or newer');
  // Masked before it is cut, which could leave a password without the "@" that shows it to be one.
  const message = maskCredentials(stderr.slice(start).replace(/^Error: |\s*Use --debug flag.*/gs, ''));
  return { failure: message.replaceAll(directory, '').trim().slice(0, MOST_MESSAGE_LENGTH) };
}
