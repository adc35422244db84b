import type { App, Source } from '../../argocd/application.ts';
import { isOciUrl } from '../../argocd/source/repo-url.ts';
import type { ValueFile } from '../../argocd/source/value-files.ts';
import { featureHolds } from '../../argocd/version.ts';
import { unique } from '../../common/collections.ts';
import { didYouMean, nearest } from '../../common/suggest.ts';
import { listOf } from '../../common/words.ts';
import { normalizeGitUrl } from '../../golang/git-url.ts';
import type { Model } from '../../load/model.ts';
import { repoKey } from '../../tree/repo-url.ts';
import { getRaw } from '../../yaml/edit.ts';
import { isText } from '../../yaml/node.ts';
import { type Diagnostic, errorIf } from '../diagnostic.ts';
import { defineRule } from '../rule.ts';
import { consequence } from '../shared/sources.ts';

function* inNames(app: App, { versions }: Model): Generator<Diagnostic> {
  // Where a list of one source has no refs, their names are not looked at.
  if (app.sources.length === 1 && featureHolds(versions, 'loneSourceHasNoRef') !== 'never') return;
  const seen = new Set<string>();
  for (const source of app.sources) {
    const { ref } = source;
    if (!isText(ref) || !source.isInList) continue;
    if (!/^[\w-]+$/.test(ref.value)) {
      yield {
        at: ref,
        affectedSources: [source],
        message: `"${ref.value}" is not a valid ref`,
        help: consequence(app, `sources.ref ${ref.value} cannot contain any special characters except '_' and '-'`),
      };
    } else if (seen.has(ref.value)) {
      yield {
        at: ref,
        affectedSources: [source],
        message: `two sources have the ref "${ref.value}"`,
        help: consequence(app, 'multiple sources had the same `ref` key'),
      };
    }
    seen.add(ref.value);
  }
}

type Wording = Pick<Diagnostic, 'message' | 'help' | 'severity'>;

const urlOf = ({ repoURL }: Pick<Source, 'repoURL'>): string => normalizeGitUrl(getRaw(repoURL));
const refsOf = ({ sources }: App): string[] => sources.map(({ ref }) => getRaw(ref)).filter(Boolean);

function unknownRef(name: string, app: App): Wording {
  const refs = refsOf(app);
  const guess = nearest(name, refs);
  let advice = refs.length > 0 ? `The refs are ${listOf(refs)}. ` : `Add a source with "ref: ${name}". `;
  if (name.includes('ARGOCD_APP_')) advice = 'Under "sources" a leading $ means a ref: start the path with "./". ';
  else if (guess) advice = didYouMean(`$${guess}`);
  return {
    message: `no source has the ref "${name}"`,
    help: advice + consequence(app, `source referenced "$${name}"`),
  };
}

function faultInUse(source: Source, { node, outcome, ref, parameter }: ValueFile, model: Model): Wording | undefined {
  const { app } = source;
  const text = getRaw(node);
  if (outcome.kind === 'unknown-ref') return app.isPartial ? undefined : unknownRef(outcome.name, app);
  if (ref && isText(ref.chart)) {
    const help = consequence(app, "Helm charts are not yet not supported for 'ref' sources");
    return { message: `"${text}" refers to a source with a chart`, help };
  }
  if (ref && isOciUrl(getRaw(ref.repoURL)) && featureHolds(model.versions, 'ociSources') !== 'never') {
    const help = `Keep the file in a git repository. ${consequence(app, 'failed to get git client for repo')}`;
    return { message: `"${text}" refers to an OCI source, but a ref is always opened with git`, help };
  }
  if (ref && parameter !== undefined && featureHolds(model.versions, 'fileParameterRefs') === 'never') {
    // Before 2.13 `$name` becomes empty, which leaves a path from the root of the source's own repository.
    if (!source.chart && repoKey(getRaw(ref.repoURL)) === repoKey(getRaw(source.repoURL))) return undefined;
    const help = consequence(app, 'no such file or directory');
    return { message: 'a file parameter can use a ref only from Argo CD 2.13', help };
  }
  const hasNoRefs = ref && app.sources.length === 1 ? featureHolds(model.versions, 'loneSourceHasNoRef') : 'never';
  if (hasNoRefs !== 'never') {
    const help = `Use a path from the root, starting with a slash. ${consequence(app, "no source has a 'ref' field defined")}`;
    return { message: 'from 2.12 to 3.4, a list of one source has no refs', help, severity: errorIf(hasNoRefs) };
  }
  if (outcome.kind === 'url' && refsOf(app).some((name) => text.includes(`$${name}/`))) {
    const help = 'A ref counts only at the very start of an entry; elsewhere it becomes empty.';
    return { message: `in "${text}" the ref is not replaced`, help, severity: 'warning' };
  }
  if (!source.isInList && outcome.kind === 'in-registry' && /^\$[a-z]/.test(text)) {
    const help = 'Use "sources", with a second source that has that ref.';
    return { message: `"${text}" starts with a ref, but a single source has none`, help, severity: 'warning' };
  }
  return undefined;
}

/** One source can hold only one commit of each repository. */
function* inRevisions(source: Source, model: Model): Generator<Diagnostic> {
  const { app, revision: own } = source;
  const used = unique(source.valueFiles.flatMap(({ ref }) => ref ?? [])).filter(
    ({ repoURL, targetRevision, chart }) => isText(repoURL) && targetRevision?.kind !== 'unknown' && !chart,
  );
  for (const ref of used) {
    const { revision, targetRevision } = ref;
    const blame = { at: targetRevision ?? ref.node, sources: [source] };
    const name = getRaw(targetRevision);
    const firstName = getRaw(used.find((other) => urlOf(other) === urlOf(ref))?.targetRevision);
    if (firstName !== name) {
      const help = consequence(app, 'cannot reference multiple revisions for the same repository');
      yield { ...blame, message: `two refs name one repository at "${firstName}" and at "${name}"`, help };
    } else if (own.kind === 'found' && revision.kind === 'found' && urlOf(source) === urlOf(ref)) {
      if (model.commitOf(own.tree) === model.commitOf(revision.tree)) continue;
      const message = `the values are at ${revision.label}, but their chart is at ${own.label} of the same repository`;
      const quote = 'cannot reference a different revision of the same repository';
      yield { ...blame, message, help: `Give both the same targetRevision. ${consequence(app, quote)}` };
    }
  }
}

export const sourceRefInvalid = defineRule({
  id: 'source/ref-invalid',
  severity: 'error',
  summary: "A `ref`, and each `$ref/` that uses it, must follow Argo CD's rules.",
  details:
    'Under `sources`, any value file that starts with `$` is a ref. Its name must be declared once, on a git source, and one chart can use only one commit of each repository. A ref that stands where it is not replaced, as after a URL scheme, is a warning.',
  dependsOnArgoVersion: true,
  *check(model) {
    for (const app of model.apps) yield* inNames(app, model);
    for (const source of model.sources) {
      for (const valueFile of source.valueFiles) {
        const fault = faultInUse(source, valueFile, model);
        if (fault) yield { at: valueFile.node, affectedSources: [source], ...fault };
      }
      yield* inRevisions(source, model);
    }
  },
});
