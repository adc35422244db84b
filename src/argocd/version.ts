// Every fact that depends on Argo CD's version is in this file. A test holds docs/upgrades.md to it.

import { byText } from '../common/memo.ts';
import { satisfies } from '../golang/semver.ts';

/** Without a patch, it stands for the last release of its minor. */
export interface Version {
  readonly major: number;
  readonly minor: number;
  readonly patch?: number;
}

/** Each minor release, the kustomize that it bundles, and the first argo-cd chart that ships it. */
export const RELEASES = [
  ['2.2', '4.2.0', '3.29.0'],
  ['2.3', '4.4.1', '4.0.0'],
  ['2.4', '4.4.1', '4.9.0'],
  ['2.5', '4.5.7', '5.8.0'],
  ['2.6', '4.5.7', '5.20.0'],
  ['2.7', '5.0.1', '5.30.0'],
  ['2.8', '5.1.0', '5.43.0'],
  ['2.9', '5.2.1', '5.51.0'],
  ['2.10', '5.2.1', '5.55.0'],
  ['2.11', '5.2.1', '6.8.0'],
  ['2.12', '5.4.2', '7.4.0'],
  ['2.13', '5.4.3', '7.7.0'],
  ['2.14', '5.4.3', '7.8.0'],
  ['3.0', '5.6.0', '8.0.0'],
  ['3.1', '5.7.0', '8.3.0'],
  ['3.2', '5.7.0', '9.1.0'],
  ['3.3', '5.8.1', '9.4.0'],
  ['3.4', '5.8.1', '9.5.12'],
  ['3.5', '5.8.1', undefined],
  ['3.6', '5.8.1', undefined],
] as const;

/** The first chart that the table says nothing of. */
const FIRST_UNKNOWN_CHART = '10.1.2';

/** The versions of the argo-cd chart that read each of these values. */
const CHART_KEYS = {
  'server.config': '<6.0.0',
  'server.configEnabled': '<6.0.0',
  'configs.cm': '>=5.7.0',
  'configs.cmp': '>=5.26.0',
} as const;

export type ChartKey = keyof typeof CHART_KEYS;

/** The releases that try discovery rules on the repository's root instead of the app's folder. */
export const ROOT_DISCOVERY: readonly string[] = ['2.6.8', '2.6.9', '2.7.4'];

/** The first release with each behaviour, and the first without it again. */
export const FEATURES = {
  pluginGitCredentials: { since: '2.2', until: '2.3' },
  legacyPlugins: { since: '2.2', until: '2.8' },
  helmV2: { since: '2.2', until: '2.4' },
  kubectlValidation: { since: '2.2', until: '2.5' },
  labelTracking: { since: '2.2', until: '3.0' },
  valuesFileSchemes: { since: '2.2.6' },
  ignoreMissingValueFiles: { since: '2.3' },
  pluginEnvPrefix: { since: '2.4' },
  symlinkScan: { since: '2.5' },
  destinationDenyRules: { since: '2.5' },
  serverSideApply: { since: '2.5' },
  matrixRendersValues: { since: '2.5', until: '3.4' },
  sourceDenyRules: { since: '2.6' },
  multipleSources: { since: '2.6' },
  namedSidecars: { since: '2.6' },
  preserveFileMode: { since: '2.7' },
  emptyAppList: { since: '2.7' },
  quotedPluginName: { since: '2.8' },
  rewordedDestinationError: { since: '2.8' },
  goTemplateOptions: { since: '2.8' },
  newFileGlobbing: { since: '2.8' },
  nestedSelectorsNeedOptIn: { since: '2.8', until: '3.0' },
  yamlTemplateFunctions: { since: '2.9.1' },
  slugifyFunction: { since: '2.10' },
  templatePatch: { since: '2.10' },
  emptyGeneratorFileIsRow: { since: '2.10' },
  kustomizeComponents: { since: '2.10' },
  postDeleteHooks: { since: '2.10' },
  versionRanges: { since: '2.12' },
  versionsAreRanges: { since: '2.12.0', until: '2.12.5' },
  loneSourceHasNoRef: { since: '2.12', until: '3.5' },
  fileParameterRefs: { since: '2.13' },
  scopedDenyRules: { since: '2.14' },
  provideGitCreds: { since: '2.14' },
  sourceHydrator: { since: '2.14' },
  serverSideOptOut: { since: '2.14' },
  clusterProjectParameter: { since: '2.14' },
  ignoreMissingComponents: { since: '3.0' },
  serverResolvesToName: { since: '3.0' },
  stockExclusions: { since: '3.0' },
  ociSources: { since: '3.1' },
  skipFileRendering: { since: '3.1' },
  generatorFileExcludes: { since: '3.1' },
  uncontractedPluginError: { since: '3.2' },
  preDeleteHooks: { since: '3.3' },
  clusterResourceNames: { since: '3.3' },
  valueFileGlobs: { since: '3.4' },
  selectorsSeeValues: { since: '3.4' },
  matrixSkipsValues: { since: '3.4.0', until: '3.4.4' },
  matrixResolvesValues: { since: '3.4.4' },
  tagPrefix: { since: '3.5' },
  helmV4: { since: '3.5' },
  emptyToolKeysDroppedInSources: { since: '3.6' },
} as const satisfies Record<string, { since: string; until?: string }>;

export type Feature = keyof typeof FEATURES;

/** Each sync option, its values, and the first release that reads it on an Application. */
export const SYNC_OPTIONS: ReadonlyMap<string, { values: readonly string[]; since: string }> = new Map(
  (
    [
      ['Validate', '2.2'],
      ['CreateNamespace', '2.2'],
      ['PruneLast', '2.2'],
      ['Replace', '2.2'],
      ['ApplyOutOfSyncOnly', '2.2'],
      ['FailOnSharedResource', '2.2'],
      ['PrunePropagationPolicy', '2.2', 'foreground background orphan'],
      ['RespectIgnoreDifferences', '2.3'],
      ['ServerSideApply', '2.5'],
      ['SkipDryRunOnMissingResource', '3.1'],
      ['ClientSideApplyMigration', '3.1'],
      ['Prune', '3.4', 'true false confirm'],
      ['Delete', '3.4', 'true false confirm'],
    ] satisfies [string, string, string?][]
  ).map(([name, since, values = 'true false']) => [name, { since, values: values.split(' ') }]),
);

/** Each value of an object's sync-options annotation that has an effect, and the first release that reads it. */
export const OPTIONS_OF_OBJECTS: ReadonlyMap<string, string> = new Map([
  ['Validate=false', '2.2'],
  ['SkipDryRunOnMissingResource=true', '2.2'],
  ['Prune=false', '2.2'],
  ['PruneLast=true', '2.2'],
  ['Replace=true', '2.2'],
  ['ServerSideApply=true', '2.5'],
  ['Delete=false', '2.7'],
  ['Force=true', '2.12'],
  ['Prune=confirm', '2.14'],
  ['Delete=confirm', '2.14'],
]);

export function parseArgoVersion(text: string): Version | undefined {
  const [, major, minor, patch] = /^v?(\d+)\.(\d+)(?:\.(\d+)(?:[-+][\w.+-]+)?)?$/.exec(text.trim()) ?? [];
  if (major === undefined) return undefined;
  return { major: Number(major), minor: Number(minor), ...(patch !== undefined && { patch: Number(patch) }) };
}

export const formatVersion = ({ major, minor, patch }: Version): string =>
  [major, minor, ...(patch === undefined ? [] : [patch])].join('.');

const numbersOf = byText((release): Required<Version> => {
  const [major = 0, minor = 0, patch = 0] = release.split('.').map(Number);
  return { major, minor, patch };
});

export function isAtLeast(version: Version, release: string): boolean {
  const { major, minor, patch } = numbersOf(release);
  return (version.major - major || version.minor - minor || (version.patch ?? Infinity) - patch) >= 0;
}

export const isSupported = (version: Version): boolean => isAtLeast(version, RELEASES[0][0]);

const versionsOf = (texts: readonly string[]): Version[] => texts.flatMap((text) => parseArgoVersion(text) ?? []);

/** What a repository that shows no version is judged against. */
export const ANY_3X: readonly Version[] = versionsOf(RELEASES.map(([name]) => name)).filter(({ major }) => major === 3);

export const supportedOrOldest = (version: Version): Version =>
  isSupported(version) ? version : (parseArgoVersion(RELEASES[0][0]) as Version);

export const discoversFromRoot = (version: Version): boolean => ROOT_DISCOVERY.includes(formatVersion(version));

export function hasFeature(version: Version, feature: Feature): boolean {
  const { since, until }: { since: string; until?: string } = FEATURES[feature];
  return isAtLeast(version, since) && !(until && isAtLeast(version, until));
}

/** Whether it is known to run kubectl's check of its flags, which refuses `Force=true` under server-side apply. */
export function refusesForcedServerSideApply(version: Version): boolean {
  const isBetween = (since: string, until: string): boolean => isAtLeast(version, since) && !isAtLeast(version, until);
  return isBetween('3.0.16', '3.1.0') || isBetween('3.1.4', '3.5.2');
}

export type Holds = 'always' | 'sometimes' | 'never';

export function holds<T>(candidates: readonly T[], test: (candidate: T) => boolean): Holds {
  const count = candidates.filter(test).length;
  return count === 0 ? 'never' : count === candidates.length ? 'always' : 'sometimes';
}

export const featureHolds = (versions: readonly Version[], feature: Feature): Holds =>
  holds(versions, (version) => hasFeature(version, feature));

export function bundledKustomize(version: Version): Version {
  const [, kustomize] = RELEASES.findLast(([name]) => isAtLeast(version, name)) ?? RELEASES[0];
  return parseArgoVersion(kustomize) as Version;
}

/** The charts that a version or a range may resolve to, one for each stretch of the table. Empty if it may be any. */
function chartsIn(range: string): string[] {
  if (satisfies('999.0.0', range) !== false) return [];
  const bounds = [...range.matchAll(/(\d+)(?:\.(\d+))?(?:\.(\d+))?(-[\w.-]+)?/g)].map(
    ([, major, minor = 0, patch = 0, suffix = '']) => `${major}.${minor}.${patch}${suffix}`,
  );
  const firsts = [...RELEASES.flatMap(([, , first]) => first ?? []), FIRST_UNKNOWN_CHART];
  return [...firsts, ...bounds].filter((chart) => satisfies(chart, range));
}

/** Whether some chart in the range may read these values. */
export function chartReads(range: string, key: ChartKey): boolean {
  const charts = versionsOf(chartsIn(range));
  return charts.length === 0 || charts.some((chart) => satisfies(formatVersion(chart), CHART_KEYS[key]));
}

/** The Argo CD releases that a version or a range of the argo-cd chart may ship. */
export function versionsOfChart(range: string): Version[] {
  const shipped = versionsOf(chartsIn(range)).flatMap((chart) => {
    const last = RELEASES.findLastIndex(([, , first]) => first && isAtLeast(chart, first));
    const index = Math.max(0, last);
    return RELEASES.slice(index, isAtLeast(chart, FIRST_UNKNOWN_CHART) ? undefined : index + 1);
  });
  return versionsOf(RELEASES.filter((release) => shipped.includes(release)).map(([name]) => name));
}
