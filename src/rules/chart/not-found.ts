import { defineRule } from '../rule.ts';
import { adviceOnName, failedPulls, MOVED, NO_INDEX } from '../shared/pulls.ts';

export const chartNotFound = defineRule({
  id: 'chart/not-found',
  severity: 'error',
  summary: 'A chart must be in its Helm repository or registry.',
  details:
    'It is an error only where that is certain: an index that can be read lacks the name, or a registry with nothing private does. Most registries refuse an unknown name as they do a private one, which is unverified. See [Charts from registries](registries.md).',
  *check(model) {
    for (const { namedBy, request, pulled, repositoryAt, nameAt, blame } of failedPulls(model)) {
      const { kind, repository, name } = request;
      if (pulled.status === 'no-repository' && namedBy === 'helmCharts') {
        const help = `${MOVED}Helm would report: not a valid chart repository or cannot be reached`;
        yield { ...blame, at: repositoryAt, message: `"${repository}" ${NO_INDEX}`, help };
      }
      if (pulled.status !== 'no-chart' || namedBy === 'dependency') continue;
      if (kind !== 'artifact') {
        const help = `${adviceOnName(name, pulled.names)}Helm would report: chart "${name}" not found`;
        yield { ...blame, at: nameAt, message: `${repository} has no chart "${name}"`, help };
      } else if (pulled.names.length === 0) {
        const help = 'The URL is the whole name. Argo CD would report: cannot get digest for revision';
        yield { ...blame, at: repositoryAt, message: `the registry has nothing named "${repository}"`, help };
      }
    }
  },
});
