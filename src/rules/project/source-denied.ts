import { permitsSource } from '../../argocd/project.ts';
import { writtenAt } from '../../yaml/edit.ts';
import { get, isText, textsAt } from '../../yaml/node.ts';
import { defineRule, errorIf, onValue } from '../rule.ts';
import { hasGlobalProjects, judgedProjects } from '../shared/projects.ts';
import { consequence } from '../shared/sources.ts';

export const projectSourceDenied = defineRule({
  id: 'project/source-denied',
  severity: 'error',
  summary: "An app's project must permit each of its repositories.",
  details:
    'In `sourceRepos`, `*` does not cross a slash unless it stands alone. Only an explicit `!` rule is an error, since Secrets in the cluster can extend the list.',
  *check(model) {
    for (const source of model.sources) {
      const { repoURL, app } = source;
      const projects = isText(repoURL) ? judgedProjects(app, model) : [];
      const [project] = projects;
      if (!isText(repoURL) || !project) continue;
      const name = writtenAt(project.name);
      const scoped = model.repositories
        .filter((repository) => repository.project === name)
        .map(({ url }) => url || '*');
      const answers = projects.flatMap(({ spec }) => {
        const patterns = [...textsAt(spec, 'sourceRepos').map(({ value }) => value), ...scoped];
        return model.versions.map((version) => permitsSource(patterns, repoURL.value, version));
      });
      const [first] = answers;
      const isDenied = answers.every(({ verdict }) => verdict === 'denied');
      if (answers.some(({ verdict }) => verdict === 'permitted') || (!isDenied && hasGlobalProjects(model))) continue;
      const rule = first?.verdict === 'denied' ? textsAt(project.spec, 'sourceRepos')[first.index] : undefined;
      yield {
        ...onValue(source, repoURL),
        severity: errorIf(isDenied),
        cause: `${name} ${repoURL.value}`,
        message: `the project "${name}" ${rule ? `denies ${repoURL.value} with "${rule.value}"` : `does not list ${repoURL.value}`}`,
        help:
          (rule ? '' : 'Add it to sourceRepos, in this spelling. ') +
          consequence(app, `application repo ${repoURL.value} is not permitted in project '${name}'`),
        related: [
          { at: rule ?? get(project.spec, 'sourceRepos') ?? project.at, message: "the project's repositories" },
        ],
      };
    }
  },
});
