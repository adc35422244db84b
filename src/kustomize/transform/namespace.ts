import { objectKey } from '../../kube/key.ts';
import { getRaw, mapChildren, withField } from '../../yaml/edit.ts';
import { get, isNull, type Node, type Text } from '../../yaml/node.ts';
import { type Step, update } from '../accumulator.ts';
import { isClusterScopedIn } from '../openapi.ts';
import { describeObject, isCertain, type Resource, rename, storePreviousId, withNotes } from '../resource.ts';
import { rewrite, wrongShape } from '../rewrite.ts';
import { builtText, overwrite } from '../scalars.ts';
import { editEachField, type FieldSpec, fitsGvk, isForId } from './field-specs.ts';

export interface NamespaceOptions {
  readonly namespace: Text;
  readonly specs: readonly FieldSpec[];
  readonly unsetOnly?: boolean;
  /** `setRoleBindingSubjects`. Empty is `defaultOnly`. */
  readonly subjects?: string;
}

export function setNamespace(step: Step, options: NamespaceOptions): void {
  const { namespace } = options;
  const seen = new Set<string>();
  update(step.into, (resource) => {
    const isFromChart = resource.notes.madeBy === 'chart';
    const moved = isFromChart ? leave(step, resource, namespace) : move(step, storePreviousId(resource), options);
    if (!isCertain(moved)) return moved;
    const identity = objectKey(moved.id);
    if (!seen.has(identity)) {
      seen.add(identity);
      return moved;
    }
    step.fail({
      kind: 'duplicate',
      at: namespace,
      message: `this namespace makes two objects into ${describeObject(moved)}`,
      help: 'Rename one, or set namespaces object by object. Kustomize would report: namespace transformation produces ID conflict',
      related: { at: resource.at, message: 'the second of them' },
    });
    return undefined;
  });
}

/** From kustomize 5.8 the namespace is handed to Helm, and what Helm prints is left alone. */
function leave({ into }: Step, resource: Resource, namespace: Text): Resource {
  const wouldMove = resource.id.namespace !== namespace.value && !isClusterScopedIn(into.schema, resource.id);
  return wouldMove ? withNotes(resource, { isUnmoved: true }) : resource;
}

function move(step: Step, resource: Resource, { namespace, specs, unsetOnly, subjects }: NamespaceOptions): Resource {
  const { id } = resource;
  const hasNone = isClusterScopedIn(step.into.schema, id);
  const isKept = hasNone || id.namespace === namespace.value || (unsetOnly && id.namespace !== '');
  const moved = isKept ? resource : rename(resource, 'namespace', namespace);

  const isBinding = id.kind === 'RoleBinding' || id.kind === 'ClusterRoleBinding';
  const isHandledApart = ({ path, kind }: FieldSpec): boolean =>
    path === 'metadata/namespace' ||
    (path === 'metadata/name' && id.apiVersion !== 'v1') ||
    (path === 'subjects/namespace' && isBinding && kind !== '');
  const own = specs.filter((spec) => fitsGvk(spec, id) && !isHandledApart(spec));
  if (own.length === 0 && !isBinding) return moved;

  const set = (field: Node | undefined): Node => {
    if (field?.kind === 'unknown' || (unsetOnly && getRaw(field) !== '')) return field ?? namespace;
    if (field && field.kind !== 'scalar')
      throw wrongShape(field, 'a namespace', 'a string', 'namespace field specs must target scalar nodes');
    return overwrite(field, builtText(namespace, namespace.value));
  };
  const change = (body: Node): Node => {
    const bound = isBinding && subjects !== 'none' ? setSubjects(body, subjects === 'allServiceAccounts', set) : body;
    return editEachField(bound, own, { set, creation: { kind: 'scalar', at: namespace } });
  };
  return rewrite(step, moved, { at: namespace, change, touchesId: own.some(isForId) });
}

/** Other accounts follow their objects, as name references. */
function setSubjects(body: Node, movesAll: boolean, set: (field: Node | undefined) => Node): Node {
  const subjects = get(body, 'subjects');
  if (body.kind !== 'map' || !subjects || subjects.kind === 'unknown') return body;
  if (subjects.kind !== 'list') throw wrongShape(subjects, 'subjects', 'a list');
  const moved = mapChildren(subjects, (subject) => {
    if (subject.kind === 'unknown' || isNull(subject)) return subject;
    if (subject.kind !== 'map') throw wrongShape(subject, 'a subject', 'a mapping');
    const isMoved = movesAll ? getRaw(subject, 'kind') === 'ServiceAccount' : getRaw(subject, 'name') === 'default';
    return isMoved ? withField(subject, 'namespace', set(subject.fields.get('namespace'))) : subject;
  });
  return moved === subjects ? body : withField(body, 'subjects', moved);
}
