// Which credentials kustomize has when it clones a remote base.
import { memoize } from '../../common/memo.ts';
import { parseRepoUrl } from '../../tree/repo-url.ts';
import { getRaw, walk } from '../../yaml/edit.ts';
import { isText, isTrue, type Node } from '../../yaml/node.ts';
import type { Source } from '../application.ts';
import { featureHolds } from '../version.ts';
import type { Install } from './install.ts';
import { scriptOf } from './plugin.ts';
import type { PluginUse } from './plugin-use.ts';

interface Setting {
  pluginUses(source: Source): readonly (PluginUse & { readonly install: Install })[];
}

const OWN_CREDENTIALS = /\.ssh|gitconfig|netrc|git-credentials|GIT_(ASKPASS|SSH|CONFIG|TOKEN|USERNAME)|insteadOf/i;

const bringsCredentials = memoize((container: Node): boolean =>
  [...walk(container)].some((node) => isText(node) && OWN_CREDENTIALS.test(node.value)),
);

/** Why no install gives this source credentials that fit the base. Undefined if one may. */
export function lacksCredentials(cloneUrl: string, source: Source, { pluginUses }: Setting): string | undefined {
  const [base, own] = [parseRepoUrl(cloneUrl), parseRepoUrl(getRaw(source.repoURL).trim())];
  if (!base || !own || /^https?:\/\/[^/]*:[^/]*@/.test(cloneUrl)) return undefined;
  const isSsh = base.transport === 'ssh';
  const reasons = pluginUses(source).map((use) => {
    const { install } = use;
    if (use.kind !== 'native' && use.kind !== 'rendered') return undefined;
    const container = use.kind === 'rendered' && use.sidecar ? use.sidecar.container : install.main;
    if (container && bringsCredentials(container)) return undefined;
    if (use.kind === 'rendered') {
      if (!use.plugin || OWN_CREDENTIALS.test(scriptOf(use.plugin))) return undefined;
      const isProvided =
        isTrue(use.plugin.spec, 'provideGitCreds') && featureHolds(install.versions, 'provideGitCreds') !== 'never';
      const isInherited = !isSsh && featureHolds(install.versions, 'pluginGitCredentials') !== 'never';
      if (!isProvided && !isInherited)
        return `the plugin "${use.plugin.name}" runs kustomize, and Argo CD gives a plugin no git credentials`;
    }
    if (isSsh !== (own.transport === 'ssh')) {
      return `it is cloned over ${isSsh ? 'SSH' : 'HTTPS'}, and kustomize gets only the ${isSsh ? 'HTTPS' : 'SSH'} credentials of the app's own repository`;
    }
    return base.host === own.host
      ? undefined
      : `kustomize gets only the credentials of the app's own repository, which is on ${own.host}`;
  });
  return reasons.includes(undefined) ? undefined : reasons[0];
}
