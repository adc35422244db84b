import { soundUrlRegisteredFor } from '../../argocd/registered.ts';
import { isRegistryWithScheme } from '../../argocd/source/registry.ts';
import { isOciUrl, slipIn } from '../../argocd/source/repo-url.ts';
import { featureHolds } from '../../argocd/version.ts';
import type { Model } from '../../load/model.ts';
import { repoKey } from '../../tree/repo-url.ts';
import { isText } from '../../yaml/node.ts';
import { type Diagnostic, errorIf } from '../diagnostic.ts';
import { defineRule } from '../rule.ts';
import { failedPulls, MOVED, NO_INDEX } from '../shared/pulls.ts';
import { consequence } from '../shared/sources.ts';

const CERTAINLY_GIT = /^ssh:|^[\w-]+@[^/]+:|^https:\/\/github\.com\/[^/]+\/[^/]+\/?$/;

/** The faults in a repoURL that show only when its chart is pulled. */
function* inFailedPulls(model: Model): Generator<Diagnostic> {
  for (const { namedBy, request, pulled, repositoryAt: at, blame } of failedPulls(model)) {
    if (namedBy !== 'source') continue;
    const { kind, repository } = request;
    if (pulled.status === 'no-repository') {
      const help = `${MOVED}Argo CD would report: failed to get index: 404 Not Found`;
      yield { ...blame, at, message: `"${repository}" ${NO_INDEX}`, help };
    }
    const [chart] = kind === 'artifact' && pulled.status === 'no-chart' ? pulled.names : [];
    if (chart === undefined) continue;
    const whole = `${repository.replace(/\/+$/, '')}/${chart}`;
    yield {
      ...blame,
      at,
      message: `with oci://, "chart" is ignored, so Argo CD asks for "${repository}" and not for "${whole}"`,
      help: `Remove "oci://", or write "oci://${whole}". Argo CD would report: cannot get digest for revision`,
    };
  }
}

export const sourceRepoUrl = defineRule({
  id: 'source/repo-url',
  severity: 'error',
  summary: 'A repoURL must be well formed, and of the right kind for its source.',
  details:
    '`path` needs a git repository and `chart` a Helm repository, or a registry with no scheme. Where only the shape of the URL suggests a mix-up, it is a warning. So is `git@HOST/PATH`, which Argo CD matches to a repository Secret for `git@HOST:PATH`; with that Secret in the repository it is no fault. A scheme that is no slip of a real one is left to another tool, and is unverified.',
  dependsOnArgoVersion: true,
  *check(model) {
    const { sources, repositories, versions } = model;
    yield* inFailedPulls(model);
    const helmUrls = repositories.filter(({ type }) => type === 'helm').map(({ url }) => url);
    const helmRepositories = new Set(helmUrls.map(repoKey).filter(Boolean));
    for (const source of sources) {
      const { repoURL, chart, path, app } = source;
      if (!isText(repoURL)) continue;
      const url = repoURL.value.trim();
      const say = (problem: string, advice: string, quote: string): Diagnostic => ({
        at: repoURL,
        affectedSources: [source],
        message: `"${url}" ${problem}`,
        help: advice + consequence(app, quote),
      });
      const slip = chart ? undefined : slipIn(url);
      if (slip) {
        if (soundUrlRegisteredFor(url, repositories)) continue;
        const { problem, spelling, quote, worksIfRegistered } = slip;
        const condition = worksIfRegistered ? ', so it works only if a repository Secret has the right spelling' : '';
        yield {
          ...say(problem + condition, spelling ? `Write "${spelling}". ` : '', quote),
          severity: errorIf(!worksIfRegistered),
          groupKey: url,
        };
      } else if (chart && isRegistryWithScheme(url)) {
        const advice = `Write "${url.replace(/^\w+:\/\//, '')}". `;
        yield say(
          'is an OCI registry, but with a scheme Argo CD looks for an index.yaml',
          advice,
          'not a valid chart repository',
        );
      } else if (isOciUrl(url)) {
        if (featureHolds(versions, 'ociSources') !== 'never') continue;
        const advice = chart ? `For a chart in a registry, write "${url.slice('oci://'.length)}". ` : '';
        yield say('is an OCI source, which needs Argo CD 3.1', advice, 'unsupported scheme "oci"');
      } else if (isText(chart) && (CERTAINLY_GIT.test(url) || /\.git\/?$/.test(url))) {
        const advice = 'For a chart that is kept in git, write "path" in place of "chart". ';
        yield {
          ...say('is a git repository, but "chart" needs a Helm repository', advice, 'not a valid chart repository'),
          severity: errorIf(CERTAINLY_GIT.test(url)),
        };
      } else if (!chart && path && helmRepositories.has(repoKey(url))) {
        const advice = 'Write "chart" in place of "path". ';
        yield {
          ...say(
            'is registered as a Helm repository, but "path" makes Argo CD clone it with git',
            advice,
            'repository not found',
          ),
          severity: 'warning',
        };
      }
    }
  },
});
