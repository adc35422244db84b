import { readObjects } from '../../kustomize/objects.ts';
import type { Model } from '../../load/model.ts';
import { isTemplateAt } from '../../placeholder.ts';
import type { Problem } from '../../yaml/document.ts';
import { readYaml, sourceOf } from '../../yaml/read.ts';
import { type Draft, defineRule } from '../rule.ts';
import { isRawOverTool, isRenderedByPlugin, sourcesBy } from '../shared/sources.ts';
import { isBuiltByArgo, within } from '../shared/uses.ts';

/** `mayBeTemplate`: nothing here reads the file as it is, so another tool may render it first. */
function describe({ kind, at, message }: Problem, quote: string, mayBeTemplate: boolean): Draft {
  const draft = { at, message: `not valid YAML: ${message}`, help: quote, detail: message.replace(/\d+/g, '') };
  if (kind === 'limit') return { ...draft, doubt: { reason: 'limit', message } };
  const isTemplate = mayBeTemplate && isTemplateAt(at);
  return isTemplate
    ? { ...draft, doubt: { reason: 'placeholder', message: 'the file is a template, not YAML' } }
    : draft;
}

function* inKustomizations(model: Model): Generator<Draft> {
  const quote = 'Kustomize would report: MalformedYAMLError';
  for (const use of model.kustomizations) {
    const { file, entries } = use.kustomization;
    const problems = entries.map(({ target, role, field }) => {
      const yaml = target.kind === 'file' ? target.file : undefined;
      if (role === 'data')
        return yaml && /replacements|aluesFile|configurations/.test(field)
          ? readYaml(yaml).documents[0]?.problem
          : undefined;
      const objects = yaml
        ? readObjects(readYaml(yaml))
        : target.kind === 'inline'
          ? readObjects(target.yaml)
          : undefined;
      return objects?.problem;
    });
    for (const problem of [file?.problem, ...problems]) {
      if (problem) yield within(use, describe(problem, quote, !isBuiltByArgo(use, model)));
    }
  }
}

const DECLARES_APP = /^kind:\s*["']?Application(Set)?\b/m;

export const yamlSyntax = defineRule({
  id: 'yaml/syntax',
  severity: 'error',
  summary: 'A file that Argo CD, kustomize or Helm would read must parse.',
  details:
    "YAML is judged as Go's parsers read it. A file that nothing reads is left alone unless it plainly declares an Application, and another tool's template is unverified.",
  *check(model) {
    const quote = 'Argo CD would report: Failed to unmarshal';
    const read = new Set<string>();
    yield* inKustomizations(model);
    for (const [directory, all] of sourcesBy(model, ({ contents }) => contents.directory)) {
      const sources = all.filter((source) => !isRenderedByPlugin(source, model) && !isRawOverTool(source));
      for (const { problem, file } of sources.length > 0 ? directory.files : []) {
        if (problem) yield { ...describe(problem, quote, false), sources };
        if (problem && file.place === model.checkout.place) read.add(file.path);
      }
    }
    for (const source of model.sources) {
      for (const file of source.contents.yamlFiles ?? []) {
        const problem = readYaml(file).documents[0]?.problem;
        const draft =
          problem &&
          describe(problem, 'Argo CD would report: error converting YAML to JSON', isRenderedByPlugin(source, model));
        if (draft) yield { ...draft, sources: [source] };
      }
    }
    for (const file of model.looseFiles) {
      const { text } = sourceOf(file);
      if (
        read.has(file.path) ||
        !DECLARES_APP.test(text) ||
        !/^apiVersion:.*(argoproj|argocd\.crossplane)\.io/m.test(text)
      )
        continue;
      const problem = readYaml(file).documents.find((document) => document.problem)?.problem;
      if (problem) yield describe(problem, quote, true);
    }
  },
});
