// Where a finding about a rendered object sits, and what it calls the object.

import type { Source } from '../../argocd/application.ts';
import { groupBy } from '../../common/collections.ts';
import { mayQuote, type Span } from '../../common/file.ts';
import { memoize } from '../../common/memo.ts';
import type { KubeObject } from '../../kube/object.ts';
import { baseName } from '../../tree/paths.ts';
import { get } from '../../yaml/node.ts';

export interface Place {
  readonly at: Span;
  readonly sources: readonly Source[];
}

/** The line of a finding about a whole object. */
export const kindLineOf = ({ body, at }: KubeObject): Span => get(body(), 'kind') ?? at;

/** Whether a person can edit it here. What a packed subchart renders has no file of its own, and points at Chart.yaml. */
export const isEditable = ({ file }: Span): boolean =>
  file.origin.kind === 'checkout' && baseName(file.path) !== 'Chart.yaml';

/** The lines that load these sources. The apps of a set share one. */
export const sourceLinesOf = memoize((sources: readonly Source[]): Place[] => {
  const lineOf = ({ chart, path, node }: Source): Span => chart ?? path ?? node;
  const byLine = groupBy(sources, (source) => `${lineOf(source).file.path} ${lineOf(source).start}`);
  return [...byLine.values()].map((alike) => ({ at: lineOf(alike[0] as Source), sources: alike }));
});

/** The span itself if it can be edited here, and else the lines that load it. */
export const placesOf = (at: Span, sources: readonly Source[]): Place[] =>
  isEditable(at) ? [{ at, sources }] : sourceLinesOf(sources);

/** `the ConfigMap "settings"`. */
export function nameOfObject({ id, at }: KubeObject): string {
  if (!mayQuote(at.file.origin)) return `another repository's ${id.kind}`;
  return id.name === '' ? `the ${id.kind}` : `the ${id.kind} "${id.name}"`;
}
