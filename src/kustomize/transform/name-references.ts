// Points each field that names an object at the name which the object has in the end.

import { groupBy } from '../../common/collections.ts';
import { cached, memoize } from '../../common/memo.ts';
import { effectiveNamespace, isClusterScoped } from '../../kube/key.ts';
import { getRaw, mapChildren, withField } from '../../yaml/edit.ts';
import { get, getFields, getItems, isNull, isText, type Mapping, type Node, type Scalar } from '../../yaml/node.ts';
import type { ObjectId } from '../../yaml/object-id.ts';
import { arrivalOf, knowsEveryName, type Step, update } from '../accumulator.ts';
import { originalIdOf, previousIdsOf, type Resource } from '../resource.ts';
import { Refusal, rewrite, wrongShape } from '../rewrite.ts';
import { builtText, overwrite, untagged } from '../scalars.ts';
import { editFields, type FieldSpec, fitsGvk, type Gvk, isForId, type TransformerConfig } from './field-specs.ts';
import { compareGvks } from './sort-order.ts';

interface Link {
  readonly target: Gvk;
  readonly spec: FieldSpec;
}

const linksByType = memoize((_: TransformerConfig) => new Map<string, Link[]>());

const linksFrom = (config: TransformerConfig, id: ObjectId): Link[] =>
  cached(linksByType(config), `${id.apiVersion} ${id.kind}`, () =>
    config.nameReference
      .toSorted(compareGvks)
      .flatMap((target) => target.referrers.filter((spec) => fitsGvk(spec, id)).map((spec) => ({ target, spec }))),
  );

export function fixNameReferences(step: Step): void {
  const { into } = step;
  const all = into.resources;
  // Only an object that some step may have renamed is ever followed.
  const byOldName = new Map<string, Resource[]>();
  for (const resource of all) {
    for (const { name } of resource.previousIds) {
      const named = cached(byOldName, name, () => []);
      if (named.at(-1) !== resource) named.push(resource);
    }
  }
  const byOldNamespace = groupBy(all, (resource) => effectiveNamespace(resource.previousIds[0] ?? resource.id));
  const isSure = knowsEveryName(into);
  update(into, (resource) => {
    const links = linksFrom(into.config, originalIdOf(resource));
    if (links.length === 0) return resource;
    const change = (body: Node): Node => {
      const referrer = new Referrer(resource, body, { byOldName, byOldNamespace, isSure });
      return links.reduce(
        (node, link) => editFields(node, link.spec, { set: (field) => referrer.follow(field, link) }),
        body,
      );
    };
    const at = () => arrivalOf(into, resource);
    return rewrite(step, resource, { at, change, touchesId: links.some(({ spec }) => isForId(spec)) });
  });
}

interface Index {
  readonly byOldName: ReadonlyMap<string, readonly Resource[]>;
  readonly byOldNamespace: ReadonlyMap<string, readonly Resource[]>;
  /** No object is missing that could settle an ambiguity. */
  readonly isSure: boolean;
}

/** nameref.Filter, for one object. */
class Referrer {
  private readonly namespace: string;
  /** A RoleBinding may also name the accounts of these. */
  private readonly subjectNamespaces = new Set<string>();

  constructor(
    private readonly resource: Resource,
    private readonly body: Node,
    private readonly index: Index,
  ) {
    this.namespace = effectiveNamespace(resource.id);
    for (const subject of resource.id.kind === 'RoleBinding' ? getItems(body, 'subjects') : []) {
      const namespace = getFields(subject).get('namespace');
      if (!namespace || namespace.kind === 'unknown' || getRaw(subject, 'kind') !== 'ServiceAccount') continue;
      if (!isText(namespace)) throw wrongShape(namespace, "a subject's namespace", 'a string', 'namespace is blank');
      this.subjectNamespaces.add(namespace.value);
    }
  }

  follow(field: Node, link: Link, isItem = false): Node {
    if (field.kind === 'unknown' || isNull(field)) return field;
    if (field.kind === 'map') return this.followMapping(field, link);
    if (field.kind === 'scalar') return withName(field, this.choose(field, link, undefined, false));
    if (isItem)
      throw wrongShape(field, `an item of ${link.spec.path}`, 'a string', 'is expected to be either a string');
    return mapChildren(field, (item) => this.follow(item, link, true));
  }

  private followMapping(field: Mapping, link: Link): Node {
    const name = field.fields.get('name');
    const namespace = field.fields.get('namespace');
    if (!name)
      throw new Refusal({
        culprit: field,
        describe: (object) => `${link.spec.path.replaceAll('/', '.')} of ${object} holds a mapping with no name`,
        help: "Kustomize would report: path config error; no 'name' field in node",
      });
    if (name.kind !== 'scalar' || namespace?.kind === 'unknown') return field;
    const chosen = this.choose(name, link, namespace?.kind === 'scalar' ? namespace.text : undefined, true);
    if (!chosen) return field;
    const newName = withName(name, chosen);
    const named = newName === name ? field : withField(field, 'name', newName);
    if (!chosen.id.namespace || chosen.id.namespace === getRaw(namespace)) return named;
    const written = get(chosen.body(), 'metadata', 'namespace') ?? name;
    return withField(named, 'namespace', overwrite(namespace, builtText(written, chosen.id.namespace)));
  }

  /** SubsetThatCouldBeReferencedByResource */
  private canSee = ({ id }: Resource): boolean => this.isNear(id) || this.subjectNamespaces.has(id.namespace);

  private isNear(id: ObjectId): boolean {
    return isClusterScoped(this.resource.id) || isClusterScoped(id) || effectiveNamespace(id) === this.namespace;
  }

  /** selectReferral */
  private choose(name: Scalar, link: Link, namespace: string | undefined, hasNamespace: boolean): Resource | undefined {
    const named = this.index.byOldName.get(name.text);
    if (!named) return undefined;
    const wanted = [link.target, ...this.roleOf(link)];
    let found = named.filter(
      (one) =>
        this.canSee(one) &&
        (one.id.kind === 'ServiceAccount' || this.isNear(one.id)) &&
        wanted.every((gvk) => previousIdsOf(one).some((id) => fitsGvk(gvk, id))),
    );
    if (namespace !== undefined) {
      const isOriginal = this.index.byOldNamespace.get(namespace)?.some(this.canSee);
      found = found.filter((one) => effectiveNamespace(isOriginal ? originalIdOf(one) : one.id) === namespace);
    }
    if (found.length > 1) found = found.filter((one) => hasSameAffixes(one, this.resource, true));
    if (found.length > 1) found = found.filter((one) => hasSameAffixes(one, this.resource, false));
    const [first] = found;
    const isLikeFirst = ({ id }: Resource): boolean =>
      id.name === first?.id.name && (!hasNamespace || id.namespace === first.id.namespace);
    if (found.every(isLikeFirst)) return first;
    throw new Refusal({
      culprit: name,
      isTemplated: !this.index.isSure,
      describe: (object) => `${object} refers to a ${link.target.kind} by a name that several of them had`,
      help: 'Give them names of their own, or state the namespace. Kustomize would report: found multiple possible referrals',
    });
  }

  private roleOf({ spec }: Link): Gvk[] {
    const [group, kind] = [get(this.body, 'roleRef', 'apiGroup'), get(this.body, 'roleRef', 'kind')];
    if (!spec.path.endsWith('roleRef/name') || !group || !kind) return [];
    return [{ group: getRaw(group), version: '', kind: getRaw(kind) }];
  }
}

/** The reference stays on its own line. */
function withName(name: Scalar, chosen: Resource | undefined): Node {
  const current = chosen?.renames?.name;
  if (typeof current === 'object' && current.kind === 'unknown') return current;
  return !chosen || chosen.id.name === name.text ? name : overwrite(name, untagged(name, chosen.id.name));
}

/** PrefixesSuffixesEquals: the one's prefixes end as the other's do, and so do its suffixes. */
function hasSameAffixes(one: Resource, other: Resource, allowsNone: boolean): boolean {
  return (['prefixes', 'suffixes'] as const).every((side) => {
    const [a = [], b = []] = [one.notes[side], other.notes[side]];
    const length = Math.min(a.length, b.length);
    if (length === 0) return allowsNone || a.length === b.length;
    return a.slice(-length).join() === b.slice(-length).join();
  });
}
