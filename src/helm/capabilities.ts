// Argo CD tells Helm the version and the APIs of the destination cluster. With no cluster, a plain one is assumed,
// and others are tried to see whether that matters.

import { unique } from '../common/collections.ts';
import { memoize } from '../common/memo.ts';
import { satisfies } from '../golang/semver.ts';
import { BUILT_IN_APIS } from '../kube/api-versions.ts';
import { getRaw } from '../yaml/edit.ts';
import type { Chart } from './chart.ts';
import { isArchive, isTemplate } from './files.ts';
import type { ChartFiles } from './run.ts';
import type { Release } from './values.ts';

/** The minor releases of Kubernetes 1 that are tried, the likeliest first. */
const MINORS = [34, 35, 36, 33, 32, 31, 30, 29, 28, 27, 26, 25, 24, 23, 22, 21, 20, 19];
/** Between them, these lie on each side of most version tests in charts. */
const OTHER_MINORS = [36, 28, 24, 20];

const versionOf = (minor: number): string => `1.${minor}.0`;

/** Fills in what the release does not state: a Kubernetes version that the chart accepts, and the built-in APIs. */
export function onPlainCluster(chart: Chart, release: Release): Release {
  const [likeliest = versionOf(34)] = acceptedVersions(chart, MINORS);
  // Any cluster that Argo CD deploys apps to has its CRDs.
  const ofArgo = ['', '/Application', '/ApplicationSet', '/AppProject'].map((kind) => `argoproj.io/v1alpha1${kind}`);
  return {
    ...release,
    kubeVersion: release.kubeVersion ?? likeliest,
    apiVersions: release.apiVersions ?? [...BUILT_IN_APIS, ...ofArgo],
  };
}

function acceptedVersions({ metadata }: Chart, minors: readonly number[]): string[] {
  const range = getRaw(metadata, 'kubeVersion');
  return minors.map(versionOf).filter((version) => !range || satisfies(version, range) !== false);
}

/** Such as `monitoring.coreos.com/v1` or `monitoring.coreos.com/v1/ServiceMonitor`. */
const API_NAME = /[a-z][\w.-]*\.[a-z]+\/v\d\w*(?:\/[A-Z]\w*)?/g;
const QUOTED_API_NAME = new RegExp(`["\`](${API_NAME.source})["\`]`, 'g');
/** Kubernetes' own groups, whose other versions are old ones that a chart only falls back on. */
const BUILT_IN_GROUPS = new Set(BUILT_IN_APIS.map((api) => api.split('/')[0]));

/** What the templates ask of `.Capabilities`. Those in an archive are not read, so they may ask anything. */
const capabilitiesUsedBy = memoize((files: ChartFiles) => {
  const texts = [...files].filter(([path]) => isTemplate(path)).map(([, { bytes }]) => bytes.toString());
  const asking = texts.filter((text) => text.includes('APIVersions'));
  const named = asking.flatMap((text) => [...text.matchAll(QUOTED_API_NAME)].map(([, api = '']) => api));
  const isPacked = [...files.keys()].some(isArchive);
  return {
    customApis: unique(named).filter((api) => !BUILT_IN_GROUPS.has(api.split('/')[0])),
    asksVersion: isPacked || texts.some((text) => text.includes('KubeVersion')),
    mayAskOthers: isPacked || asking.some((text) => /APIVersions\.Has +[^"`\s]/.test(text)),
  };
});

/** The same on a cluster that also has the custom resources which the chart asks about. Undefined if it asks about none. */
export function withCustomApis(files: ChartFiles, stated: Release, plain: Release): Release | undefined {
  const known = plain.apiVersions ?? [];
  const added = stated.apiVersions ? [] : capabilitiesUsedBy(files).customApis.filter((api) => !known.includes(api));
  return added.length > 0 ? { ...plain, apiVersions: [...known, ...added] } : undefined;
}

/** The clusters on which a chart that fails on a plain one may render. */
export function otherClusters(chart: Chart, files: ChartFiles, stated: Release, plain: Release): Release[] {
  const richer = withCustomApis(files, stated, plain);
  const triesVersions = !stated.kubeVersion && capabilitiesUsedBy(files).asksVersion;
  const versions = triesVersions ? acceptedVersions(chart, OTHER_MINORS) : [];
  return [...(richer ? [richer] : []), ...versions.map((kubeVersion) => ({ ...(richer ?? plain), kubeVersion }))];
}

/** The same on a cluster that has the APIs which a failure names, for a chart whose questions cannot be read from its text. */
export function withApisNamedIn(failure: string, files: ChartFiles, stated: Release, plain: Release): Release[] {
  if (stated.apiVersions || !capabilitiesUsedBy(files).mayAskOthers) return [];
  const named = failure.match(API_NAME) ?? [];
  return named.length > 0 ? [{ ...plain, apiVersions: [...(plain.apiVersions ?? []), ...named] }] : [];
}
