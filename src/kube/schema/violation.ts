// What the API server would refuse or drop in an object.

import type { Related } from '../../common/fault.ts';
import type { UnverifiedReason } from '../../common/unverified.ts';
import type { Node } from '../../yaml/node.ts';

export type Path = readonly (string | number)[];

export type ViolationKind =
  /** A value cannot be decoded. */
  | 'type'
  /** A value is refused. */
  | 'value'
  /** Something is absent, which an object that already exists may have. */
  | 'missing'
  /** Only server-side apply refuses it. */
  | 'server-side'
  /** A field is not in the schema. */
  | 'unknown-field';

export interface Violation {
  readonly kind: ViolationKind;
  /** From the object's root to the value or field at fault. */
  readonly path: Path;
  /** The value at fault, or the nearest thing that is there. */
  readonly node: Node;
  /** The key that holds `node` is at fault, and not its value. */
  readonly isInKey?: boolean;
  readonly message: string;
  /** What to do, in whole sentences. */
  readonly advice?: string | undefined;
  readonly related?: Related | undefined;
  /** Why the server may accept it all the same, as a sentence. */
  readonly uncertainty?: string | undefined;
  /** It rests on a placeholder or on a guessed value. */
  readonly unverified?: UnverifiedReason | undefined;
  /** For an unknown field: where it was probably meant to be. */
  readonly meant?: Path | undefined;
  /** Something is absent, whether or not a live object could supply it. */
  readonly isAbsence?: boolean;
  /** A live object could supply what is absent, even if this one looks whole. */
  readonly isInheritable?: boolean;
  /** Such an absence, in an object that also lacks what server-side patches leave out. */
  readonly isInLikelyPatch?: boolean;
  /** For something missing: the names of the fields of which one would do, if that is not the end of `path`. */
  readonly wanted?: readonly string[] | undefined;
  /** For something missing: the unknown field that was meant to be it. */
  readonly cause?: Violation;
}

/** Such as `spec.ports[0].name`. */
export const formatPath = (path: Path): string =>
  path.map((key, index) => (typeof key === 'number' ? `[${key}]` : `${index > 0 ? '.' : ''}${key}`)).join('');

/** The last two names of a path, which is enough beside the line itself. */
export function shortPath(path: Path): string {
  const starts = path.flatMap((key, index) => (typeof key === 'string' ? [index] : []));
  return formatPath(path.slice(starts.at(-2) ?? 0)) || 'the object';
}

/** Whether the server refuses it for certain, whatever the cluster holds. */
export function isRefused(
  { kind, uncertainty, unverified, isInLikelyPatch }: Violation,
  isServerSide: boolean,
): boolean {
  if (uncertainty || unverified || kind === 'missing') return false;
  return isServerSide ? !isInLikelyPatch : kind === 'type' || kind === 'value';
}
