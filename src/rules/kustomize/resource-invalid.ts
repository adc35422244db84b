import type { Source } from '../../argocd/application.ts';
import type { KubeObject } from '../../kube/object.ts';
import { yamlOf } from '../../kustomize/kustomization.ts';
import { readObjects } from '../../kustomize/objects.ts';
import type { Model } from '../../load/model.ts';
import type { KustomizationUse } from '../../load/uses.ts';
import { getItems, getString } from '../../yaml/node.ts';
import { isTemplateAt } from '../../yaml/template.ts';
import { errorIf } from '../diagnostic.ts';
import { defineRule } from '../rule.ts';
import { entriesOf, isBuiltByArgo } from '../shared/uses.ts';

/** Repeated keys fail only as the object is written out, which an overlay that deletes it prevents. */
function isPrinted({ at }: KubeObject, use: KustomizationUse, { builds }: Model): boolean {
  const printsIt = ({ contents: { appOverlay, kustomization } }: Source): boolean => {
    const root = appOverlay ?? kustomization;
    const built = root && builds.get(root)?.asBase;
    return !built?.isComplete || built.resources.some((resource) => resource.at === at);
  };
  return use.state !== 'loaded' || use.sources().some(printsIt);
}

/** A generator that merges into an object writes its data anew, with no key twice. */
function isRegenerated({ id }: KubeObject, { kustomizations }: Model): boolean {
  if (id.kind !== 'ConfigMap' && id.kind !== 'Secret') return false;
  const field = id.kind === 'Secret' ? 'secretGenerator' : 'configMapGenerator';
  return kustomizations.some(({ kustomization }) =>
    getItems(kustomization.file?.node, field).some(
      (generator) =>
        getString(generator, 'name') === id.name && /^(merge|replace)$/.test(getString(generator, 'behavior')),
    ),
  );
}

export const kustomizeResourceInvalid = defineRule({
  id: 'kustomize/resource-invalid',
  severity: 'error',
  summary: 'A listed file must hold Kubernetes objects.',
  details:
    'Each document needs `kind` and `metadata.name`; `generateName` is not enough. Kustomize also rejects a repeated key, and a key that is no string.',
  belongsTo: 'file',
  *check(model) {
    for (const { use, entry } of entriesOf(model)) {
      const { target, role, node: at } = entry;
      const yaml = role === 'resource' || role === 'plugin' ? yamlOf(entry) : undefined;
      if (!yaml) continue;
      const { objects, problem, invalid, strictProblem } = readObjects(yaml);
      const fault = invalid ?? (role === 'resource' ? strictProblem : undefined);
      if (problem || !fault) continue;
      const holder = invalid
        ? undefined
        : objects.toSorted((a, b) => a.at.start - b.at.start).findLast((object) => object.at.start <= fault.at.start);
      const name = target.kind === 'inline' ? 'the inline entry' : `"${entry.path}"`;
      const isTemplate = isTemplateAt(fault.at) && !isBuiltByArgo(use, model);
      yield {
        kustomization: use,
        at,
        severity: errorIf(!holder || (isPrinted(holder, use, model) && !isRegenerated(holder, model))),
        unverified: isTemplate ? { reason: 'placeholder', message: `${name} is a template` } : undefined,
        message: invalid ? `${name} holds ${invalid.message}` : `kustomize rejects ${name}: ${fault.message}`,
        help: invalid?.help ?? 'Kustomize is stricter here than kubectl.',
        related: [{ at: fault.at, message: 'here' }],
      };
    }
  },
});
