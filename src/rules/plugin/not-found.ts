import type { Install } from '../../argocd/install/install.ts';
import { pluginNames } from '../../argocd/install/plugin-use.ts';
import { fieldOf } from '../../argocd/source/spec.ts';
import { FEATURES, featureHolds } from '../../argocd/version.ts';
import { unique } from '../../common/collections.ts';
import { didYouMean, nearest } from '../../common/suggest.ts';
import { listOf } from '../../common/words.ts';
import type { Model } from '../../load/model.ts';
import { newText } from '../../yaml/edit.ts';
import { isText } from '../../yaml/node.ts';
import { textOfFile } from '../../yaml/read.ts';
import { type Diagnostic, errorIf } from '../diagnostic.ts';
import { defineRule } from '../rule.ts';
import { definedPlugins, failsEverywhere, notFoundQuote } from '../shared/plugins.ts';
import { consequence } from '../shared/sources.ts';

interface Advice {
  readonly text: string;
  readonly guess?: string;
  /** The guess is the same plugin, spelt as Argo CD wants it. */
  readonly isSafe?: boolean;
}

function adviceFor(value: string, installs: readonly Install[]): Advice {
  const definitions = installs.flatMap((install) => install.definitions).filter(({ name }) => name);
  const isOld = installs.every(({ versions }) => featureHolds(versions, 'namedSidecars') === 'never');
  if (isOld && definitions.some(({ name, bareName }) => value === name || value === bareName)) {
    const { since } = FEATURES.namedSidecars;
    return {
      text: `Before Argo CD ${since} a sidecar cannot be named: remove the name, and let its discovery rule match. `,
    };
  }
  const names = unique(installs.flatMap(pluginNames));
  const versioned = unique(definitions.filter(({ bareName }) => bareName === value).map(({ name }) => name));
  const [full] = versioned.filter((name) => name !== value);
  if (full) {
    const isSafe = versioned.length === 1 && names.includes(full);
    return { text: `${didYouMean(full)}Its version is a part of its name. `, guess: full, isSafe };
  }
  const running = definitions.filter(({ name }) => names.includes(name));
  const bare = nearest(
    value,
    running.map(({ bareName }) => bareName),
  );
  const guess =
    nearest(value, names) ??
    running.find(({ bareName }) => bareName === bare)?.name ??
    names.find((name) => value.startsWith(`${name}-v`));
  if (guess) return { text: didYouMean(guess), guess, isSafe: guess.toLowerCase() === value.toLowerCase() };
  return {
    text: names.length > 0 ? `The plugins are ${listOf(names)}. ` : 'The install has no plugin that an app can name. ',
  };
}

const NAMED_PLUGIN = /^([ \t]*)plugin:[ \t]*\r?\n\1[ \t]+name:[ \t]*["']?([\w.-]+)/gm;

/** Where the values of a chart that was not downloaded name a plugin, a near miss still shows. */
function* inRegistryValues({ kustomizations, sources, installs }: Model): Generator<Diagnostic> {
  const names = installs.flatMap(pluginNames);
  if (names.length === 0) return;
  const inflating = kustomizations.filter(({ kustomization }) =>
    kustomization.charts.some(({ remote }) => remote && remote.pulled.status !== 'found'),
  );
  const files = [
    ...inflating.flatMap(({ kustomization }) =>
      kustomization.entries.flatMap(({ field, target }) =>
        /[vV]aluesFile/.test(field) && target.kind === 'file' ? [target.file] : [],
      ),
    ),
    ...sources.flatMap(({ revision, contents }) => (revision.kind === 'registry' && contents.yamlFiles) || []),
  ];
  const versions = installs.flatMap((install) => install.versions);
  for (const file of unique(files).map(textOfFile)) {
    for (const { 0: whole, 2: name = '', index } of file.text.matchAll(NAMED_PLUGIN)) {
      const { text, guess } = adviceFor(name, installs);
      if (names.includes(name) || !guess) continue;
      const at = newText({ file, start: index + whole.length - name.length, end: index + whole.length }, name);
      const help = `${text}If the chart makes an Application of this, Argo CD would report: ${notFoundQuote(name, versions)}`;
      yield {
        at,
        severity: 'warning',
        groupKey: name,
        message: `no plugin answers to the name "${name}" in these chart values`,
        help,
      };
    }
  }
}

export const pluginNotFound = defineRule({
  id: 'plugin/not-found',
  severity: 'error',
  summary: 'Some plugin must answer to the name that an app gives.',
  details:
    'A sidecar with a version answers only to `name-version`. It is an error when the set of plugins is known. Where a sidecar may hold its own config, the name is unverified, and a near miss of a known one is a warning. So is a near miss in the values of a chart that is not rendered.',
  dependsOnArgoVersion: true,
  *check(model) {
    const defined = definedPlugins(model);
    for (const source of model.sources) {
      const at = fieldOf(source.tooling.settings, 'plugin', 'name');
      if (!isText(at)) continue;
      const { value } = at;
      const uses = model.pluginUses(source);
      if (uses.some(({ kind }) => kind !== 'not-found' && kind !== 'unverified')) continue;
      const isCertain = failsEverywhere(source, model);
      // Some install runs it, or may.
      if (!isCertain && defined.some(({ name }) => name === value)) continue;
      const installs = model.installsOf(source.app);
      const { text, guess, isSafe } = adviceFor(value, installs);
      if (!guess && !uses.some(({ kind }) => kind === 'not-found')) continue;
      const meant = defined.find(({ name }) => name === guess);
      const versions = installs.flatMap((install) => install.versions);
      yield {
        at,
        affectedSources: [source],
        severity: errorIf(isCertain),
        groupKey: value,
        message: `no plugin ${isCertain ? '' : 'that the repository shows '}answers to the name "${value}"`,
        help: text + consequence(source.app, notFoundQuote(value, versions)),
        related: [meant && { at: meant.at, message: `"${meant.name}" is defined here` }],
        fix: isCertain && isSafe ? guess : undefined,
      };
    }
    // The values of a chart that we know have been checked above, as Applications.
    const checked = new Set(model.sources.map(({ tooling }) => fieldOf(tooling.settings, 'plugin', 'name')?.file));
    for (const diagnostic of inRegistryValues(model)) if (!checked.has(diagnostic.at.file)) yield diagnostic;
  },
});
