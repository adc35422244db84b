import type { TreeFile } from '../../common/file.ts';
import type { UnverifiedReason } from '../../common/unverified.ts';
import { MALFORMED } from '../../kustomize/build.ts';
import type { Entry } from '../../kustomize/kustomization.ts';
import { readObjects } from '../../kustomize/objects.ts';
import type { Model } from '../../load/model.ts';
import { whyUnreadable } from '../../tree/read.ts';
import type { Problem } from '../../yaml/document.ts';
import { readYaml, textOfFile } from '../../yaml/read.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { defineRule } from '../rule.ts';
import { setFaults } from '../shared/sets.ts';
import { mayBeRenderedByPlugin, plainDirectories } from '../shared/sources.ts';
import { isBuiltByArgo } from '../shared/uses.ts';
import { AS_SETTINGS, describe } from './syntax/describe.ts';
import { inInlineValues } from './syntax/inline-values.ts';

const AS_MANIFEST = 'Argo CD would report: Failed to unmarshal';

const notRead = (file: TreeFile, why: UnverifiedReason): Diagnostic => ({
  at: { file: textOfFile(file), start: 0, end: 0 },
  message: why.message,
  help: '',
  unverified: why,
});

/** Of a file of settings, only the first document is read. */
const settingsProblem = (file: TreeFile): Problem | undefined => readYaml(file).documents[0]?.problem;

function problemOf({ target, role, field }: Entry): Problem | undefined {
  if (role === 'data') {
    const isYaml = /replacements|[vV]aluesFile|configurations/.test(field);
    return isYaml && target.kind === 'file' ? settingsProblem(target.file) : undefined;
  }
  if (target.kind === 'file') return readObjects(readYaml(target.file)).problem;
  return target.kind === 'inline' ? readObjects(target.yaml).problem : undefined;
}

function* inKustomizations(model: Model): Generator<Diagnostic> {
  for (const use of model.kustomizations) {
    const { file, entries } = use.kustomization;
    for (const problem of [file?.problem, ...entries.map(problemOf)]) {
      if (problem) yield { kustomization: use, ...describe(problem, MALFORMED, !isBuiltByArgo(use, model)) };
    }
  }
}

function* inDirectories(model: Model): Generator<Diagnostic> {
  for (const [{ files }, sources] of plainDirectories(model)) {
    for (const { file, problem, unreadable: why } of files) {
      if (why) yield { ...notRead(file, why), sources };
      if (problem) yield { ...describe(problem, AS_MANIFEST, false), sources };
    }
  }
}

function* inSettings(model: Model): Generator<Diagnostic> {
  for (const source of model.sources) {
    for (const file of source.contents.yamlFiles ?? []) {
      const why = whyUnreadable(file);
      const problem = why ? undefined : settingsProblem(file);
      if (why) yield { ...notRead(file, why), sources: [source] };
      if (problem) yield { ...describe(problem, AS_SETTINGS, mayBeRenderedByPlugin(source, model)), sources: [source] };
    }
  }
}

function* inUnloadedCharts({ unloadedCharts }: Model): Generator<Diagnostic> {
  for (const { chart, valueFiles } of unloadedCharts) {
    for (const file of [...chart.files, ...valueFiles].filter((one) => !whyUnreadable(one))) {
      const problem = settingsProblem(file);
      if (problem) yield { ...describe(problem, AS_SETTINGS, true), unloadedChart: chart };
    }
  }
}

const declaresApp = (text: string): boolean =>
  /^kind:\s*["']?Application(Set)?\b/m.test(text) && /^apiVersion:.*(argoproj|argocd\.crossplane)\.io/m.test(text);

export const yamlSyntax = defineRule({
  id: 'yaml/syntax',
  severity: 'error',
  summary: 'A file that Argo CD, kustomize or Helm would read must parse.',
  details:
    "YAML is read as Go's parsers read it. A file that nothing reads is left alone unless it plainly declares an Application, and another tool's template, a Git LFS pointer or a git-crypt file is unverified.",
  belongsTo: 'file',
  hidesAppsIn: ({ at }) => at.file.path,
  *check(model) {
    const loaded = [
      ...inKustomizations(model),
      ...inDirectories(model),
      ...inSettings(model),
      ...inUnloadedCharts(model),
    ];
    yield* loaded;
    yield* inInlineValues(model);
    yield* setFaults(model, 'syntax');
    const told = new Set(loaded.map(({ at }) => at.file));
    for (const file of model.looseFiles) {
      const source = textOfFile(file);
      if (told.has(source) || !declaresApp(source.text)) continue;
      const problem = readYaml(file).documents.find((document) => document.problem)?.problem;
      if (problem) yield describe(problem, AS_MANIFEST, true);
    }
  },
});
