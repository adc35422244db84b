// Which plugin a source's files were written for, going by the marks that only that plugin's tool replaces.

import { isPresent } from '../../common/collections.ts';
import type { Span, TreeFile } from '../../common/file.ts';
import { memoize } from '../../common/memo.ts';
import { textOfFile } from '../../yaml/read.ts';
import type { Source } from '../application.ts';
import { discovers, discoveryRule } from './discovery.ts';
import type { Install } from './install.ts';
import { type Plugin, scriptOf } from './plugin.ts';

/** A tool that a plugin's commands name, and the text in a manifest that it acts on. */
const MARKS: readonly (readonly [tool: RegExp, mark: RegExp])[] = [
  [/argocd-vault-plugin/, /<path:[^<>#\n]+#[^<>\n]+>|avp\.kubernetes\.io\/path(?=["']?:)/],
  [/\bvals\b/, /\bref\+[a-z]+:\/\//],
  [/\bsops\b/, /ENC\[AES256_GCM,/],
  [/\benvsubst\b/, /\$\{?ARGOCD_(ENV|APP)_\w+/],
];

export interface Bypassed {
  readonly plugin: Plugin;
  /** What the plugin would have replaced. */
  readonly mark: Span;
}

/** The plugins with such a tool that discovery may give the source to, were it not for its tool key. */
export function pluginsTurnedOff(source: Source, { sidecars = [], versions }: Install): Plugin[] {
  const { keys } = source.tooling;
  if (keys.length !== 1 || keys[0]?.tool === 'plugin' || source.folder?.kind !== 'found') return [];
  const plugins = sidecars.map(({ plugin }) => plugin).filter(isPresent);
  return plugins.filter((plugin) => {
    const rule = discoveryRule(plugin);
    return rule && marksOf(plugin).length > 0 && discovers(rule, source, versions) !== false;
  });
}

const marksOf = memoize((plugin: Plugin): RegExp[] =>
  MARKS.filter(([tool]) => tool.test(scriptOf(plugin))).map(([, mark]) => mark),
);

/** In a child app's or a plugin's definition, a mark is meant for a later render. */
const IS_FOR_LATER = /argoproj\.io\/v1alpha1|cmp-server|configManagementPlugins|^ *cmp:/m;

/** The first place outside a comment where one of the files needs the plugin. */
export function markIn(files: readonly TreeFile[], plugin: Plugin): Span | undefined {
  for (const file of files.map(textOfFile)) {
    if (IS_FOR_LATER.test(file.text)) continue;
    const uncommented = file.text.replace(/(?<!\S)#.*/g, (comment) => ' '.repeat(comment.length));
    const found = marksOf(plugin)
      .map((mark) => mark.exec(uncommented))
      .find(Boolean);
    if (found) return { file, start: found.index, end: found.index + found[0].length };
  }
  return undefined;
}
