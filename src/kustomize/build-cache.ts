// A change leaves most kustomizations alone, so the base can reuse the head's builds of them.

import { groupBy } from '../common/collections.ts';
import { LIMITS } from '../common/limits.ts';
import type { Build } from './build.ts';
import type { Entry, Kustomization } from './kustomization.ts';

export class BuildCache {
  private readonly byFile: Map<Kustomization['file'], Kustomization[]>;
  private readonly answers = new Map<Kustomization, { readonly other: Kustomization; readonly isSame: boolean }>();

  constructor(private readonly builds: ReadonlyMap<Kustomization, Build>) {
    this.byFile = groupBy(builds.keys(), ({ file }) => file);
  }

  /** The earlier build of a kustomization that reads the same files as this one, at every depth. */
  find(kustomization: Kustomization): Build | undefined {
    if (!kustomization.file) return undefined;
    const same = this.byFile.get(kustomization.file)?.find((other) => this.isSame(kustomization, other, 0));
    return same && this.builds.get(same);
  }

  /** A file that a change leaves alone is one object on both sides. A local chart's files are not entries. */
  private isSame(one: Kustomization, other: Kustomization, depth: number): boolean {
    const known = this.answers.get(one);
    if (known) return known.isSame && known.other === other;
    if (one.file !== other.file || one.directory !== other.directory || depth > LIMITS.nesting) return false;
    // A cycle meets this answer, and is built anew.
    this.answers.set(one, { other, isSame: false });
    const isSame =
      one.paths.length === other.paths.length &&
      one.charts.length + other.charts.length === 0 &&
      one.entries.length === other.entries.length &&
      one.entries.every((entry, index) => this.leadsAlike(entry, other.entries[index] as Entry, depth));
    this.answers.set(one, { other, isSame });
    return isSame;
  }

  private leadsAlike({ target, remote }: Entry, other: Entry, depth: number): boolean {
    if (remote?.cloneUrl !== other.remote?.cloneUrl) return false;
    if (target.kind === 'file') return other.target.kind === 'file' && target.file === other.target.file;
    if (target.kind !== 'directory') return target.kind === other.target.kind;
    return (
      other.target.kind === 'directory' && this.isSame(target.kustomization, other.target.kustomization, depth + 1)
    );
  }
}
