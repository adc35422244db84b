import type { Source } from '../../argocd/application.ts';
import { memoize } from '../../common/memo.ts';
import type { Entry } from '../../kustomize/kustomization.ts';
import type { Model } from '../../load/model.ts';
import type { KustomizationUse } from '../../load/uses.ts';
import { getString } from '../../yaml/node.ts';
import { mayBeRenderedByPlugin } from './sources.ts';

/** Kustomize's error for a folder with no kustomization file. */
export const NO_KUSTOMIZATION = "unable to find one of 'kustomization.yaml', 'kustomization.yml' or 'Kustomization'";

export const NO_SUCH_FILE = 'no such file or directory';

/** Every entry of every kustomization. */
export const entriesOf = memoize(({ kustomizations }: Model): readonly { use: KustomizationUse; entry: Entry }[] =>
  kustomizations.flatMap((use) => use.kustomization.entries.map((entry) => ({ use, entry }))),
);

/** Whether Argo CD's own kustomize builds it for some app. */
export const isBuiltByArgo = (use: KustomizationUse, model: Model): boolean =>
  use.sources().some((source) => !mayBeRenderedByPlugin(source, model));

/** The `kustomize.version` that an app asks for, or nothing. */
export const kustomizeVersionOf = ({ tooling }: Source): string => getString(tooling.settings, 'kustomize', 'version');
