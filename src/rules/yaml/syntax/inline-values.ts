// An app's `helm.values`, which is YAML inside a string.

import type { App } from '../../../argocd/application.ts';
import { rendersNothing } from '../../../argocd/source/spec.ts';
import type { UnverifiedReason } from '../../../common/unverified.ts';
import type { Model } from '../../../load/model.ts';
import { get, getItems, getText, type Node } from '../../../yaml/node.ts';
import { parseEmbedded, parseYaml } from '../../../yaml/read.ts';
import { holdsTemplate } from '../../../yaml/template.ts';
import type { Diagnostic } from '../../diagnostic.ts';
import { AS_SETTINGS, describe } from './describe.ts';

const VALUES_TEMPLATE: UnverifiedReason = {
  reason: 'placeholder',
  message: 'the inline values are a template, not YAML',
};

function faultIn(settings: Node | undefined): Diagnostic | undefined {
  const values = getText(settings, 'helm', 'values');
  if (!values || get(settings, 'helm', 'valuesObject')) return undefined;
  const problem = parseEmbedded(values).documents[0]?.problem;
  if (!problem) return undefined;
  const why = holdsTemplate(values) ? VALUES_TEMPLATE : values.assumption;
  return { unverified: why, ...describe(problem, AS_SETTINGS, false) };
}

/** The sources in an app's own manifest, before any step of a build. */
function sourcesAsWritten({ at }: App): Node[] {
  const manifests = parseYaml(at.file).documents.map((document) => document.node());
  const spec = get(
    manifests.findLast((manifest) => manifest && manifest.start <= at.start),
    'spec',
  );
  const [list, single] = [getItems(spec, 'sources'), get(spec, 'source')];
  return list.length > 0 || !single ? [...list] : [single];
}

export function* inInlineValues({ apps, sources }: Model): Generator<Diagnostic> {
  for (const source of sources) {
    const fault = rendersNothing(source) ? undefined : faultIn(source.tooling.settings);
    if (fault) yield { ...fault, affectedSources: [source] };
  }
  // A step that could not be followed hides a whole app, but will hardly replace its values.
  for (const app of apps) {
    if (app.spec?.kind !== 'unknown' || app.spec.why.reason !== 'transformer') continue;
    for (const fault of sourcesAsWritten(app).map(faultIn)) {
      const message = `${fault?.message} (unless a step that is not modelled replaces the values)`;
      if (fault && !fault.unverified) yield { ...fault, message, severity: 'warning', apps: [app] };
    }
  }
}
