// The apps that a change adds or removes.

import type { App } from '../argocd/application.ts';
import { unique } from '../common/collections.ts';
import type { AppId } from '../impact/app-pairs.ts';
import type { Model } from '../load/model.ts';
import { isText } from '../yaml/node.ts';
import { BlindSpots } from './blind-spots.ts';
import type { RuleResults } from './finding.ts';
import { unappliedApps } from './unapplied.ts';

/** The base or the head. */
export interface CheckedSide extends RuleResults {
  readonly model: Model;
}

const appliedApps = (model: Model): App[] => model.apps.filter((app) => !unappliedApps(model).has(app));

/** The apps that one side deploys, if their rows exist, and that the other is sure not to. */
export function appsOnlyIn(side: CheckedSide, other: CheckedSide, appIdOf: AppId): App[] {
  const onOtherSide = new Set(appliedApps(other.model).map(appIdOf));
  const blindSpots = new BlindSpots(side, other, appIdOf);
  return appliedApps(side.model).filter((app) => !onOtherSide.has(appIdOf(app)) && !blindSpots.mayHide(app));
}

/** Leaves out the apps whose name is not known, or that exist only under an assumption. */
export const namesOfCertain = (apps: readonly App[]): string[] =>
  unique(apps.filter(({ name, assumption }) => isText(name) && !assumption).map(({ label }) => label)).sort();
