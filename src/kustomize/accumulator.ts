import type { Doubt } from '../unverified.ts';
import type { Node, Spot } from '../yaml/node.ts';
import type { Entry, Kustomization } from './kustomization.ts';
import { edit, obscure, type Resource } from './resource.ts';

/** A reason for which a build fails although every file is in place. */
export interface BuildFault {
  readonly kind: 'duplicate' | 'patch';
  readonly at: Spot;
  readonly message: string;
  readonly help: string;
  readonly related?: { readonly at: Spot; readonly message: string };
}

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
  fieldSpecs: FieldSpec[];
  /** May grow after the build, as bodies are patched. */
  readonly faults: BuildFault[];
}

/** One kustomization at work on an accumulator. */
export interface Step {
  readonly into: Accumulator;
  readonly kustomization: Kustomization;
  entryAt(node: Node | undefined): Entry | undefined;
}

export function update(into: Accumulator, change: (resource: Resource) => Resource | undefined): void {
  const changed: Resource[] = [];
  for (const resource of into.resources) {
    const result = change(resource);
    if (result) changed.push(result);
  }
  into.resources = changed;
}

/** For a step that cannot be followed: whatever it may touch becomes unknown. */
export function giveUp(
  into: Accumulator,
  at: Spot,
  doubt: Doubt,
  touches: (resource: Resource) => boolean = () => true,
): void {
  into.isComplete = false;
  update(into, (resource) =>
    touches(resource) ? { ...edit(resource, (body) => obscure(body, at, doubt)), isUnsure: true } : resource,
  );
}

export const unmodelled = (message: string): Doubt => ({ reason: 'transformer', message });
