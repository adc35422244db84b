// Argo CD's objects, however they are written: as its own kinds, or as Crossplane's managed resources.

import type { Span } from '../common/file.ts';
import { groupOf, type KubeObject, objectOf } from '../kube/object.ts';
import { readField, splitFieldPath } from '../kustomize/transform/field-path.ts';
import { newUnknown, setIn } from '../yaml/edit.ts';
import { get, getItems, getString, getText, type Node, type Text } from '../yaml/node.ts';
import type { ObjectId } from '../yaml/object-id.ts';
import { unlessPlaceholder } from '../yaml/placeholder.ts';

export type ArgoKind = 'Application' | 'ApplicationSet' | 'AppProject';

export interface Declaration {
  readonly kind: ArgoKind;
  readonly node: Node;
  /** Where a finding about the whole object sits. */
  readonly at: Node;
  /** Its name in Argo CD. */
  readonly name: Node | undefined;
  readonly namespace: Node | undefined;
  readonly spec: Node | undefined;
  readonly isCrossplane: boolean;
  readonly isPartial: boolean;
  /** Where it may be written in another tree: the line of this repository that leads to it. */
  readonly referencedFrom: Span | undefined;
}

const CROSSPLANE_KINDS: ReadonlyMap<string, ArgoKind> = new Map([
  ['applications Application', 'Application'],
  ['applicationsets ApplicationSet', 'ApplicationSet'],
  ['projects Project', 'AppProject'],
]);

export function argoKindOf(id: ObjectId): ArgoKind | undefined {
  const { kind } = id;
  if (!/^(Application(Set)?|(App)?Project)$/.test(kind)) return undefined;
  if (groupOf(id) === 'argoproj.io') return kind === 'Project' ? undefined : (kind as ArgoKind);
  return CROSSPLANE_KINDS.get(`${/^(\w+)\.(m\.)?argocd\.crossplane\.io$/.exec(groupOf(id))?.[1]} ${kind}`);
}

export const isProviderConfig = (id: ObjectId): boolean =>
  /ProviderConfig$/.test(id.kind) && /^(m\.)?argocd\.crossplane\.io$/.test(groupOf(id));

export function declarationOf(
  { id, body, isPartial = false }: KubeObject,
  referencedFrom?: Span,
): Declaration | undefined {
  const kind = argoKindOf(id);
  const node = kind && body();
  if (!kind || !node) return undefined;
  const localConfig = get(node, 'metadata', 'annotations', 'config.kubernetes.io/local-config');
  if (localConfig?.kind === 'scalar' && localConfig.text !== 'false') return undefined;
  const isCrossplane = groupOf(id) !== 'argoproj.io';
  const spec = isCrossplane ? get(node, 'spec', 'forProvider') : get(node, 'spec');
  const externalName = isCrossplane ? get(node, 'metadata', 'annotations', 'crossplane.io/external-name') : undefined;
  const name = unlessPlaceholder(externalName ?? get(node, 'metadata', 'name'));
  const namespace = isCrossplane
    ? (get(spec, 'appNamespace') ?? get(spec, 'appsetNamespace'))
    : get(node, 'metadata', 'namespace');
  return {
    kind,
    node,
    at: get(node, 'kind') ?? node,
    name,
    namespace: unlessPlaceholder(namespace),
    spec,
    isCrossplane,
    isPartial,
    referencedFrom,
  };
}

export const isCrossplaneWrapper = (id: ObjectId): boolean =>
  (id.kind === 'Composition' || id.kind === 'Object') && groupOf(id).endsWith('.crossplane.io');

/** The object itself, or what a Composition or a provider-kubernetes Object holds. */
export function unwrap(object: KubeObject): KubeObject[] {
  if (!isCrossplaneWrapper(object.id)) return [object];
  const spec = get(object.body(), 'spec');
  if (object.id.kind === 'Object') {
    const inner = get(spec, 'forProvider', 'manifest');
    if (inner?.kind !== 'map') return [];
    const paths = getItems(spec, 'references')
      .filter((reference) => get(reference, 'patchesFrom'))
      .flatMap(
        (reference) => getText(reference, 'toFieldPath') ?? getText(reference, 'patchesFrom', 'fieldPath') ?? [],
      );
    return [{ ...objectOf(paths.reduce<Node>(markUnknown, inner)), isPartial: object.isPartial }];
  }
  const owners = [spec, ...getItems(spec, 'pipeline').map((step) => get(step, 'input'))];
  return owners.flatMap((owner) =>
    getItems(owner, 'resources').flatMap((resource) => {
      const base = get(resource, 'base');
      const patched = base && patchesOf(resource, owner).flatMap(targetOf).reduce(markUnknown, base);
      return patched ? unwrap({ ...objectOf(patched), isPartial: true }) : [];
    }),
  );
}

function patchesOf(resource: Node, owner: Node | undefined): readonly Node[] {
  return getItems(resource, 'patches').flatMap((patch) => {
    const set = getItems(owner, 'patchSets').find(
      (named) => getString(named, 'name') === getString(patch, 'patchSetName'),
    );
    return set ? getItems(set, 'patches') : [patch];
  });
}

/** The field of the composed resource that a patch writes, if it writes one. */
function targetOf(patch: Node): Text[] {
  const path = getText(patch, 'toFieldPath') ?? getText(patch, 'fromFieldPath');
  return path && !/^(Combine)?To/.test(getString(patch, 'type')) ? [path] : [];
}

/** Makes unknown a field that Crossplane fills in later, and the whole list if it is not there to step into. */
function markUnknown(object: Node, path: Text): Node {
  const steps = splitFieldPath(path.value.replace(/(?<!\.)\[/g, '.[').replace(/["']/g, ''));
  const open = steps.findIndex(
    (step, index) => step === '*' || (/^\d+$/.test(step) && !readField(object, steps.slice(0, index + 1))),
  );
  const unknown = newUnknown(path, { reason: 'transformer', message: `Crossplane sets ${path.value} later` });
  return setIn(object, open < 0 ? steps : steps.slice(0, open), unknown);
}
