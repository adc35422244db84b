// A few small files can describe a build of any size, so its work is counted.
import { LIMITS } from '../common/limits.ts';
import { memoize } from '../common/memo.ts';
import type { UnverifiedReason } from '../common/unverified.ts';
import type { Node } from '../yaml/node.ts';
import type { Resource } from './resource.ts';

/** Ends one build. The message names the limit. */
export class BuildLimit extends Error {}

/** A step is one look at one object. Every build has some of its own, and large builds share the rest. */
const OWN_STEPS = 200_000;
export const SHARED_STEPS = 20_000_000;
/** An edit is kept in memory, which a look is not. */
const STEPS_PER_EDIT = 50;
export const NODES_PER_STEP = 10;
const LONGEST_NAME = 2000;

export class BuildBudget {
  private left = OWN_STEPS;

  constructor(private readonly shared: { left: number }) {}

  visit(steps: number): void {
    this.left -= steps;
    if (this.left >= 0) return;
    this.shared.left += this.left;
    this.left = 0;
    if (this.shared.left < 0) throw new BuildLimit(`large builds take more than ${SHARED_STEPS} steps in all`);
  }

  /** For an edit that looks at the whole of an object, which aliases can make far larger than its text. */
  walk(body: Node): void {
    this.visit(countNodes(body) / NODES_PER_STEP);
  }

  edit({ id, previousIds }: Resource): void {
    if (id.name.length > LONGEST_NAME) throw new BuildLimit(`a name grows beyond ${LONGEST_NAME} characters`);
    this.visit(STEPS_PER_EDIT + previousIds.length + id.name.length / 10);
  }
}

function countNodes(node: Node): number {
  let count = 1;
  if (node.kind === 'map') for (const child of node.fields.values()) count += countNodes(child);
  if (node.kind === 'list') for (const child of node.items) count += countNodes(child);
  return count;
}

/** Copies share their nodes, so the sizes are remembered rather than counted again. */
const measure = memoize((node: Node): { count: number; depth: number } => {
  const children = node.kind === 'map' ? node.fields.values() : node.kind === 'list' ? node.items : [];
  const size = { count: 1, depth: 1 };
  for (const child of children) {
    const { count, depth } = measure(child);
    size.count += count;
    size.depth = Math.max(size.depth, depth + 1);
  }
  return size;
});

/** For an object into which a list or a mapping was copied. Copying one into itself doubles it each time. */
export function isOvergrown(body: Node): boolean {
  const { count, depth } = measure(body);
  return count > LIMITS.copiedNodes || depth > LIMITS.nesting;
}

export const OVERGROWN: UnverifiedReason = {
  reason: 'limit',
  message: `a patch or a replacement grows it beyond ${LIMITS.copiedNodes} values or ${LIMITS.nesting} levels`,
};

const LARGEST_PATTERN = 10_000;

/** About the size of a regular expression once its counted repeats are written out, which is what a match costs. */
export function patternSize(pattern: string): number {
  const repeats = [...pattern.matchAll(/(\d{1,4}),?\}/g)].reduce((all, [, count]) => all * (Number(count) || 1), 1);
  // Go refuses more than 1,000 repeats, nested ones multiplied.
  return pattern.length * Math.min(repeats, 1000);
}

export const isCostly = (pattern: string): boolean => patternSize(pattern) > LARGEST_PATTERN;

export const COSTLY: UnverifiedReason = {
  reason: 'limit',
  message: `a selector's regular expression is longer than ${LARGEST_PATTERN} characters with its repeats written out`,
};
