import type { App } from '../../argocd/application.ts';
import { haveSameStart } from '../../common/file.ts';
import { get, isNode } from '../../yaml/node.ts';
import { expressionAt, isYttTemplate, unfilledPlaceholder } from '../../yaml/placeholder.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { defineRule } from '../rule.ts';
import { writtenSpecs } from '../shared/declarations.ts';
import { inDestination } from './invalid-spec/destination.ts';
import { inHydrator, sharedHydrationTargets } from './invalid-spec/hydrator.ts';
import { inApiVersion, misspeltKinds, namesKind } from './invalid-spec/kind.ts';
import { inGeneratedMetadata, inMetadata } from './invalid-spec/metadata.ts';
import { inName, inNameUses } from './invalid-spec/names.ts';
import { againstCrd, inOverrides } from './invalid-spec/schema.ts';
import { inSources } from './invalid-spec/sources.ts';

/** A field that seems absent or mistyped may be one that another tool fills in. */
function unlessTemplate(diagnostic: Diagnostic): Diagnostic {
  const expression = isNode(diagnostic.at) ? expressionAt(diagnostic.at) : undefined;
  if (expression) return { ...diagnostic, unverified: unfilledPlaceholder(expression) };
  if (!isYttTemplate(diagnostic.at.file)) return diagnostic;
  return {
    ...diagnostic,
    unverified: { reason: 'placeholder', message: `${diagnostic.message}, but the file is a ytt template` },
  };
}

/** A field that the set's patch has deleted is reported on the patch. */
function withPatchAdvice(diagnostic: Diagnostic, { set }: App): Diagnostic {
  const patch = get(set?.spec, 'templatePatch');
  const { at, help } = diagnostic;
  if (!patch || !isNode(at) || at.kind !== 'map' || !haveSameStart(at, patch)) return diagnostic;
  return { ...diagnostic, help: `In templatePatch, a key with no value deletes that field. ${help}` };
}

export const appInvalidSpec = defineRule({
  id: 'app/invalid-spec',
  severity: 'error',
  summary:
    'An Application, ApplicationSet or project must have valid metadata, its required fields and the right types.',
  details:
    "The fields and their allowed values are those of Argo CD's CRDs. An unquoted `targetRevision: 1.10` is a number, and is refused, as is a number in a label. The hydrator needs a folder of its own for each app.",
  dependsOnArgoVersion: true,
  listsEachFinding: true,
  hidesAppsIn: ({ at }) => (namesKind(at) ? at.file.path : undefined),
  *check(model) {
    yield* misspeltKinds(model);
    yield* sharedHydrationTargets(model);
    for (const written of writtenSpecs(model)) {
      const { declaration, blame } = written;
      const ofName = declaration.kind === 'Application' ? [] : inName(declaration);
      const ofMetadata = blame.declaration ? inMetadata(declaration, model) : [];
      for (const diagnostic of [...inApiVersion(declaration), ...againstCrd(written), ...ofName, ...ofMetadata])
        yield unlessTemplate({ ...blame, ...diagnostic });
    }
    for (const app of model.apps) {
      if (app.kind !== 'Application') continue;
      for (const check of [
        inName,
        inNameUses,
        inGeneratedMetadata,
        inDestination,
        inSources,
        inHydrator,
        inOverrides,
      ]) {
        for (const diagnostic of check(app, model))
          yield unlessTemplate({ ...withPatchAdvice(diagnostic, app), apps: [app] });
      }
    }
  },
});
