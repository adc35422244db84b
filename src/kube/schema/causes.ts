// One typo often shows twice: a field is unknown, and the one that it was meant to be is missing.

import { formatPath, type Path, type Violation } from './violation.ts';

const startsWith = (path: Path, prefix: Path): boolean => prefix.every((key, index) => key === path[index]);

/** The paths at which a field would supply what is missing. */
const wantedPaths = ({ path, wanted }: Violation): Path[] => wanted?.map((name) => [...path, name]) ?? [path];

/** Whether the path suggested for an unknown field is the wanted one, or lies above or below it. */
const suggests = ({ meant }: Violation, wanted: Path): boolean =>
  meant !== undefined && (startsWith(wanted, meant) || startsWith(meant, wanted));

function isMeantAs(field: Violation, wanted: Path): boolean {
  if (suggests(field, wanted)) return true;
  const { path } = field;
  // As in `name` for `secretName`.
  const [name, wantedName] = [path, wanted].map((one) => String(one.at(-1)).toLowerCase()) as [string, string];
  const isSibling = path.length === wanted.length && startsWith(path, wanted.slice(0, -1));
  return isSibling && (wantedName.includes(name) || name.includes(wantedName));
}

/** Moves each absence to the unknown field that explains it, and drops what only repeats another violation. */
export function withCauses(violations: readonly Violation[]): Violation[] {
  const unknown = violations.filter(({ kind }) => kind === 'unknown-field');
  const refused = new Set(violations.filter(({ kind }) => kind === 'value').map(({ path }) => formatPath(path)));
  const isRepeat = ({ kind, path }: Violation): boolean => kind === 'server-side' && refused.has(formatPath(path));
  return violations.filter((one) => !isRepeat(one)).map((one) => (one.isAbsence ? withCause(one, unknown) : one));
}

function withCause(absence: Violation, unknown: readonly Violation[]): Violation {
  for (const wanted of wantedPaths(absence)) {
    const cause = unknown.find((field) => isMeantAs(field, wanted));
    if (!cause) continue;
    return {
      ...absence,
      cause,
      node: cause.node,
      isInKey: true,
      message: `${cause.message}, so ${absence.message}`,
      advice: suggests(cause, wanted) ? cause.advice : `Did you mean "${wanted.at(-1)}"?`,
      unverified: absence.unverified ?? cause.unverified,
    };
  }
  // A field of a newer release may be one more of the choices.
  const newer =
    absence.wanted && unknown.find(({ path }) => formatPath(path.slice(0, -1)) === formatPath(absence.path));
  return newer?.uncertainty ? { ...absence, uncertainty: newer.uncertainty } : absence;
}
