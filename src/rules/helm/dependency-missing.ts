import type { Model } from '../../load/model.ts';
import { joinPath } from '../../tree/paths.ts';
import { get, getString } from '../../yaml/node.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { defineRule } from '../rule.ts';
import { adviceOnName, failedPulls, MOVED, NO_INDEX } from '../shared/pulls.ts';
import { nativeCharts } from '../shared/sources.ts';
import { isBuiltByArgo } from '../shared/uses.ts';

const BUILD_FAILED = 'Argo CD would report: `helm dependency build` failed';
const NOT_VENDORED = 'found in Chart.yaml, but missing in charts/ directory';

function* inFailedPulls(model: Model): Generator<Diagnostic> {
  for (const { namedBy, request, pulled, repositoryAt, nameAt, blame } of failedPulls(model)) {
    if (namedBy !== 'dependency') continue;
    const { repository, name } = request;
    if (pulled.status === 'no-repository')
      yield { ...blame, at: repositoryAt, message: `"${repository}" ${NO_INDEX}`, help: MOVED + BUILD_FAILED };
    if (pulled.status === 'no-chart') {
      const help = adviceOnName(name, pulled.names) + BUILD_FAILED;
      yield { ...blame, at: nameAt, message: `${repository} has no chart "${name}"`, help };
    }
  }
}

function* inSourceCharts(model: Model): Generator<Diagnostic> {
  for (const [{ dependencies, path }, sources] of nativeCharts(model)) {
    // With all of them vendored, `helm dependency build` never runs.
    if (dependencies.every(({ isVendored }) => isVendored)) continue;
    for (const { node, name, isVendored, local, hiddenBy } of dependencies) {
      if (local?.fault) {
        const message = `"${getString(node, 'repository')}", where the dependency "${name}" should be, ${local.fault}`;
        yield {
          at: get(node, 'repository') ?? node,
          sources,
          wouldBeFixedBy: (file) => file === joinPath(local.path, 'Chart.yaml'),
          message,
          help: `The path starts at the chart. ${BUILD_FAILED}`,
        };
      } else if (!isVendored && !getString(node, 'repository')) {
        yield {
          at: get(node, 'name') ?? node,
          sources,
          wouldBeFixedBy: (file) => file.startsWith(joinPath(path, `charts/${name}`)),
          message: `the dependency "${name}" has no repository, and is not under charts/`,
          help: `Helm would report: ${NOT_VENDORED}`,
        };
      } else if (!isVendored && hiddenBy) {
        yield {
          at: hiddenBy,
          sources,
          message: 'this pattern hides the dependencies that Argo CD puts under charts/',
          help: `Write "/*.tgz" to ignore only the chart's own archive. Helm would report: ${NOT_VENDORED}`,
        };
      }
    }
  }
}

function* inInflatedCharts(model: Model): Generator<Diagnostic> {
  for (const use of model.kustomizations) {
    for (const chart of use.kustomization.charts) {
      for (const { node, name, isVendored } of model.inflatedCharts.get(chart)?.dependencies ?? []) {
        // A plugin may well run `helm dependency build` first.
        if (isVendored || (use.state === 'loaded' && !isBuiltByArgo(use, model))) continue;
        const isLocal = getString(node, 'repository').startsWith('file://');
        const at = get(node, isLocal ? 'repository' : 'name') ?? node;
        const help = `Commit it under the chart's charts/ folder. Helm would report: ${NOT_VENDORED}`;
        yield {
          kustomization: use,
          wouldBeFixedBy: (file) => file.startsWith(joinPath(chart.path, `charts/${name}`)),
          at,
          message: `the dependency "${name}" is not vendored, and kustomize does not fetch dependencies`,
          help,
        };
      }
    }
  }
}

export const helmDependencyMissing = defineRule({
  id: 'helm/dependency-missing',
  severity: 'error',
  summary: "A chart's dependency must be there.",
  details:
    'If one is not under `charts/`, Argo CD fetches all of them, even those that a condition turns off. Kustomize fetches none, so under `helmCharts` each must be in `charts/`.',
  *check(model) {
    yield* inFailedPulls(model);
    yield* inSourceCharts(model);
    yield* inInflatedCharts(model);
  },
});
