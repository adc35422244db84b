// What needs a flag of `kustomize build`, and whether the install passes it.

import { assumptionIn, basisOf, type Source } from '../../argocd/application.ts';
import { buildOptionsNode, buildOptionsOf, type Install } from '../../argocd/install/install.ts';
import type { PluginUse } from '../../argocd/install/plugin-use.ts';
import type { BuildOptions } from '../../kustomize/build-options.ts';
import type { Model } from '../../load/model.ts';
import type { KustomizationUse } from '../../load/uses.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { kustomizeVersionOf } from './uses.ts';

/** To spread into a diagnostic. `because` ends its message. */
export type FlagGrade = Pick<Diagnostic, 'severity' | 'sources' | 'related' | 'groupKey' | 'hasSharedCause'> & {
  readonly because: string;
};

/** Whether the flag is lacking where a kustomization is built. */
type Lacking = 'yes' | 'no' | 'unknown';

type HasFlag = (options: BuildOptions) => boolean;

/** An error where, for some app, every install is known to lack the flag. Undefined where it is probably passed. */
export function gradeFlag(use: KustomizationUse, model: Model, hasFlag: HasFlag): FlagGrade | undefined {
  const { installs } = model;
  const answersFor = (source: Source): Lacking[] =>
    model.pluginUses(source).map((taker) => lacksFor(source, taker, hasFlag));
  const settings = installs.map(buildOptionsNode).find(Boolean) ?? installs.find((install) => install.settings)?.at;
  const related = [settings && { at: settings, message: "the install's build options" }];

  const isSureToFail = (source: Source): boolean =>
    answersFor(source).every((answer) => answer === 'yes') && !assumptionIn(basisOf(source));
  const failing = use.sources().filter(isSureToFail);
  if (failing.length > 0) {
    const because = 'which the install does not pass';
    return { severity: 'error', sources: failing, related, groupKey: because, hasSharedCause: true, because };
  }

  const atRisk = use.sources().filter((source) => answersFor(source).some((answer) => answer !== 'no'));
  const answers =
    use.state === 'unloaded'
      ? installs.map((install) => lacksIn(buildOptionsOf(install), hasFlag))
      : atRisk.flatMap(answersFor);
  // Of several installs, the one with the flag is most likely the one that builds it.
  if (answers.length === 0 || answers.includes('no')) return undefined;
  const because = answers.includes('yes')
    ? 'which the install in this repository does not pass'
    : 'and the repository does not show that Argo CD passes it';
  return { severity: 'warning', sources: atRisk, related, groupKey: because, because };
}

function lacksIn(options: BuildOptions | undefined, hasFlag: HasFlag): Lacking {
  if (!options) return 'unknown';
  // Options that kustomize refuses fail every build, which is reported once, on the options.
  return options.refused || hasFlag(options) ? 'no' : 'yes';
}

function lacksFor(
  source: Source,
  { install, kind }: PluginUse & { readonly install: Install },
  hasFlag: HasFlag,
): Lacking {
  // A plugin runs kustomize with flags of its own.
  if (source.tooling.tool === 'plugin' || (kind !== 'native' && kind !== 'unverified')) return 'no';
  const answer = lacksIn(buildOptionsOf(install, kustomizeVersionOf(source)), hasFlag);
  const mayGoToPlugin = kind === 'unverified';
  return answer === 'yes' && mayGoToPlugin ? 'unknown' : answer;
}

export const flagHelp = (flag: string, quote: string): string =>
  `Add ${flag} to kustomize.buildOptions in argocd-cm, or state the options as kustomize-build-options in the config file. Kustomize would report: ${quote}`;
