// What Argo CD asks of a Helm repository or a registry for a source (runRepoOperation).

import type { ChartRequest } from '../../tree/registry/pull.ts';
import { getRaw } from '../../yaml/edit.ts';
import { isText } from '../../yaml/node.ts';
import type { SourceSpec } from '../application.ts';
import { isOciUrl } from './repo-url.ts';

export const isInRegistry = ({ repoURL, chart }: SourceSpec): boolean =>
  repoURL !== undefined && (chart !== undefined || isOciUrl(getRaw(repoURL)));

/** Whether its root is a chart, so that it has no path. An `oci://` source ignores `chart`. */
export const isPulledByHelm = (spec: SourceSpec): boolean => isInRegistry(spec) && !isOciUrl(getRaw(spec.repoURL));

/** Undefined if a part of it is absent or not known. */
export function chartRequestOf({ repoURL, chart, targetRevision }: SourceSpec): ChartRequest | undefined {
  if (!isText(repoURL) || !isText(targetRevision)) return undefined;
  const url = repoURL.value.trim();
  const common = { version: targetRevision.value, resolvedBy: 'argocd' } as const;
  if (isOciUrl(url)) return { kind: 'artifact', repository: url.slice('oci://'.length), name: '', ...common };
  return isText(chart)
    ? { kind: url.includes('://') ? 'index' : 'oci', repository: url, name: chart.value, ...common }
    : undefined;
}

const ONLY_REGISTRIES =
  /^https?:\/\/((ghcr|quay|(registry-1\.|index\.)?docker|registry\.k8s)\.io|public\.ecr\.aws)(\/|$)/i;

/** With a scheme, Argo CD looks for an index.yaml, which these hosts never have. */
export const isRegistryWithScheme = (url: string): boolean => ONLY_REGISTRIES.test(url);
