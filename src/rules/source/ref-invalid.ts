import type { App, Source } from '../../argocd/application.ts';
import { featureHolds } from '../../argocd/version.ts';
import { normalizeGitUrl } from '../../golang/git-url.ts';
import type { Model } from '../../load/model.ts';
import { didYouMean, nearest } from '../../suggest.ts';
import { writtenAt } from '../../yaml/edit.ts';
import { isText } from '../../yaml/node.ts';
import { type Draft, defineRule, errorIf, listOf, onValue } from '../rule.ts';
import { consequence } from '../shared/sources.ts';

function* inNames(app: App): Generator<Draft> {
  const seen = new Set<string>();
  for (const source of app.sources) {
    const { ref } = source;
    if (!isText(ref) || !source.isInList) continue;
    if (!/^[\w-]+$/.test(ref.value)) {
      yield {
        ...onValue(source, ref),
        message: `"${ref.value}" is not a valid ref`,
        help: consequence(app, "sources.ref cannot contain any special characters except '_' and '-'"),
      };
    } else if (seen.has(ref.value)) {
      yield {
        ...onValue(source, ref),
        message: `two sources have the ref "${ref.value}"`,
        help: consequence(app, 'multiple sources had the same `ref` key'),
      };
    }
    seen.add(ref.value);
  }
}

function* inUses(source: Source, { versions }: Model): Generator<Draft> {
  const { app } = source;
  const refs = app.sources.map(({ ref }) => writtenAt(ref)).filter(Boolean);
  for (const { node, outcome, ref, parameter } of source.valueFiles) {
    const text = writtenAt(node);
    const say = (message: string, help: string): Draft => ({ ...onValue(source, node), message, help });
    if (outcome.kind === 'unknown-ref') {
      const guess = nearest(outcome.name, refs);
      const advice =
        didYouMean(guess && `$${guess}`) ||
        (refs.length > 0 ? `The refs are ${listOf(refs)}. ` : `Add a source with "ref: ${outcome.name}". `);
      yield say(
        `no source has the ref "${outcome.name}"`,
        advice + consequence(app, `source referenced "$${outcome.name}"`),
      );
    } else if (ref && isText(ref.chart)) {
      yield say(
        `"${text}" refers to a source with a chart`,
        consequence(app, "Helm charts are not yet not supported for 'ref' sources"),
      );
    } else if (ref && parameter !== undefined && featureHolds(versions, 'fileParameterRefs') === 'never') {
      yield say('a file parameter can use a ref only from Argo CD 2.13', consequence(app, 'no such file or directory'));
    } else if (ref && app.sources.length === 1 && featureHolds(versions, 'loneSourceHasNoRef') !== 'never') {
      const help = `Use a path from the root, starting with a slash. ${consequence(app, "no source has a 'ref' field defined")}`;
      yield {
        ...say('from 2.12 to 3.4, a list of one source has no refs', help),
        severity: errorIf(featureHolds(versions, 'loneSourceHasNoRef')),
      };
    } else if (outcome.kind === 'url' && refs.some((name) => text.includes(`$${name}/`))) {
      yield {
        ...say(
          `in "${text}" the ref is not replaced`,
          'A ref counts only at the very start of an entry; elsewhere it becomes empty.',
        ),
        severity: 'warning',
      };
    } else if (!source.isInList && outcome.kind === 'in-registry' && /^\$[a-z]/.test(text)) {
      yield {
        ...say(
          `"${text}" starts with a ref, but a single source has none`,
          'Use "sources", with a second source that has that ref.',
        ),
        severity: 'warning',
      };
    }
  }
}

/** One source can hold only one commit of each repository. */
function* inRevisions(source: Source, model: Model): Generator<Draft> {
  const urlOf = ({ repoURL }: Pick<Source, 'repoURL'>): string => normalizeGitUrl(writtenAt(repoURL));
  const used = [...new Set(source.valueFiles.flatMap(({ ref }) => ref ?? []))].filter(({ repoURL }) => isText(repoURL));
  for (const [index, ref] of used.entries()) {
    const { revision, targetRevision } = ref;
    const at = targetRevision ?? ref.node;
    const name = writtenAt(targetRevision);
    const earlier = used
      .slice(0, index)
      .find(
        (other) =>
          urlOf(other) === urlOf(ref) &&
          other.targetRevision?.kind !== 'unknown' &&
          writtenAt(other.targetRevision) !== name,
      );
    if (earlier && at.kind !== 'unknown') {
      yield {
        at,
        sources: [source],
        message: `two refs name one repository at "${writtenAt(earlier.targetRevision)}" and at "${name}"`,
        help: consequence(source.app, 'cannot reference multiple revisions for the same repository'),
      };
    }
    const own = source.revision;
    if (
      earlier ||
      own.kind !== 'found' ||
      revision.kind !== 'found' ||
      urlOf(source) !== urlOf(ref) ||
      own.tree === revision.tree
    )
      continue;
    if (model.commitOf(own.tree) === model.commitOf(revision.tree)) continue;
    const help = `Give both the same targetRevision. ${consequence(source.app, 'cannot reference a different revision of the same repository')}`;
    yield {
      at,
      sources: [source],
      message: `the values are at ${revision.label}, but their chart is at ${own.label} of the same repository`,
      help,
    };
  }
}

export const sourceRefInvalid = defineRule({
  id: 'source/ref-invalid',
  severity: 'error',
  summary: "A `ref`, and each `$ref/` that uses it, must follow Argo CD's rules.",
  details:
    'Under `sources`, any value file that starts with `$` is a ref. Its name must be declared once, on a git source, and one chart can use only one commit of each repository.',
  *check(model) {
    for (const app of model.apps) yield* inNames(app);
    for (const source of model.sources) {
      if (source.valueFiles.length > 0) yield* [...inUses(source, model), ...inRevisions(source, model)];
    }
  },
});
