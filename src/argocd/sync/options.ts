// The sync options of an app and of an object, and how they make Argo CD apply it (applyObject in gitops-engine).

import { unique } from '../../common/collections.ts';
import type { UnverifiedReason } from '../../common/unverified.ts';
import { get, getItems, getTexts, type Node, type Text } from '../../yaml/node.ts';
import { unlessPlaceholder } from '../../yaml/placeholder.ts';
import type { App } from '../application.ts';
import { onlyAssumesRow } from '../appset/assumption.ts';
import { hasFeature, type Version } from '../version.ts';
import { annotationOf, annotationValues, OBJECT_SYNC_OPTIONS } from './annotations.ts';

export interface SyncOptions {
  /** Whole strings, such as `ServerSideApply=true`, which is how Argo CD compares them. */
  readonly values: readonly string[];
  /** Set if there may be more of them. */
  readonly unknown?: UnverifiedReason | undefined;
}

export type ApplyMode = 'client-side' | 'server-side' | 'replace';

const EVERY_MODE: readonly ApplyMode[] = ['client-side', 'server-side', 'replace'];

const PARTIAL_APP: UnverifiedReason = {
  reason: 'transformer',
  message: 'only a part of the Application is known, so its sync options may be set elsewhere',
};

/** Why a value is not known, or is only a guess. */
export function whyValueUnverified(node: Node | undefined): UnverifiedReason | undefined {
  const value = unlessPlaceholder(node);
  if (value?.kind === 'unknown') return value.why;
  return value?.kind === 'scalar' && !onlyAssumesRow(value.assumption) ? value.assumption : undefined;
}

export function syncOptionsOfApp({ spec, isPartial }: App): SyncOptions {
  const list = get(spec, 'syncPolicy', 'syncOptions');
  const reason = [list, ...getItems(list)].map(whyValueUnverified).find(Boolean);
  return {
    values: getTexts(list).map(({ value }) => value),
    unknown: reason ?? (isPartial ? PARTIAL_APP : undefined),
  };
}

/** One object for all that have no annotation, so that what is computed from it can be remembered. */
const NO_OPTIONS: SyncOptions = { values: [], unknown: undefined };

export function syncOptionsOfObject(body: Node | undefined): SyncOptions {
  const annotation = annotationOf(body, OBJECT_SYNC_OPTIONS);
  if (!annotation) return NO_OPTIONS;
  return { values: annotationValues(body, OBJECT_SYNC_OPTIONS), unknown: whyValueUnverified(annotation) };
}

/** The entry of the app's `syncOptions` that says this. */
export const findSyncOption = ({ spec }: App, option: string): Text | undefined =>
  getTexts(spec, 'syncPolicy', 'syncOptions').find(({ value }) => value === option);

function applyMode(ofApp: SyncOptions, ofObject: SyncOptions, version: Version): ApplyMode {
  const isSet = (option: string): boolean => ofApp.values.includes(option) || ofObject.values.includes(option);
  if (isSet('Replace=true')) return 'replace';
  const optsOut = hasFeature(version, 'serverSideOptOut') && ofObject.values.includes('ServerSideApply=false');
  const isServerSide = hasFeature(version, 'serverSideApply') && isSet('ServerSideApply=true') && !optsOut;
  return isServerSide ? 'server-side' : 'client-side';
}

/** Every way in which one of these releases may apply the object. */
export function applyModes(
  ofApp: SyncOptions,
  ofObject: SyncOptions,
  versions: readonly Version[],
): readonly ApplyMode[] {
  if (ofApp.unknown || ofObject.unknown) return EVERY_MODE;
  return unique(versions.map((version) => applyMode(ofApp, ofObject, version)));
}
