import type { Fault } from '../../common/fault.ts';
import { didYouMean, nearest } from '../../common/suggest.ts';
import { basesOf } from '../../kustomize/kustomization.ts';
import { builtinKind } from '../../kustomize/references.ts';
import type { KustomizationUse } from '../../load/uses.ts';
import { baseName } from '../../tree/paths.ts';
import { hasContent } from '../../yaml/document.ts';
import { readYaml } from '../../yaml/read.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { defineRule } from '../rule.ts';
import { buildFaults, gradeByVersion, isRewrittenByApps } from '../shared/builds.ts';
import { inChartValues } from './invalid/chart-values.ts';

const withSuffix = (names: string, suffix: string): string[] => names.split(' ').map((name) => name + suffix);
const GENERATORS = withSuffix('ConfigMap Secret HelmChartInflation IAMPolicy', 'Generator');
const TRANSFORMERS = withSuffix(
  'Annotations Hash ImageTag Label Namespace Patch PatchJson6902 PatchStrategicMerge Prefix Suffix PrefixSuffix Replacement ReplicaCount ValueAdd',
  'Transformer',
);

const REMOVE_ONE = 'Remove one. Kustomize would report: Found multiple kustomization files';

function* inRoles({ kustomization }: KustomizationUse): Generator<Diagnostic> {
  for (const { entry, base } of basesOf(kustomization)) {
    const { node: at, path, role, field } = entry;
    if (base.paths.length > 1) {
      yield {
        at,
        message: `"${path}" holds both ${base.paths.map(baseName).join(' and ')}`,
        help: REMOVE_ONE,
      };
    } else if (base.file?.isComponent && role !== 'component') {
      yield {
        at,
        message: `"${path}" is a Component, but is listed under ${field}`,
        help: "Move it to components. Kustomize would report: expected kind != 'Component'",
      };
    } else if (base.file && !base.file.problem && !base.file.isComponent && role === 'component') {
      yield {
        at,
        message: `"${path}" is listed under components, but is no Component`,
        help: 'Move it to resources, or give it "kind: Component". Kustomize would report: expected kind \'Component\'',
      };
    }
  }
}

function* inPlugins({ kustomization }: KustomizationUse): Generator<Diagnostic> {
  for (const { entry, object } of kustomization.plugins) {
    const kind = builtinKind(object);
    const known = entry.field === 'generators' ? GENERATORS : TRANSFORMERS;
    if (kind === undefined || known.includes(kind)) continue;
    yield {
      at: entry.node,
      message: `"${kind}" is not one of the builtin ${entry.field}`,
      help: `${didYouMean(nearest(kind, known))}Kustomize would report: unable to load builtin`,
    };
  }
}

/** `crds` takes OpenAPI definitions by name, where people tend to list the manifest of a CRD. */
function* inCrds({ kustomization }: KustomizationUse): Generator<Diagnostic> {
  for (const { field, target, node: at, path } of kustomization.entries) {
    if (field !== 'crds' || target.kind !== 'file') continue;
    const first = readYaml(target.file).documents.find(hasContent);
    if (first?.problem || !(first?.id.kind || target.file.bytes.length === 0)) continue;
    const message = `"${path}" ${first ? 'is a manifest' : 'is empty'}, but crds takes OpenAPI definitions`;
    yield {
      at,
      message,
      help: first
        ? 'List it under resources. Kustomize would report: unable to parse open API definition'
        : 'Remove the entry.',
    };
  }
}

export const kustomizeInvalid = defineRule({
  id: 'kustomize/invalid',
  severity: 'error',
  summary: 'Kustomize must accept a kustomization file, in the role that it is listed for.',
  details:
    'Unknown fields, wrong types, an empty file, two files in one folder and a Component in the place of a base all fail. So does a patch, a replacement or another transformer that does not fit an object, and a setting of an Application that `kustomize edit` refuses. That an object is not in the build is reported only when the whole build could be read.',
  dependsOnArgoVersion: true,
  belongsTo: 'file',
  *check(model) {
    const listed = new Set(
      model.kustomizations.flatMap(({ kustomization }) => basesOf(kustomization)).map(({ base }) => base),
    );
    for (const use of model.kustomizations) {
      const { kustomization } = use;
      const { file, paths } = kustomization;
      if (!file) continue;
      const empty: Fault = {
        kind: 'invalid',
        at: file.at,
        since: '5.1.0',
        message: 'the kustomization is empty',
        help: 'Write "resources: []". Kustomize would report: kustomization.yaml is empty',
      };
      const faults = file.isEmpty && !isRewrittenByApps(use) ? [empty, ...file.faults] : file.faults;
      const diagnostics = [
        ...[...faults, ...inChartValues(use, model)].flatMap((fault) => gradeByVersion(fault, use, model) ?? []),
        ...inRoles(use),
        ...inPlugins(use),
        ...inCrds(use),
      ];
      if (paths.length > 1 && !listed.has(kustomization)) {
        diagnostics.push({
          at: file.at,
          message: `the folder holds both ${paths.map(baseName).join(' and ')}`,
          help: REMOVE_ONE,
        });
      }
      for (const diagnostic of diagnostics) yield { kustomization: use, ...diagnostic };
    }
    yield* buildFaults(model, ['invalid', 'unmatched']);
  },
});
