// Renders a release as Argo CD would, and where that fails, tries what else could let it render.

import type { UnverifiedReason } from '../common/unverified.ts';
import { onPlainCluster, otherClusters, withApisNamedIn, withCustomApis } from './capabilities.ts';
import type { Chart } from './chart.ts';
import { readFailure } from './failure.ts';
import type { ChartFiles, Helm } from './run.ts';
import { isSchemaFailure } from './schema-errors.ts';
import { helmTemplate, type PrintedTemplate } from './template.ts';
import type { Release } from './values.ts';

export interface HelmRun {
  readonly helm: Helm;
  readonly chart: Chart;
  readonly files: ChartFiles;
  /** The release as the repository states it. */
  readonly stated: Release;
}

export interface Attempt {
  /** The one that `templates` come from, or else the one that `failure` does. */
  readonly release: Release;
  readonly templates?: readonly PrintedTemplate[];
  /** What Helm said of the schema. The templates are then rendered without it. */
  readonly schemaFailure?: string | undefined;
  /** What Helm said on a plain cluster. If there are `templates` too, they come from another cluster. */
  readonly failure?: string;
  readonly dependsOnCluster: boolean;
  /** Why it fails on a cluster with the custom resources that it asks about, if it renders on a plain one. */
  readonly failureElsewhere?: string | undefined;
}

export async function attemptRender(run: HelmRun): Promise<Attempt | { readonly why: UnverifiedReason }> {
  const { helm, chart, files, stated } = run;
  let release = onPlainCluster(chart, stated);
  let printed = await helmTemplate(helm, files, release);
  const schemaFailure = 'failure' in printed && isSchemaFailure(printed.failure) ? printed.failure : undefined;
  if (schemaFailure) {
    release = { ...release, skipsSchema: true };
    printed = await helmTemplate(helm, files, release);
  }
  if ('why' in printed) return printed;
  if ('templates' in printed)
    return {
      release,
      schemaFailure,
      ...printed,
      ...(await onRicherCluster(run, release, printed.templates)),
    };

  const { failure } = printed;
  const failsAnywhere = ['parse', 'chart'].includes(readFailure(failure, chart, files).kind);
  const others = failsAnywhere
    ? []
    : [...otherClusters(chart, files, stated, release), ...withApisNamedIn(failure, files, stated, release)];
  for (const other of others) {
    const retried = await helmTemplate(helm, files, other);
    if ('templates' in retried) return { release: other, schemaFailure, failure, ...retried, dependsOnCluster: true };
  }
  return { release, schemaFailure, failure, dependsOnCluster: false };
}

/** Whether a cluster with the custom resources that the chart asks about gets other objects. */
async function onRicherCluster(
  { helm, chart, files, stated }: HelmRun,
  plain: Release,
  first: readonly PrintedTemplate[],
): Promise<Pick<Attempt, 'dependsOnCluster' | 'failureElsewhere'>> {
  const richer = withCustomApis(files, stated, plain);
  if (!richer) return { dependsOnCluster: false };
  const second = await helmTemplate(helm, files, richer);
  // Values may be random, so only the keys, apiVersions and kinds are compared.
  const outline = (templates: readonly PrintedTemplate[]): string =>
    templates.map(({ text }) => text.replace(/(?<!^apiVersion|^kind): .*/gm, ':')).join();
  return {
    dependsOnCluster: !('templates' in second) || outline(second.templates) !== outline(first),
    failureElsewhere: 'failure' in second ? readFailure(second.failure, chart, files).message : undefined,
  };
}
