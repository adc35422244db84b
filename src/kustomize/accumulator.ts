import type { Fault } from '../common/fault.ts';
import type { Span } from '../common/file.ts';
import type { Gap } from '../common/gap.ts';
import type { UnverifiedReason } from '../common/unverified.ts';
import { newUnknown } from '../yaml/edit.ts';
import type { Node, Unknown } from '../yaml/node.ts';
import type { ObjectId } from '../yaml/object-id.ts';
import type { BuildBudget } from './budget.ts';
import type { Entry, Kustomization } from './kustomization.ts';
import type { MergeSchema } from './openapi.ts';
import { answersTo, isTemplated, type Resource, withUnknownContent } from './resource.ts';
import type { TransformerConfig } from './transform/field-specs.ts';

/** A patch's target or an app's image override, and whether it found anything in one build. */
export interface SelectorUse {
  readonly kind: 'target' | 'image';
  readonly at: Node;
  /** The kustomization that states it, which may be a component of the one that is built. */
  readonly owner: Kustomization;
  /** Also true where it may select something that is not known. */
  readonly isMatched: boolean;
}

/** The objects that one entry of `resources` brought. */
export interface Arrival {
  readonly at: Span;
  readonly resources: readonly Resource[];
}

/** The objects of one build so far. A component works on its parent's. */
export interface Accumulator {
  resources: Resource[];
  /** False once some entry could not be read, after which an absent object proves nothing. */
  isComplete: boolean;
  /** What is missing or unknown, apart from the gaps of its bases. */
  readonly gaps: Gap[];
  /** What is wrong in the files that it read, each by itself. `faults` has what goes wrong in putting them together. */
  readonly fileFaults: Fault[];
  readonly faults: Fault[];
  /** The builds that it took objects from. */
  readonly bases: Readonly<Accumulator>[];
  readonly arrivals: Arrival[];
  readonly selections: SelectorUse[];
  schema: MergeSchema;
  config: TransformerConfig;
  /** The entries of `vars`, by name. */
  readonly vars: Map<string, Node>;
  readonly budget: BuildBudget;
}

/** One kustomization at work on an accumulator. */
export interface Step {
  readonly into: Accumulator;
  readonly kustomization: Kustomization;
  /** Set when `buildMetadata` asks for origins. */
  readonly origin: BuildOrigin | undefined;
  entryAt(node: Node | undefined): Entry | undefined;
  fail(fault: Fault): void;
}

export interface BuildOrigin {
  /** The option that asks for it. */
  readonly at: Node;
  /** From the folder that is built to this kustomization's. Undefined inside a remote base. */
  readonly path: string | undefined;
}

export function update(into: Accumulator, change: (resource: Resource) => Resource | undefined): void {
  const changed: Resource[] = [];
  into.budget.visit(into.resources.length);
  for (const resource of into.resources) {
    const result = change(resource);
    if (result && result !== resource) into.budget.edit(result);
    if (result) changed.push(result);
  }
  into.resources = changed;
}

export function select(into: Accumulator, isWanted: (resource: Resource) => boolean): Resource[] {
  into.budget.visit(into.resources.length);
  return into.resources.filter(isWanted);
}

/** The objects that an untargeted patch or a generator means. The namespace of one that was not loaded is not known. */
export function matchesOf(into: Accumulator, wanted: ObjectId): Resource[] {
  const exact = select(into, (resource) => answersTo(resource, wanted));
  if (exact.length > 0) return exact;
  const { clusterScoped } = into.schema.table;
  const hasNoNamespace = clusterScoped.includes(`${wanted.apiVersion} ${wanted.kind}`);
  return select(
    into,
    ({ isPartial, id }) => (isPartial || hasNoNamespace) && id.kind === wanted.kind && id.name === wanted.name,
  );
}

/** Swaps one object for its edited self, or removes it. */
export function replace(into: Accumulator, old: Resource, edited: Resource | undefined): void {
  if (edited) into.budget.edit(edited);
  into.resources.splice(into.resources.indexOf(old), 1, ...(edited ? [edited] : []));
}

/** Whether an object that is not found is certainly not in the build. */
export const knowsEveryName = ({ isComplete, resources }: Accumulator): boolean =>
  isComplete && !resources.some((resource) => resource.isUnsure || isTemplated(resource.id));

/** Whether a kustomize before 5.8 would have other namespaces here. */
export const hasUnmovedObjects = ({ resources }: Accumulator): boolean =>
  resources.some(({ notes }) => notes.isUnmoved);

/** For something that may hide objects. */
export function addGap(into: Accumulator, gap: Gap): void {
  into.isComplete = false;
  into.gaps.push(gap);
}

/** For a value that is not computed. In a build that already lacks something, that is most likely the cause. */
export function addValueGap(into: Accumulator, at: Span, why: UnverifiedReason): void {
  const isExplained = !into.isComplete || into.faults.some(({ since, until }) => !since && !until);
  if (!isExplained && into.gaps.at(-1)?.at !== at) into.gaps.push({ at, why });
}

export function unknownValue(into: Accumulator, at: Span, why: UnverifiedReason): Unknown {
  addValueGap(into, at, why);
  return newUnknown(at, why);
}

/** For an edit of one object that cannot be followed. */
export function markContentUnknown(into: Accumulator, resource: Resource, at: Span, why: UnverifiedReason): Resource {
  addValueGap(into, at, why);
  return withUnknownContent(resource, at, why);
}

/** The entry that brought an object into the build, on which a fault in the object is reported. */
export function arrivalOf({ arrivals }: Accumulator, { at }: Resource): Span {
  return arrivals.findLast(({ resources }) => resources.some((resource) => resource.at === at))?.at ?? at;
}

/** A build and those of its bases at every depth, each once. */
export function withBases(top: Readonly<Accumulator>): Readonly<Accumulator>[] {
  const all = new Set([top]);
  for (const { bases } of all) for (const base of bases) all.add(base);
  return [...all];
}

/** For a step that cannot be followed: whatever it may touch becomes unknown. */
export function markUnknown(
  into: Accumulator,
  at: Span,
  why: UnverifiedReason,
  touches: (resource: Resource) => boolean = () => true,
): void {
  addGap(into, { at, why });
  update(into, (resource) =>
    touches(resource) ? { ...withUnknownContent(resource, at, why), isUnsure: true } : resource,
  );
}

export const unmodelled = (message: string): UnverifiedReason => ({ reason: 'transformer', message });
