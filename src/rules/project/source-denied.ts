import type { Source } from '../../argocd/application.ts';
import type { Declaration } from '../../argocd/declaration.ts';
import { isPermitted, type Permission, SourceRepos } from '../../argocd/project.ts';
import { isDrySource, readsSyncRepoUrl } from '../../argocd/source/dry-source.ts';
import { fieldOf } from '../../argocd/source/spec.ts';
import { groupBy, unique } from '../../common/collections.ts';
import { memoize } from '../../common/memo.ts';
import { listOf } from '../../common/words.ts';
import type { Model } from '../../load/model.ts';
import { getRaw } from '../../yaml/edit.ts';
import { get, getTexts, isText, type Node, type Text } from '../../yaml/node.ts';
import { errorIf } from '../diagnostic.ts';
import { defineRule } from '../rule.ts';
import { fullyKnownProjects, hasGlobalProjects, keepsDefaultList, versionsFor } from '../shared/projects.ts';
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

/** How many patterns are tried with `**` in place of `*`, to find `tooShallow`. */
const MOST_DEEPENED = 50;

const listsIn = memoize((model: Model) =>
  memoize((project: Declaration) => {
    const patterns = getTexts(project.spec, 'sourceRepos');
    // A repository whose Secret names the project is added to its list.
    const scoped = model.repositories
      .filter((one) => one.project === getRaw(project.name))
      .map(({ url }) => url || '*');
    const byDefault = keepsDefaultList(project, 'sourceRepos') ? ['*'] : [];
    const starred = patterns.filter(({ value }) => value.includes('*')).slice(0, MOST_DEEPENED);
    return {
      patterns,
      whole: new SourceRepos([...patterns.map(({ value }) => value), ...scoped, ...byDefault]),
      deepened: starred.map((pattern) => ({ pattern, list: new SourceRepos([pattern.value.replace(/\*+/g, '**')]) })),
    };
  }),
);

/** A hydrator's app also reads the repository that it is hydrated to, which from 3.5 may be another one. */
function urlsOf(source: Source, { versions }: Model): (Node | undefined)[] {
  const { repoURL, app } = source;
  const hasSyncUrl = isDrySource(source, app) && !app.isCrossplane && readsSyncRepoUrl(versions) === 'always';
  return hasSyncUrl ? [repoURL, fieldOf(app.spec, 'sourceHydrator', 'syncSource', 'repoURL')] : [repoURL];
}

function refusalOf(source: Source, url: Node | undefined, model: Model): Refusal | undefined {
  const { app } = source;
  const projects = fullyKnownProjects(app, model);
  const [project] = projects;
  if (!isText(url) || !project) return undefined;
  const versions = versionsFor(app, model);
  const ask = (list: SourceRepos): Permission[] => versions.map((version) => list.permits(url.value, version));
  const answers = projects.flatMap((one) => ask(listsIn(model)(one).whole));
  if (answers.some(isPermitted)) return undefined;
  const { patterns, deepened } = listsIn(model)(project);
  const [first] = answers;
  if (first?.verdict === 'denied' && answers.every(({ verdict }) => verdict === 'denied'))
    return { source, url, project, denial: patterns[first.index] };
  const tooShallow = deepened.find(({ list }) => ask(list).some(isPermitted))?.pattern;
  return hasGlobalProjects(model) ? undefined : { source, url, project, tooShallow };
}

const MOST_NAMED = 8;

function adviceFor({ url, denial, tooShallow }: Refusal, unlisted: readonly string[]): string {
  if (denial) return 'A "!" rule wins over every other entry. ';
  if (tooShallow) return `The * in "${tooShallow.value}" does not cross a slash; ** does. `;
  const named = unlisted
    .slice(0, MOST_NAMED + 1)
    .filter((other) => other !== url.value)
    .slice(0, MOST_NAMED);
  const more = unlisted.length - 1 - named.length;
  const others = listOf(named) + (more > 0 ? ` and ${more} more` : '');
  return `Add it to sourceRepos, in this spelling. ${named.length > 0 ? `Its apps also need ${others}. ` : ''}`;
}

export const projectSourceDenied = defineRule({
  id: 'project/source-denied',
  severity: 'error',
  summary: "An app's project must permit each of its repositories.",
  details:
    'In `sourceRepos`, `*` does not cross a slash unless it stands alone. Only an explicit `!` rule is an error, since Secrets in the cluster can extend the list.',
  dependsOnArgoVersion: true,
  *check(model) {
    const all = model.sources.flatMap((source) =>
      urlsOf(source, model).flatMap((url) => refusalOf(source, url, model) ?? []),
    );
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
