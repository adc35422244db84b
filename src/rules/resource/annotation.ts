import {
  annotationValues,
  HOOK,
  HOOK_DELETE_POLICY,
  OBJECT_SYNC_OPTIONS,
  SYNC_WAVE,
} from '../../argocd/sync/annotations.ts';
import { roleOf, SYNC_HOOKS } from '../../argocd/sync/hooks.ts';
import { FEATURES, isAtLeast, OPTIONS_OF_OBJECTS, SYNC_OPTIONS, type Version } from '../../argocd/version.ts';
import type { Span } from '../../common/file.ts';
import { didYouMean, nearest } from '../../common/suggest.ts';
import { listOf } from '../../common/words.ts';
import { getFields, isText, keyOf, type Node, type Text } from '../../yaml/node.ts';
import { hasPlaceholder } from '../../yaml/placeholder.ts';
import { defineRule } from '../rule.ts';
import { appliedOutputs } from '../shared/applied.ts';
import { isEditable } from '../shared/places.ts';

interface Slip {
  readonly at: Span;
  readonly message: string;
  readonly help: string;
}

interface Vocabulary {
  readonly noun: string;
  /** Each value, with the first release that reads it if some do not. */
  readonly values: ReadonlyMap<string, string | undefined>;
}

const always = (values: readonly string[]): [string, undefined][] => values.map((value) => [value, undefined]);

const VOCABULARIES: ReadonlyMap<string, Vocabulary> = new Map([
  [
    HOOK,
    {
      noun: 'hook type',
      values: new Map<string, string | undefined>([
        ...always([...SYNC_HOOKS, 'Skip']),
        ['PreDelete', FEATURES.preDeleteHooks.since],
        ['PostDelete', FEATURES.postDeleteHooks.since],
      ]),
    },
  ],
  [
    HOOK_DELETE_POLICY,
    { noun: 'hook delete policy', values: new Map(always(['HookSucceeded', 'HookFailed', 'BeforeHookCreation'])) },
  ],
  [OBJECT_SYNC_OPTIONS, { noun: 'sync option of an object', values: OPTIONS_OF_OBJECTS }],
]);

const PREFIX = 'argocd.argoproj.io/';
const KEYS: readonly string[] = [...VOCABULARIES.keys(), SYNC_WAVE];
const IGNORED = 'Argo CD ignores it without a word.';

/** The opposite of an option, such as `Replace=false`, only spells out the default. */
function statesDefault(option: string): boolean {
  const [, name, value] = /^(\w+)=(true|false)$/.exec(option) ?? [];
  return OPTIONS_OF_OBJECTS.has(`${name}=${value === 'true' ? 'false' : 'true'}`);
}

function adviceFor(key: string, value: string, known: readonly string[]): string {
  const [name = ''] = value.split('=');
  const isOfApp = key === OBJECT_SYNC_OPTIONS && SYNC_OPTIONS.has(name) && !known.some((one) => one.startsWith(name));
  if (isOfApp) return "It works only in an Application's spec.syncPolicy.syncOptions. ";
  const guess = known.find((one) => one === `${value}=true`) ?? nearest(value, known);
  return didYouMean(guess) || `Use ${listOf(known, known.length)}, separated by commas. `;
}

function* slipsInValues(body: Node | undefined, key: string, at: Text, versions: readonly Version[]): Generator<Slip> {
  const vocabulary = VOCABULARIES.get(key);
  if (!vocabulary) return;
  const { noun, values } = vocabulary;
  const written = annotationValues(body, key);
  const isLost = key === HOOK && !written.includes('Skip') && roleOf(body) === 'skipped';
  const outcome = isLost ? 'A hook with no known type is never applied.' : IGNORED;
  for (const value of written.length === 0 && isLost ? [''] : written) {
    const since = values.get(value);
    if (since && !versions.some((version) => isAtLeast(version, since))) {
      yield { at, message: `"${value}" needs Argo CD ${since}`, help: 'Older releases ignore it without a word.' };
    } else if (!values.has(value) && !(key === OBJECT_SYNC_OPTIONS && statesDefault(value))) {
      yield { at, message: `"${value}" is not a ${noun}`, help: adviceFor(key, value, [...values.keys()]) + outcome };
    }
  }
}

function* slipsIn(body: Node | undefined, versions: readonly Version[]): Generator<Slip> {
  for (const [key, at] of getFields(body, 'metadata', 'annotations')) {
    if (!key.startsWith('argo') || !isText(at) || hasPlaceholder(at.value)) continue;
    const meant = KEYS.includes(key) ? undefined : meantKey(key);
    if (meant) {
      yield { at: keyOf(at), message: `"${key}" is not an annotation of Argo CD's`, help: didYouMean(meant) + IGNORED };
    }
    if (key === SYNC_WAVE && !/^([-+]?\d+)?$/.test(at.value)) {
      const help = "Write a whole number, with no spaces. Argo CD would use Helm's hook weight, or else wave 0.";
      yield { at, message: `the sync wave "${at.value}" is not an integer`, help };
    }
    yield* slipsInValues(body, key, at, versions);
  }
}

/** A slip is in the name or in the prefix. One in both would also take in the annotations of Argo's other tools. */
function meantKey(key: string): string | undefined {
  if (key.startsWith(PREFIX)) return nearest(key, KEYS);
  return KEYS.find((known) => known === PREFIX + key.slice(key.indexOf('/') + 1));
}

export const resourceAnnotation = defineRule({
  id: 'resource/annotation',
  severity: 'warning',
  summary: 'A hook, wave or sync-option annotation should be one that Argo CD reads.',
  details:
    'Values are split at commas and compared exactly, and nothing validates them. An object whose hook annotation has no known type is never applied.',
  dependsOnArgoVersion: true,
  checksObjects: true,
  *check(model) {
    for (const { output, sources, versions } of appliedOutputs(model)) {
      for (const { body } of output.objects) {
        for (const slip of slipsIn(body(), versions)) {
          // In a third party's chart or base, nobody here can correct it.
          if (isEditable(slip.at)) yield { ...slip, sources, fingerprint: slip.message, groupKey: slip.message };
        }
      }
    }
  },
});
