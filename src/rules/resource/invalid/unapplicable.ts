// Objects that never reach validation: their type is not served, or they have no name to be applied by.

import { mayQuote } from '../../../common/file.ts';
import { didYouMean } from '../../../common/suggest.ts';
import { listOf } from '../../../common/words.ts';
import { servedVersionsOf } from '../../../kube/crd.ts';
import { misspellingIn } from '../../../kube/misspelling.ts';
import { versionOf } from '../../../kube/object.ts';
import type { Model } from '../../../load/model.ts';
import { get, getText } from '../../../yaml/node.ts';
import { hasPlaceholder } from '../../../yaml/placeholder.ts';
import { type Diagnostic, errorIf } from '../../diagnostic.ts';
import { mayBringCrd, unseenOperatorOf } from '../../shared/unseen-operators.ts';
import { type ValidatedObject, validatedObjects } from '../../shared/validated.ts';
import { placed } from '../validation/place.ts';

const NOT_SERVED = 'The sync would fail with: the server could not find the requested resource';

export function* unapplicableObjects(model: Model): Generator<Diagnostic> {
  for (const validated of validatedObjects(model)) {
    const diagnostic = (validated.schema ? undefined : unserved(validated, model)) ?? unnamed(validated);
    if (diagnostic) yield* placed(diagnostic, validated);
  }
}

function unserved(validated: ValidatedObject, model: Model): Diagnostic | undefined {
  const { object, crd, applied } = validated;
  const { id, body } = object;
  if (hasPlaceholder(id.apiVersion)) return undefined;
  const severity = errorIf(applied !== undefined);
  const served = crd ? [...servedVersionsOf(crd.body()).keys()] : [];
  const misspelling = crd ? undefined : misspellingIn(id);
  const at = getText(body(), misspelling?.field ?? 'apiVersion');
  if (at && misspelling) {
    const message = `Kubernetes has no ${id.kind} in "${id.apiVersion}"`;
    return { at, severity, message, help: `${didYouMean(misspelling.meant)}${NOT_SERVED}` };
  }
  if (!at || !crd || served.includes(versionOf(id))) return undefined;
  const { withCrd } = unseenOperatorOf(validated, model);
  const outcome = withCrd ? `${mayBringCrd(withCrd)} If not: ${NOT_SERVED}` : NOT_SERVED;
  return {
    at,
    severity: withCrd ? 'warning' : severity,
    message: `the CRD of ${id.kind} does not serve the version "${versionOf(id)}"`,
    help: `${mayQuote(crd.at.file.origin) ? `It serves ${listOf(served)}. ` : ''}${outcome}`,
  };
}

/** Argo CD names a hook itself, and under Replace=true the server does. */
function unnamed({ object, applied }: ValidatedObject): Diagnostic | undefined {
  if (!applied || object.id.name !== '' || object.role === 'hook' || object.modes.includes('replace')) return undefined;
  const at = getText(object.body(), 'metadata', 'generateName');
  if (!at || get(object.body(), 'metadata', 'name')?.kind === 'unknown') return undefined;
  return {
    at,
    severity: 'error',
    message: `the ${object.id.kind} has only generateName, and is no hook`,
    help: 'Give it a name, or make it a hook. The sync would fail with: cannot use generate name with apply',
  };
}
