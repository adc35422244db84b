import { type Field, mismatchesOf, placesOf, schemaOf } from '../../argocd/crd.ts';
import type { Declaration } from '../../argocd/declaration.ts';
import { sourceKeysOf } from '../../argocd/source/spec.ts';
import { featureHolds, formatVersion, isAtLeast, type Version } from '../../argocd/version.ts';
import { didYouMean, nearest } from '../../suggest.ts';
import { get, keyOf, type Node } from '../../yaml/node.ts';
import { type Draft, defineRule } from '../rule.ts';
import { writtenSpecs } from '../shared/declarations.ts';

const DROPPED = 'Kubernetes drops the field, or refuses the object under strict validation.';

function hintFor(name: string, parent: Field, { kind }: Declaration): string {
  const names = [...parent.fields.keys()];
  const guess =
    nearest(name, names) ??
    names.find((other) => other.length > 3 && name.toLowerCase().startsWith(other.slice(0, -1).toLowerCase()));
  const places = placesOf(name, schemaOf(kind));
  // Of several places, the one nearest to where it was written.
  const here = parent.path.split('.').at(-1) ?? '';
  const place =
    places.find((path) => path.split('.').at(-2) === here) ??
    places.find((path) => path.includes('template.spec')) ??
    places[0];
  if (guess && (guess.toLowerCase() === name.toLowerCase() || !place)) return didYouMean(guess);
  return place
    ? `It belongs under ${place}. `
    : /^(finalizers|annotations|labels)$/.test(name)
      ? 'It belongs under metadata. '
      : '';
}

const has = ({ since, until }: Field, version: Version): boolean =>
  (!since || isAtLeast(version, since)) && !(until && isAtLeast({ ...version, minor: version.minor - 1 }, until));

function* overridden(spec: Node | undefined, versions: readonly Version[]): Generator<Draft> {
  const [winner, ...losers] = spec?.kind === 'map' ? sourceKeysOf(spec) : [];
  const wins = featureHolds(versions, winner === 'sources' ? 'multipleSources' : 'sourceHydrator') !== 'never';
  for (const key of wins ? losers : []) {
    yield {
      at: keyOf(get(spec, key) as Node),
      message: `"${key}" is ignored, because "${winner}" is set too`,
      help: 'Remove one of them.',
    };
  }
  const list = get(spec, 'sources');
  for (const source of [get(spec, 'source'), ...(list?.kind === 'list' ? list.items : [])]) {
    const values = get(source, 'helm', 'values');
    if (values && values.kind !== 'unknown' && get(source, 'helm', 'valuesObject')) {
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
  *check(model) {
    for (const { declaration, blame } of writtenSpecs(model)) {
      for (const mismatch of mismatchesOf(declaration)) {
        const { node, name } = mismatch;
        if (mismatch.kind === 'unknown') {
          const message = `"${name}" is not a field of ${mismatch.parent.path}, and has no effect`;
          yield {
            ...blame,
            at: keyOf(node),
            cause: message,
            message,
            help: hintFor(name, mismatch.parent, declaration) + DROPPED,
          };
        } else if (mismatch.kind === 'versioned' && !model.versions.some((version) => has(mismatch.field, version))) {
          const { since, until } = mismatch.field;
          const message = `"${name}" ${until ? `was removed after Argo CD ${until}` : `needs Argo CD ${since}`}, and has no effect on ${formatVersion(model.versions[0] as Version)}`;
          yield { ...blame, at: keyOf(node), cause: message, message, help: DROPPED };
        }
      }
      const spec = declaration.kind === 'ApplicationSet' ? get(declaration.spec, 'template', 'spec') : declaration.spec;
      for (const draft of overridden(spec, model.versions)) yield { ...blame, ...draft };
    }
  },
});
