// Settings of argocd-cmd-params-cm that a container's flag or environment variable can switch on too.

import { getRaw } from '../../yaml/edit.ts';
import { get, getItems, getString, type Node } from '../../yaml/node.ts';
import { wordsOf } from './pod.ts';

export const NEW_GLOBBING = 'applicationsetcontroller.enable.new.git.file.globbing';
export const HIDDEN_DIRECTORIES = 'reposerver.include.hidden.directories';

const SWITCHES: ReadonlyMap<string, { readonly flag: string; readonly variable: string }> = new Map([
  [
    NEW_GLOBBING,
    {
      flag: '--enable-new-git-file-globbing',
      variable: 'ARGOCD_APPLICATIONSET_CONTROLLER_ENABLE_NEW_GIT_FILE_GLOBBING',
    },
  ],
  [
    HIDDEN_DIRECTORIES,
    { flag: '--include-hidden-directories', variable: 'ARGOCD_REPO_SERVER_INCLUDE_HIDDEN_DIRECTORIES' },
  ],
]);

/** What a container says of a setting, if anything. A flag wins over the variable, which is only its default. */
export function switchIn(container: Node | undefined, parameter: string): boolean | undefined {
  const names = SWITCHES.get(parameter);
  if (!container || !names) return undefined;
  const words = wordsOf(container).flatMap((word) => word.split(/\s+/));
  const flag = words.findLast((word) => word.split('=')[0] === names.flag);
  if (flag) return /^(1|t|true)$/i.test(flag.split('=')[1] ?? 'true');
  // The chart repeats each variable as an optional key of argocd-cmd-params-cm, which hides nothing while it is unset.
  const entries = getItems(container, 'env').filter((entry) => !get(entry, 'valueFrom', 'configMapKeyRef', 'optional'));
  const variable = entries.findLast((entry) => getString(entry, 'name') === names.variable);
  const value = get(variable, 'value');
  return value && getRaw(value).toLowerCase() === 'true';
}
