import type { Source } from '../argocd/application.ts';
import type { Chart } from '../helm/chart.ts';
import type { Build } from '../kustomize/build.ts';
import type { Kustomization } from '../kustomize/kustomization.ts';
import type { RenderOutput } from '../render/output.ts';
import type { Programs } from '../render/render.ts';
import type { ChartRelease, Model } from './model.ts';
import { syncInputsIn } from './sync-inputs.ts';

/** Something to render, for some sources or for none. */
export interface Workload {
  /** Equal on both sides exactly when it is the same thing with the same inputs. Undefined if no program would run. */
  readonly key: string | undefined;
  readonly sources: readonly Source[];
  /** The charts that it renders. */
  readonly charts?: readonly Chart[];
  render(programs: Programs): Promise<RenderedWorkload>;
}

export interface RenderedWorkload {
  readonly output: RenderOutput;
  readonly releases: readonly ChartRelease[];
  /** These replace the builds that lacked their charts. */
  readonly builds?: ReadonlyMap<Kustomization, Build>;
}

/**
 * The app's part of a workload's key. A fault's severity depends on its app, so a different app counts as a change,
 * and so does one that a parent app has started to load.
 */
export function ownersIn(model: Model): (source: Source) => string {
  const { producers } = model;
  const syncInputsOf = syncInputsIn(model);
  const standalone = new Set(producers.filter(({ depth }) => depth === 0).flatMap(({ apps }) => apps));
  return ({ app }) => `${app.label} ${standalone.has(app)} ${syncInputsOf(app)}`;
}
