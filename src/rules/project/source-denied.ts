import type { Source } from '../../argocd/application.ts';
import type { Declaration } from '../../argocd/declaration.ts';
import { permitsSource } from '../../argocd/project.ts';
import { groupBy, unique } from '../../common/collections.ts';
import { listOf } from '../../common/words.ts';
import type { Model } from '../../load/model.ts';
import { getRaw } from '../../yaml/edit.ts';
import { get, getTexts, isText, type Text } from '../../yaml/node.ts';
import { errorIf } from '../diagnostic.ts';
import { defineRule } from '../rule.ts';
import { fullyKnownProjects, hasGlobalProjects, versionsFor } from '../shared/projects.ts';
import { consequence } from '../shared/sources.ts';

interface Refusal {
  readonly source: Source;
  readonly url: Text;
  readonly project: Declaration;
  /** The `!` rule that rejects it. */
  readonly denial?: Text;
  /** A pattern that would permit it if its `*` crossed slashes. */
  readonly tooShallow?: Text;
}

function refusalOf(source: Source, model: Model): Refusal | undefined {
  const { repoURL: url, app } = source;
  const projects = fullyKnownProjects(app, model);
  const [project] = projects;
  if (!isText(url) || !project) return undefined;
  const versions = versionsFor(app, model);
  const ask = (patterns: readonly string[]) => versions.map((version) => permitsSource(patterns, url.value, version));
  // A repository whose Secret names the project is added to its list.
  const scoped = model.repositories.filter((one) => one.project === getRaw(project.name)).map((one) => one.url || '*');
  const answers = projects.flatMap(({ spec }) =>
    ask([...getTexts(spec, 'sourceRepos').map(({ value }) => value), ...scoped]),
  );
  if (answers.some(({ verdict }) => verdict === 'permitted')) return undefined;
  const patterns = getTexts(project.spec, 'sourceRepos');
  const [first] = answers;
  if (first?.verdict === 'denied' && answers.every(({ verdict }) => verdict === 'denied'))
    return { source, url, project, denial: patterns[first.index] };
  const tooShallow = patterns.find(({ value }) => ask([value.replace(/\*+/g, '**')])[0]?.verdict === 'permitted');
  return hasGlobalProjects(model) ? undefined : { source, url, project, tooShallow };
}

function adviceFor({ url, denial, tooShallow }: Refusal, unlisted: readonly string[]): string {
  if (denial) return 'A "!" rule wins over every other entry. ';
  if (tooShallow) return `The * in "${tooShallow.value}" does not cross a slash; ** does. `;
  const others = unlisted.filter((other) => other !== url.value);
  return `Add it to sourceRepos, in this spelling. ${others.length > 0 ? `Its apps also need ${listOf(others)}. ` : ''}`;
}

export const projectSourceDenied = defineRule({
  id: 'project/source-denied',
  severity: 'error',
  summary: "An app's project must permit each of its repositories.",
  details:
    'In `sourceRepos`, `*` does not cross a slash unless it stands alone. Only an explicit `!` rule is an error, since Secrets in the cluster can extend the list.',
  dependsOnArgoVersion: true,
  *check(model) {
    const all = model.sources.flatMap((source) => refusalOf(source, model) ?? []);
    for (const [name, refusals] of groupBy(all, ({ project }) => getRaw(project.name))) {
      const unlisted = unique(refusals.filter(({ denial }) => !denial).map(({ url }) => url.value)).sort();
      for (const refusal of refusals) {
        const { source, url, project, denial, tooShallow } = refusal;
        const list = denial ?? tooShallow ?? get(project.spec, 'sourceRepos') ?? project.at;
        yield {
          at: url,
          affectedSources: [source],
          severity: errorIf(denial !== undefined),
          groupKey: name,
          message: `the project "${name}" ${denial ? `denies ${url.value} with "${denial.value}"` : `does not list ${url.value}`}`,
          help:
            adviceFor(refusal, unlisted) +
            consequence(source.app, `application repo ${url.value} is not permitted in project '${name}'`),
          related: [{ at: list, message: "the project's repositories" }],
        };
      }
    }
  },
});
