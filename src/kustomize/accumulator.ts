import type { Fault } from '../common/fault.ts';
import type { Span } from '../common/file.ts';
import type { Gap } from '../common/gap.ts';
import type { UnverifiedReason } from '../common/unverified.ts';
import type { Node } from '../yaml/node.ts';
import type { ObjectId } from '../yaml/object-id.ts';
import type { BuildBudget } from './budget.ts';
import type { Entry, Kustomization } from './kustomization.ts';
import { answersTo, edit, isTemplated, type Resource, withUnknownContent } from './resource.ts';

/** A field that `configurations` hands to some transformer. */
export interface FieldSpec {
  readonly node: Node;
  readonly section: string;
}

/** The objects of one build so far. A component works on its parent's. */
export interface Accumulator {
  resources: Resource[];
  /** False once some entry could not be read, after which an absent object proves nothing. */
  isComplete: boolean;
  /** Why it is not complete, apart from the gaps of its bases. */
  readonly gaps: Gap[];
  /** What is wrong in the files that it read, each by itself. `faults` has what goes wrong in putting them together. */
  readonly fileFaults: Fault[];
  /** The finished builds that it took objects from. */
  readonly bases: Readonly<Accumulator>[];
  /** `openapi` may say that the lists of a custom resource merge, and which kinds have a namespace. */
  hasOwnSchema: boolean;
  fieldSpecs: FieldSpec[];
  /** Bodies are patched on first use, so a JSON patch that does not apply is added only then. */
  readonly faults: Fault[];
  readonly budget: BuildBudget;
}

/** One kustomization at work on an accumulator. */
export interface Step {
  readonly into: Accumulator;
  readonly kustomization: Kustomization;
  entryAt(node: Node | undefined): Entry | undefined;
  fail(fault: Fault): void;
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
  return select(into, ({ isPartial, id }) => isPartial && id.kind === wanted.kind && id.name === wanted.name);
}

/** Swaps one object for its edited self, or removes it. */
export function replace(into: Accumulator, old: Resource, edited: Resource | undefined): void {
  if (edited) into.budget.edit(edited);
  into.resources.splice(into.resources.indexOf(old), 1, ...(edited ? [edited] : []));
}

/** Whether an object that is not found is certainly not in the build. */
export const knowsEveryName = ({ isComplete, resources }: Accumulator): boolean =>
  isComplete && !resources.some((resource) => resource.isUnsure || isTemplated(resource.id));

export function addGap(into: Accumulator, gap: Gap): void {
  into.isComplete = false;
  into.gaps.push(gap);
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
    touches(resource) ? { ...edit(resource, (body) => withUnknownContent(body, at, why)), isUnsure: true } : resource,
  );
}

export const unmodelled = (message: string): UnverifiedReason => ({ reason: 'transformer', message });
