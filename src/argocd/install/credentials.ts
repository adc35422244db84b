// Which credentials kustomize has when it clones a remote base.

import { memoize } from '../../common/memo.ts';
import { parseRepoUrl } from '../../tree/repo-url.ts';
import { getRaw, walk } from '../../yaml/edit.ts';
import { get, getItems, getString, isText, isTrue, type Node } from '../../yaml/node.ts';
import { hasPlaceholder } from '../../yaml/placeholder.ts';
import type { Source } from '../application.ts';
import { meantUrl } from '../source/repo-url.ts';
import { featureHolds } from '../version.ts';
import type { Install } from './install.ts';
import { scriptOf } from './plugin.ts';
import type { PluginUse } from './plugin-use.ts';
import { mountOver } from './pod.ts';

interface Setting {
  pluginUses(source: Source): readonly (PluginUse & { readonly install: Install })[];
}

const OWN_CREDENTIALS = /\.ssh|gitconfig|netrc|git-credentials|GIT_(ASKPASS|SSH|CONFIG|TOKEN|USERNAME)|insteadOf/i;

const bringsCredentials = memoize((container: Node): boolean =>
  [...walk(container)].some((node) => isText(node) && OWN_CREDENTIALS.test(node.value)),
);

const DEFAULT_ASKPASS_SOCKET = '/tmp/reposerver-ask-pass.sock';

/** Undefined where it is set to something that is not shown. */
function askpassSocketOf(container: Node | undefined): string | undefined {
  const variable = getItems(container, 'env').find((one) => getString(one, 'name') === 'ARGOCD_ASK_PASS_SOCK');
  if (!variable) return get(container, 'envFrom') ? undefined : DEFAULT_ASKPASS_SOCKET;
  const path = getString(variable, 'value');
  return path.startsWith('/') && !hasPlaceholder(path) ? path : undefined;
}

/** Over HTTPS, git asks the repo-server for the password through a socket, which must lie in a volume of both. */
function mayReachAskpass(sidecar: Node, main: Node | undefined): boolean {
  const [own, served] = [askpassSocketOf(sidecar), askpassSocketOf(main)];
  if (own === undefined || served === undefined) return true;
  // Every install mounts `tmp` at /tmp, though a stub or a patch does not show it.
  const servedIn = getString(mountOver(main, served), 'name') || 'tmp';
  return getString(mountOver(sidecar, own), 'name') === servedIn;
}

export interface MissingCredentials {
  /** The plugin is given none, its sidecar cannot ask for them, or they are for another host or transport. */
  readonly kind: 'not-provided' | 'askpass-socket' | 'other-repository';
  readonly message: string;
}

/** Why no install gives this source credentials that fit the base. Undefined if one may. */
export function lacksCredentials(
  cloneUrl: string,
  source: Source,
  { pluginUses }: Setting,
): MissingCredentials | undefined {
  const [base, own] = [parseRepoUrl(cloneUrl), parseRepoUrl(meantUrl(getRaw(source.repoURL)))];
  if (!base || !own || /^https?:\/\/[^/]*:[^/]*@/.test(cloneUrl)) return undefined;
  const isSsh = base.transport === 'ssh';
  const reasons = pluginUses(source).map((use): MissingCredentials | undefined => {
    const { install } = use;
    if (use.kind !== 'native' && use.kind !== 'rendered') return undefined;
    const container = use.kind === 'rendered' && use.sidecar ? use.sidecar.container : install.main;
    if (container && bringsCredentials(container)) return undefined;
    if (use.kind === 'rendered') {
      if (!use.plugin || OWN_CREDENTIALS.test(scriptOf(use.plugin))) return undefined;
      const isProvided =
        isTrue(use.plugin.spec, 'provideGitCreds') && featureHolds(install.versions, 'provideGitCreds') !== 'never';
      const isInherited = !isSsh && featureHolds(install.versions, 'pluginGitCredentials') !== 'never';
      if (!isProvided && !isInherited) {
        const message = `the plugin "${use.plugin.name}" runs kustomize, and Argo CD gives a plugin no git credentials`;
        return { kind: 'not-provided', message };
      }
      if (isProvided && !isSsh && use.sidecar && !mayReachAskpass(use.sidecar.container, install.main)) {
        const message = `the sidecar of the plugin "${use.plugin.name}" does not share the repo-server's askpass socket`;
        return { kind: 'askpass-socket', message };
      }
    }
    if (isSsh !== (own.transport === 'ssh')) {
      const message = `it is cloned over ${isSsh ? 'SSH' : 'HTTPS'}, and kustomize gets only the ${isSsh ? 'HTTPS' : 'SSH'} credentials of the app's own repository`;
      return { kind: 'other-repository', message };
    }
    if (base.host === own.host) return undefined;
    const message = `kustomize gets only the credentials of the app's own repository, which is on ${own.host}`;
    return { kind: 'other-repository', message };
  });
  return reasons.includes(undefined) ? undefined : reasons[0];
}
