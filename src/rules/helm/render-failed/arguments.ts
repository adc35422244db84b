// What fails before Helm looks at a template, and so needs neither helm nor the chart.

import type { Source } from '../../../argocd/application.ts';
import { fieldOf, rendersNothing } from '../../../argocd/source/spec.ts';
import { holds, isAtLeast } from '../../../argocd/version.ts';
import type { Model } from '../../../load/model.ts';
import { whyUnreadable } from '../../../tree/read.ts';
import type { YamlFile } from '../../../yaml/document.ts';
import { describeType, getRaw } from '../../../yaml/edit.ts';
import { get, isText, type Node } from '../../../yaml/node.ts';
import { parseEmbedded, readYaml } from '../../../yaml/read.ts';
import { type Diagnostic, errorIf } from '../../diagnostic.ts';
import { consequence, mayBeRenderedByPlugin } from '../../shared/sources.ts';

const NO_MAPPING = 'Argo CD would report: cannot unmarshal into Go value of type map[string]interface {}';

/** Of a file of values, Helm wants a mapping or nothing. */
function notAMapping({ documents: [first] }: YamlFile): Node | undefined {
  return first?.shape === 'list' || first?.shape === 'scalar' ? first.node() : undefined;
}

export function* inArguments(source: Source, model: Model): Generator<Diagnostic> {
  const { tooling, contents, valueFiles, chart, app } = source;
  if (rendersNothing(source) || !(chart || contents.chart) || mayBeRenderedByPlugin(source, model)) return;
  const helm = get(tooling.settings, 'helm');

  const inline = get(helm, 'valuesObject') ? undefined : fieldOf(helm, 'values');
  const inlineValue = isText(inline) ? notAMapping(parseEmbedded(inline)) : undefined;
  if (inline && inlineValue) {
    const advice = /\.ya?ml$/.test(getRaw(inlineValue)) ? 'List a file under valueFiles. ' : '';
    const message = `the inline values must be a mapping, but are ${describeType(inlineValue)}`;
    yield { at: inline, affectedSources: [source], message, help: advice + NO_MAPPING };
  }

  const named = new Set(
    valueFiles.flatMap(({ outcome, parameter }) => (outcome.kind === 'found' && !parameter ? outcome.paths : [])),
  );
  for (const file of contents.yamlFiles ?? []) {
    const isValues =
      named.has(file.path) || (contents.chart?.files.includes(file) && file.path.endsWith('values.yaml'));
    const at = isValues && !whyUnreadable(file) ? notAMapping(readYaml(file)) : undefined;
    if (at)
      yield {
        at,
        sources: [source],
        message: `a file of values must hold a mapping, but this is ${describeType(at)}`,
        help: NO_MAPPING,
      };
  }

  const kubeVersion = fieldOf(helm, 'kubeVersion');
  const isRead = holds(model.versions, (version) => isAtLeast(version, '2.13'));
  if (isText(kubeVersion) && !/^\s*v?\d/.test(kubeVersion.value) && isRead !== 'never') {
    yield {
      at: kubeVersion,
      affectedSources: [source],
      severity: errorIf(isRead),
      message: `"${kubeVersion.value}" is not a version of Kubernetes`,
      help: `Write one such as "1.34.0". ${consequence(app, 'could not parse kubernetes version')}`,
    };
  }
}
