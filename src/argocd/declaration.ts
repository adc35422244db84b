// Argo CD's objects, however they are written: as its own kinds, or as Crossplane's managed resources.
import { groupOf, type KubeObject, objectOf } from '../kube/object.ts';
import { readField, splitFieldPath } from '../kustomize/transform/field-path.ts';
import type { ObjectId } from '../yaml/document.ts';
import { setIn, unknownAt } from '../yaml/edit.ts';
import { get, itemsAt, type Node, stringAt, type Text, textAt } from '../yaml/node.ts';
import { unlessPlaceholder } from '../yaml/placeholder.ts';

export type ArgoKind = 'Application' | 'ApplicationSet' | 'AppProject';

/** An object that something would apply. A partial one may lack fields that are supplied elsewhere. */
export interface Manifest extends KubeObject {
  readonly isPartial?: boolean;
}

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
}

const CROSSPLANE_KINDS: ReadonlyMap<string, ArgoKind> = new Map([
  ['applications Application', 'Application'],
  ['applicationsets ApplicationSet', 'ApplicationSet'],
  ['projects Project', 'AppProject'],
]);

export function argoKindOf(head: ObjectId): ArgoKind | undefined {
  const { kind } = head;
  if (!/^(Application(Set)?|(App)?Project)$/.test(kind)) return undefined;
  if (groupOf(head) === 'argoproj.io') return kind === 'Project' ? undefined : (kind as ArgoKind);
  return CROSSPLANE_KINDS.get(`${/^(\w+)\.(m\.)?argocd\.crossplane\.io$/.exec(groupOf(head))?.[1]} ${kind}`);
}

export const isProviderConfig = (head: ObjectId): boolean =>
  /ProviderConfig$/.test(head.kind) && /^(m\.)?argocd\.crossplane\.io$/.test(groupOf(head));

export function declarationOf({ head, body, isPartial = false }: Manifest): Declaration | undefined {
  const kind = argoKindOf(head);
  const node = kind && body();
  if (!kind || !node) return undefined;
  const localConfig = get(node, 'metadata', 'annotations', 'config.kubernetes.io/local-config');
  if (localConfig?.kind === 'scalar' && localConfig.text !== 'false') return undefined;
  const isCrossplane = groupOf(head) !== 'argoproj.io';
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
  };
}

export const isCrossplaneWrapper = (head: ObjectId): boolean =>
  (head.kind === 'Composition' || head.kind === 'Object') && groupOf(head).endsWith('.crossplane.io');

/** The object itself, or what a Composition or a provider-kubernetes Object holds. */
export function unwrap(manifest: Manifest): Manifest[] {
  if (!isCrossplaneWrapper(manifest.head)) return [manifest];
  const spec = get(manifest.body(), 'spec');
  if (manifest.head.kind === 'Object') {
    const inner = get(spec, 'forProvider', 'manifest');
    if (inner?.kind !== 'map') return [];
    const paths = itemsAt(spec, 'references')
      .filter((reference) => get(reference, 'patchesFrom'))
      .flatMap((reference) => textAt(reference, 'toFieldPath') ?? textAt(reference, 'patchesFrom', 'fieldPath') ?? []);
    return [{ ...objectOf(paths.reduce<Node>(hide, inner)), isPartial: manifest.isPartial }];
  }
  const owners = [spec, ...itemsAt(spec, 'pipeline').map((step) => get(step, 'input'))];
  return owners.flatMap((owner) =>
    itemsAt(owner, 'resources').flatMap((resource) => {
      const base = get(resource, 'base');
      const patched = base && patchesOf(resource, owner).flatMap(targetOf).reduce(hide, base);
      return patched ? unwrap({ ...objectOf(patched), isPartial: true }) : [];
    }),
  );
}

function patchesOf(resource: Node, owner: Node | undefined): readonly Node[] {
  return itemsAt(resource, 'patches').flatMap((patch) => {
    const set = itemsAt(owner, 'patchSets').find(
      (named) => stringAt(named, 'name') === stringAt(patch, 'patchSetName'),
    );
    return set ? itemsAt(set, 'patches') : [patch];
  });
}

/** The field of the composed resource that a patch writes, if it writes one. */
function targetOf(patch: Node): Text[] {
  const path = textAt(patch, 'toFieldPath') ?? textAt(patch, 'fromFieldPath');
  return path && !/^(Combine)?To/.test(stringAt(patch, 'type')) ? [path] : [];
}

/** Makes unknown a field that Crossplane fills in later, and the whole list if it is not there to step into. */
function hide(object: Node, path: Text): Node {
  const steps = splitFieldPath(path.value.replace(/(?<!\.)\[/g, '.[').replace(/["']/g, ''));
  const open = steps.findIndex(
    (step, index) => step === '*' || (/^\d+$/.test(step) && !readField(object, steps.slice(0, index + 1))),
  );
  const unknown = unknownAt(path, { reason: 'transformer', message: `Crossplane sets ${path.value} later` });
  return setIn(object, open < 0 ? steps : steps.slice(0, open), unknown);
}
