// The object's name, and what else Argo CD uses it for.

import type { App, Source } from '../../../argocd/application.ts';
import type { Declaration } from '../../../argocd/declaration.ts';
import { fieldOf } from '../../../argocd/source/spec.ts';
import { featureHolds } from '../../../argocd/version.ts';
import { textOf } from '../../../common/file.ts';
import type { Model } from '../../../load/model.ts';
import { describeType } from '../../../yaml/edit.ts';
import { get, isText, type Node } from '../../../yaml/node.ts';
import type { Diagnostic } from '../../diagnostic.ts';
import { mayBeRenderedByPlugin } from '../../shared/sources.ts';

const MOST_CHARACTERS = { name: 253, label: 63, release: 53 };

const isSubdomain = (text: string, most: number): boolean =>
  text.length <= most && text.split('.').every((label) => /^[a-z0-9]([-a-z0-9]*[a-z0-9])?$/.test(label));

export function* inName({
  kind,
  name,
  node,
  at,
  isPartial,
  set,
}: Declaration & Pick<App, 'set'>): Generator<Diagnostic> {
  if (!name && !isPartial && !get(node, 'metadata', 'generateName')) {
    yield { at: get(node, 'metadata') ?? at, message: `the ${kind} has no name`, help: 'Set metadata.name.' };
  } else if (name?.kind === 'scalar' && !isText(name)) {
    const message = `the name must be a string, but is ${describeType(name)}`;
    yield { at: name, message, help: `Quote it: "${name.text}".` };
  } else if (isText(name) && !isSubdomain(name.value, MOST_CHARACTERS.name)) {
    const isComposed = set && textOf(name).includes('{{');
    const advice = isComposed ? 'Use a normalized parameter, such as path.basenameNormalized. ' : '';
    const quote =
      name.value.length > MOST_CHARACTERS.name
        ? `must be no more than ${MOST_CHARACTERS.name} characters`
        : "a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, '-' or '.'";
    const help = `${advice}Kubernetes would refuse it with: ${quote}`;
    yield { at: name, message: `"${name.value}" is not a valid name`, help };
  }
}

const releaseNameOf = ({ tooling }: Source): Node | undefined => fieldOf(tooling.settings, 'helm', 'releaseName');

export function* inNameUses({ name, sources }: App, model: Model): Generator<Diagnostic> {
  const releases = sources.filter(
    (source) => (source.tooling.tool === 'helm' || source.chart) && !mayBeRenderedByPlugin(source, model),
  );
  const refusal = 'Helm would report: invalid release name';
  for (const source of releases) {
    const at = releaseNameOf(source);
    if (!isText(at) || isSubdomain(at.value, MOST_CHARACTERS.release)) continue;
    const help = `Use up to ${MOST_CHARACTERS.release} lower-case letters, digits, "-" and ".". ${refusal}`;
    yield { at, sources: [source], message: `"${at.value}" is not a valid release name`, help };
  }

  if (!isText(name) || !isSubdomain(name.value, MOST_CHARACTERS.name)) return;
  const { value } = name;
  if (value.length > MOST_CHARACTERS.release && !releases.every(releaseNameOf)) {
    const message = `"${value}" is also the Helm release's name, which may have ${MOST_CHARACTERS.release} characters`;
    yield { at: name, message, help: `Set helm.releaseName. ${refusal}` };
  } else if (value.length > MOST_CHARACTERS.label && featureHolds(model.versions, 'labelTracking') !== 'never') {
    yield {
      at: name,
      severity: 'warning',
      message: `"${value}" is too long for the label that tracks its resources`,
      help: 'Shorten it, or set application.resourceTrackingMethod to annotation. The sync would fail with: must be no more than 63 characters',
    };
  }
}
