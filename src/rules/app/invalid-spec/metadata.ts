// An object's own labels, annotations, finalizers and namespace.

import type { App } from '../../../argocd/application.ts';
import type { Declaration } from '../../../argocd/declaration.ts';
import type { Fault } from '../../../common/fault.ts';
import { memoize } from '../../../common/memo.ts';
import { misspeltNamespace, misspeltPairs, mistypedFinalizers, mistypedPairs } from '../../../kube/metadata.ts';
import type { Model } from '../../../load/model.ts';
import { get } from '../../../yaml/node.ts';
import type { Diagnostic } from '../../diagnostic.ts';

const asDiagnostic = ({ at, message, help, unverified }: Fault): Diagnostic => ({ at, message, help, unverified });

const builtByKustomize = memoize(({ producers }: Model): ReadonlySet<Declaration> => {
  const builds = producers.filter(({ input }) => input.kind === 'build');
  return new Set(builds.flatMap(({ declarations }) => declarations));
});

export function inMetadata(declaration: Declaration, model: Model): Diagnostic[] {
  const metadata = get(declaration.node, 'metadata');
  // Kustomize writes every annotation anew, as a string. It leaves labels as they are.
  const inAnnotations = builtByKustomize(model).has(declaration) ? [] : mistypedPairs(metadata, 'annotations');
  return [
    ...inAnnotations,
    ...mistypedPairs(metadata, 'labels'),
    ...mistypedFinalizers(metadata),
    ...misspeltNamespace(metadata),
    ...misspeltPairs(metadata),
  ].map(asDiagnostic);
}

/** The set's CRD has checked the types, and the app's namespace is the set's own. */
export function inGeneratedMetadata({ set, node }: App): Diagnostic[] {
  return set ? [...misspeltPairs(get(node, 'metadata'))].map(asDiagnostic) : [];
}
