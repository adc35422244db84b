import { buildOptionsNode, buildOptionsOf, replacesKustomize, settingOf } from '../../argocd/install/install.ts';
import { fieldOf } from '../../argocd/source/spec.ts';
import { didYouMean, nearest } from '../../common/suggest.ts';
import { getFields, isText } from '../../yaml/node.ts';
import { errorIf } from '../diagnostic.ts';
import { defineRule } from '../rule.ts';
import { consequence, mayBeRenderedByPlugin } from '../shared/sources.ts';
import { kustomizeVersionOf } from '../shared/uses.ts';

export const kustomizeBuildOptions = defineRule({
  id: 'kustomize/build-options',
  severity: 'error',
  summary: "Kustomize must accept the install's build options, and an app's kustomize version must be registered.",
  details: 'One bad flag fails every kustomize app.',
  dependsOnArgoVersion: true,
  belongsTo: 'kustomization',
  *check(model) {
    const built = model.sources.filter(
      (source) => source.tooling.tool === 'kustomize' && !mayBeRenderedByPlugin(source, model),
    );
    for (const install of model.installs) {
      const [at, refused] = [buildOptionsNode(install), buildOptionsOf(install)?.refused];
      if (!at || !refused) continue;
      yield {
        at,
        severity: errorIf(!replacesKustomize(install)),
        affectedSources: model.installs.length === 1 ? built.filter((source) => !kustomizeVersionOf(source)) : [],
        message: `kustomize rejects "${refused.word}", which fails every kustomize app`,
        help: `${didYouMean(refused.meant)}Kustomize would report: ${refused.quote}`,
      };
    }
    for (const source of built) {
      const version = fieldOf(source.tooling.settings, 'kustomize', 'version');
      if (!isText(version)) continue;
      const keys = ['path', 'version'].map((form) => `kustomize.${form}.${version.value}`);
      // A setting is undefined, not empty, where the install's settings are not known.
      const isUnregistered = model
        .installsOf(source.app)
        .every((install) => keys.every((key) => settingOf(install, key) === ''));
      if (!isUnregistered) continue;
      const registered = model.installs.flatMap(({ settings }) =>
        [...getFields(settings).keys()].flatMap((key) => /^kustomize\.(?:path|version)\.(.*)/.exec(key)?.[1] ?? []),
      );
      const help = `${didYouMean(nearest(version.value, registered))}Add ${keys[0]} to argocd-cm. ${consequence(source.app, `kustomize version ${version.value} is not registered`)}`;
      yield {
        at: version,
        affectedSources: [source],
        message: `the kustomize version "${version.value}" is not registered in the install`,
        help,
      };
    }
  },
});
