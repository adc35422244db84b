// When Argo CD applies an object, as its hook annotations decide (splitHooks and syncPhases in gitops-engine).

import { getRaw } from '../../yaml/edit.ts';
import type { Node } from '../../yaml/node.ts';
import { annotationOf, annotationValues, HELM_HOOK, HOOK } from './annotations.ts';

export type SyncRole =
  /** An ordinary object, which is compared, applied and pruned. */
  | 'resource'
  /** Applied in some phase of a sync, and never compared or pruned. */
  | 'hook'
  /** Created only when the app is deleted. */
  | 'delete-hook'
  /** Never applied: `hook: Skip`, or a hook of no type that Argo CD knows, such as a Helm test. */
  | 'skipped';

export const SYNC_HOOKS: readonly string[] = ['PreSync', 'Sync', 'PostSync', 'SyncFail'];
const HELM_SYNC_HOOKS: readonly string[] = ['pre-install', 'pre-upgrade', 'post-install', 'post-upgrade'];
const DELETE_HOOKS: readonly string[] = ['PreDelete', 'PostDelete'];
const HELM_DELETE_HOOKS: readonly string[] = ['pre-delete', 'post-delete'];

export function roleOf(body: Node | undefined): SyncRole {
  const isMarked = (key: string): boolean => annotationOf(body, key)?.kind === 'scalar';
  // Helm 2 marked CRDs with the same annotation, but they are no hooks.
  const isHelmHook = isMarked(HELM_HOOK) && getRaw(annotationOf(body, HELM_HOOK)) !== 'crd-install';
  if (!isMarked(HOOK) && !isHelmHook) return 'resource';

  const has = (key: string, types: readonly string[]): boolean =>
    annotationValues(body, key).some((type) => types.includes(type));
  if (has(HOOK, SYNC_HOOKS)) return 'hook';
  // Helm's types count only where Argo CD's own annotation has none.
  if (has(HOOK, ['Skip'])) return 'skipped';
  if (has(HELM_HOOK, HELM_SYNC_HOOKS)) return 'hook';
  return has(HOOK, DELETE_HOOKS) || has(HELM_HOOK, HELM_DELETE_HOOKS) ? 'delete-hook' : 'skipped';
}
