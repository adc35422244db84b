import { type Mismatch, placesByName, schemaOf } from '../../argocd/crd.ts';
import type { ArgoKind, Declaration } from '../../argocd/declaration.ts';
import { sourceKeysOf } from '../../argocd/source/spec.ts';
import { featureHolds, formatVersion, isAtLeast, type Version } from '../../argocd/version.ts';
import { didYouMean, nearest } from '../../common/suggest.ts';
import { METADATA_FIELDS } from '../../kube/metadata.ts';
import { get, getFields, getItems, getText, keyOf, type Node } from '../../yaml/node.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { defineRule } from '../rule.ts';
import { writtenSpecs } from '../shared/declarations.ts';

const DROPPED = 'Kubernetes drops the field, or refuses the object under strict validation.';
const IN_METADATA = /^(finalizers|annotations|labels)$/;

/** Of the places that have a field of this name, the fewest steps away from where it was written. */
function placeFor(name: string, written: string, kind: ArgoKind): string | undefined {
  const here = written.split('.');
  const stepsTo = (place: string): number => {
    const there = place.split('.');
    const parting = there.findIndex((key, index) => key !== here[index]);
    return here.length + there.length - 2 * (parting < 0 ? there.length : parting);
  };
  return placesByName(schemaOf(kind))
    .get(name)
    ?.toSorted((a, b) => stepsTo(a) - stepsTo(b))[0];
}

function hintFor(name: string, path: string, names: readonly string[], kind: ArgoKind): string {
  const lower = name.toLowerCase();
  const guess =
    nearest(name, names) ??
    names.find((other) => other.length > 3 && lower.startsWith(other.slice(0, -1).toLowerCase()));
  if (guess?.toLowerCase() === lower) return didYouMean(guess);
  const place = IN_METADATA.test(name) && path === 'spec' ? 'metadata' : placeFor(name, path, kind);
  return place ? `It belongs under ${place}. ` : didYouMean(guess);
}

type Wording = Pick<Diagnostic, 'message' | 'help'>;

function describe(mismatch: Mismatch, kind: ArgoKind, versions: readonly Version[]): Wording | undefined {
  const { name, path } = mismatch;
  switch (mismatch.kind) {
    case 'unknown':
      return {
        message: `"${name}" is not a field of ${path}, and has no effect`,
        help: hintFor(name, path, [...mismatch.parent.fields.keys()], kind) + DROPPED,
      };
    case 'versioned': {
      const { since, until } = mismatch.field;
      const problem = until ? `was removed after Argo CD ${until}` : `needs Argo CD ${since}`;
      const version = formatVersion(versions[0] as Version);
      return { message: `"${name}" ${problem}, and has no effect on ${version}`, help: DROPPED };
    }
    case 'not-in-crossplane':
      return { message: `Crossplane's provider has no "${name}" under ${path}, so it has no effect`, help: DROPPED };
    default:
      return undefined;
  }
}

/** Fields that slipped out of the spec. Any other key there may be meant, as a place for anchors. */
function* besideSpec({ node, kind, isCrossplane }: Declaration): Generator<Diagnostic> {
  const [outer, spec] = isCrossplane ? [get(node, 'spec'), 'spec.forProvider'] : [node, 'spec'];
  for (const [name, value] of getFields(outer)) {
    const isOfSpec = schemaOf(kind).fields.has(name);
    if (!isOfSpec && !IN_METADATA.test(name)) continue;
    const place = isOfSpec ? spec : 'metadata';
    const message = `"${name}" stands outside ${place}, and has no effect`;
    yield { at: keyOf(value), message, help: `It belongs under ${place}. ${DROPPED}` };
  }
}

function* inMetadataFields({ node }: Declaration): Generator<Diagnostic> {
  for (const [name, value] of getFields(node, 'metadata')) {
    if (METADATA_FIELDS.includes(name)) continue;
    const message = `"${name}" is not a field of metadata, and has no effect`;
    const advice = name.includes('/')
      ? 'It belongs under annotations or labels. '
      : didYouMean(nearest(name, METADATA_FIELDS));
    yield { at: keyOf(value), groupKey: message, message, help: advice + DROPPED };
  }
}

const hasValuesObject = (version: Version): boolean => isAtLeast(version, '2.8');

function* overridden(spec: Node | undefined, versions: readonly Version[]): Generator<Diagnostic> {
  const [winner, ...losers] = spec?.kind === 'map' ? sourceKeysOf(spec) : [];
  const wins = featureHolds(versions, winner === 'sources' ? 'multipleSources' : 'sourceHydrator') !== 'never';
  for (const key of wins ? losers : []) {
    yield {
      at: keyOf(get(spec, key) as Node),
      message: `"${key}" is ignored, because "${winner}" is set too`,
      help: 'Remove one of them.',
    };
  }
  for (const source of [get(spec, 'source'), ...getItems(spec, 'sources')]) {
    const values = getText(source, 'helm', 'values');
    const isOverridden = get(source, 'helm', 'valuesObject')?.kind === 'map' && versions.some(hasValuesObject);
    if (values && isOverridden) {
      yield {
        at: keyOf(values),
        message: '"values" is ignored, because "valuesObject" is set too',
        help: 'Move its content into valuesObject.',
      };
    }
  }
}

export const appUnknownField = defineRule({
  id: 'app/unknown-field',
  severity: 'warning',
  summary: 'A field that is misspelt, misplaced, overridden or newer than this Argo CD has no effect.',
  details:
    'Argo CD never sees such a field, so the app runs without it. The help says which name was meant, or where the field belongs.',
  dependsOnArgoVersion: true,
  *check(model) {
    for (const { declaration, mismatches, blame } of writtenSpecs(model)) {
      for (const mismatch of mismatches) {
        const wording = describe(mismatch, declaration.kind, model.versions);
        if (wording) yield { ...blame, ...wording, at: keyOf(mismatch.node), groupKey: wording.message };
      }
      const ofMetadata = blame.declaration ? inMetadataFields(declaration) : [];
      const spec = declaration.kind === 'ApplicationSet' ? get(declaration.spec, 'template', 'spec') : declaration.spec;
      for (const diagnostic of [...besideSpec(declaration), ...ofMetadata, ...overridden(spec, model.versions)])
        yield { ...blame, ...diagnostic };
    }
  },
});
