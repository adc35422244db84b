// Objects that Argo CD cannot mark as its own, which fails their whole app.

import type { Source } from '../../../argocd/application.ts';
import { argoKindOf } from '../../../argocd/declaration.ts';
import { type Install, settingOf } from '../../../argocd/install/install.ts';
import type { ManifestFile } from '../../../argocd/source/manifest-file.ts';
import { hasFeature, type Version } from '../../../argocd/version.ts';
import { unique } from '../../../common/collections.ts';
import { describeNonString, nonStringsIn } from '../../../kube/metadata.ts';
import type { Model } from '../../../load/model.ts';
import { get, isNull } from '../../../yaml/node.ts';
import { type Diagnostic, errorIf } from '../../diagnostic.ts';

/** The fields that Argo CD reads as strings, to add its own entry (SetAppInstance). */
function trackingFieldsOf(install: Install, version: Version): ('labels' | 'annotations')[] {
  const byDefault = hasFeature(version, 'labelTracking') ? 'label' : 'annotation';
  const method = settingOf(install, 'application.resourceTrackingMethod') || byDefault;
  if (method === 'label') return ['labels'];
  return method === 'annotation+label' ? ['annotations', 'labels'] : ['annotations'];
}

const installsOf = (sources: readonly Source[], model: Model): Install[] =>
  unique(sources.map(({ app }) => model.installsOf(app))).flat();

/** Whether every Argo CD that may load the sources fails on a value of this field that is no string. */
export const failsTracking = (field: 'labels' | 'annotations', sources: readonly Source[], model: Model): boolean =>
  installsOf(sources, model).every((install) =>
    install.versions.every((version) => trackingFieldsOf(install, version).includes(field)),
  );

export function* untrackable(files: readonly ManifestFile[], sources: Source[], model: Model): Generator<Diagnostic> {
  const isMethodKnown = installsOf(sources, model).every(({ settings }) => settings !== undefined);
  const objects = files.flatMap((one) => one.objects).filter(({ id }) => id.kind !== 'CustomResourceDefinition');
  for (const field of ['annotations', 'labels'] as const) {
    if (!failsTracking(field, sources, model)) continue;
    for (const { id, body } of objects) {
      for (const [what, at] of nonStringsIn(get(body(), 'metadata'), field)) {
        // What the API server refuses too is reported with the app or the project itself.
        if (argoKindOf(id) && !isNull(at)) continue;
        const { message, advice } = describeNonString(what, at);
        const help = `${advice}Argo CD would report: failed to set app instance tracking info on manifest`;
        // Under another tracking method only a null would get through.
        yield { at, sources, severity: errorIf(isMethodKnown || !isNull(at)), message, help };
      }
    }
  }
}
