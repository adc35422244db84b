import { assumptionIn, basisOf, type Source } from '../../argocd/application.ts';
import { buildOptionsNode, buildOptionsOf } from '../../argocd/install/install.ts';
import { memoize } from '../../common/memo.ts';
import type { BuildOptions } from '../../kustomize/build-options.ts';
import type { Entry } from '../../kustomize/kustomization.ts';
import type { Model } from '../../load/model.ts';
import type { KustomizationUse } from '../../load/uses.ts';
import { getString } from '../../yaml/node.ts';
import type { Diagnostic } from '../rule.ts';
import { isRenderedByPlugin } from './sources.ts';

/** Adds to a finding in a kustomization the apps that load it. */
export const within = (
  { sources, state, referencedFrom, kustomization }: KustomizationUse,
  diagnostic: Diagnostic,
): Diagnostic => ({
  sources: sources(),
  state,
  referencedFrom,
  // One in the checkout is checked even if no app loads it. An app's own settings are no file of it.
  standsAlone:
    kustomization.paths.length > 0 && (referencedFrom !== undefined || kustomization.tree.origin.kind === 'checkout'),
  ...diagnostic,
});

export const entriesOf = memoize(({ kustomizations }: Model): readonly { use: KustomizationUse; entry: Entry }[] =>
  kustomizations.flatMap((use) => use.kustomization.entries.map((entry) => ({ use, entry }))),
);

/** Whether Argo CD's own kustomize builds it for some app. */
export const isBuiltByArgo = (use: KustomizationUse, model: Model): boolean =>
  use.sources().some((source) => !isRenderedByPlugin(source, model));

export const kustomizeVersionOf = ({ tooling }: Source): string => getString(tooling.settings, 'kustomize', 'version');

type Graded = Pick<Diagnostic, 'severity' | 'sources' | 'related' | 'cause'> & { readonly because: string };

/** Grades something that needs a build flag: an error where, for some app, every install is known to lack it. */
export function gradeFlag(
  use: KustomizationUse,
  model: Model,
  isEnough: (options: BuildOptions) => boolean,
): Graded | undefined {
  const { installs } = model;
  const lacks = (source?: Source): (boolean | undefined)[] =>
    (source ? model.pluginUses(source) : installs.map((install) => ({ install, kind: 'native' }))).map(
      ({ install, kind: taker }) => {
        const options = buildOptionsOf(install, source && kustomizeVersionOf(source));
        const isAsked = source?.tooling.tool === 'plugin';
        if (
          (taker !== 'native' && taker !== 'unverified') ||
          isAsked ||
          (options && (options.refused || isEnough(options)))
        )
          return false;
        return options && taker === 'native' ? true : undefined;
      },
    );
  const settings = installs.map(buildOptionsNode).find(Boolean) ?? installs.find((install) => install.settings)?.at;
  const related = [settings && { at: settings, message: "the install's build options" }];
  const failing = use
    .sources()
    .filter((source) => lacks(source).every((answer) => answer === true) && !assumptionIn(basisOf(source)));
  if (failing.length > 0)
    return { severity: 'error', sources: failing, related, because: 'which the install does not pass' };

  const atRisk = use.sources().filter((source) => lacks(source).some((answer) => answer !== false));
  const answers = use.state === 'unloaded' ? lacks() : atRisk.flatMap(lacks);
  // Of several installs, the one with the flag is most likely the one that builds it.
  if (answers.length === 0 || answers.includes(false)) return undefined;
  const because = answers.includes(true)
    ? 'which the install in this repository does not pass'
    : 'and the repository does not show that Argo CD passes it';
  return { severity: 'warning', sources: atRisk, related, cause: because, because };
}

export const flagHelp = (flag: string, quote: string): string =>
  `Add ${flag} to kustomize.buildOptions in argocd-cm, or state the options as kustomize-build-options in the config file. Kustomize would report: ${quote}`;
