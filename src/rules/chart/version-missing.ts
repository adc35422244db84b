import { didYouMean, nearest } from '../../common/suggest.ts';
import { isVersion, maxSatisfying, satisfies } from '../../golang/semver.ts';
import { baseName } from '../../tree/paths.ts';
import { defineRule } from '../rule.ts';
import { failedPulls } from '../shared/pulls.ts';

function adviceOn(wanted: string, versions: readonly string[]): string {
  const respelt = wanted.startsWith('v') ? wanted.slice(1) : `v${wanted}`;
  if (versions.includes(respelt)) return didYouMean(respelt);
  const prereleases = versions.filter((version) => /-/.test(version) && satisfies(version.replace(/-.*/, ''), wanted));
  const prerelease = maxSatisfying(prereleases, '>=0.0.0-0');
  if (prerelease) return `The nearest is "${prerelease}", a pre-release, which must be asked for as one. `;

  const numbers = /^[\s^~<>=v]*(\d+(\.\d+){0,2})/.exec(wanted)?.[1];
  if (numbers === undefined) return didYouMean(nearest(wanted, versions));
  const newest = maxSatisfying(versions, '*') ?? maxSatisfying(versions, '>=0.0.0-0');
  const below = maxSatisfying(versions, `<=${numbers}`);
  const above = versions.filter((version) => satisfies(version, `>${numbers}`));
  const lowestAbove = (): string | undefined =>
    above.find((one) => !above.some((other) => satisfies(other, `<${one}`)));
  const closest = below ?? lowestAbove() ?? newest;
  if (closest === undefined) return '';
  return closest === newest
    ? `The newest is "${newest}". `
    : `The nearest is "${closest}", and the newest "${newest}". `;
}

export const chartVersionMissing = defineRule({
  id: 'chart/version-missing',
  severity: 'error',
  summary: "A chart's version or range must match one that is published.",
  details:
    'An index forgives a `v` and a missing patch number, and a registry wants the very tag. A range takes no pre-release unless it names one. `latest`, `HEAD` and a digest work only for an `oci://` source. A version that a chart in this repository has may be about to be published, and is unverified. See [Charts from registries](registries.md).',
  *check(model) {
    for (const { request, pulled, versionAt: at, blame } of failedPulls(model)) {
      const { kind, repository, version } = request;
      const name = baseName(request.name || repository);
      if (pulled.status === 'bad-version') {
        const message =
          version === ''
            ? `no version of the chart "${name}" is given`
            : `"${version}" is neither a version nor a range`;
        yield {
          ...blame,
          at,
          message,
          help: 'Write one such as "1.2.3" or "1.x". Helm would report: improper constraint',
        };
      } else if (pulled.status === 'no-version') {
        const isRange = !isVersion(version) && satisfies('0.0.0', version) !== undefined;
        const versionOrTag = kind === 'index' ? 'version' : 'tag';
        const noun = version.startsWith('sha256:') ? 'digest' : versionOrTag;
        const lacks = isRange ? 'no version in the range' : `no ${noun}`;
        yield {
          ...blame,
          at,
          message: `"${name}" has ${lacks} "${version}" in ${repository}`,
          help: `${adviceOn(version, pulled.versions)}Argo CD would report: ${isRange ? 'version matching constraint not found' : 'not found'}`,
        };
      }
    }
  },
});
