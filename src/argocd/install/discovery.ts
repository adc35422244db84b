// A plugin's discovery rule, tried on a source's files.

import { compileGlob, mayReachFolder } from '../../golang/glob.ts';
import { foldersAbove, joinPath } from '../../tree/paths.ts';
import { contentsBelow } from '../../tree/read.ts';
import { get, getItems, getText, type Node } from '../../yaml/node.ts';
import type { Source } from '../application.ts';
import { discoversFromRoot, type Version } from '../version.ts';
import type { Plugin } from './plugin.ts';

export interface DiscoveryRule {
  readonly field: 'fileName' | 'find.glob' | 'find.command';
  readonly at: Node;
  readonly pattern?: string;
}

/** Only the first one that is set is used. */
export function discoveryRule(plugin: Pick<Plugin, 'spec'> | undefined): DiscoveryRule | undefined {
  const discover = get(plugin?.spec, 'discover');
  const [fileName, glob] = [getText(discover, 'fileName'), getText(discover, 'find', 'glob')];
  if (fileName) return { field: 'fileName', at: fileName, pattern: fileName.value };
  if (glob) return { field: 'find.glob', at: glob, pattern: glob.value };
  const command = get(discover, 'find', 'command');
  return command && getItems(command).length > 0 ? { field: 'find.command', at: command } : undefined;
}

/** Undefined where the files do not decide it. */
export function discovers(rule: DiscoveryRule, { folder }: Source, versions: readonly Version[]): boolean | undefined {
  if (rule.pattern === undefined || rule.pattern.includes('{{') || folder?.kind !== 'found') return undefined;
  const { tree } = folder;
  const whole = joinPath(versions.every(discoversFromRoot) ? '' : folder.path, rule.pattern.replace(/^\/+/, ''));
  if (whole.startsWith('..')) return undefined;
  // Only the part from the first wildcard on needs a search.
  const steps = whole.split('/');
  const wild = steps.findIndex((step) => /[*?[{\\!]/.test(step));
  const base = tree.lookup(wild < 0 ? whole : steps.slice(0, wild).join('/'));
  if (base.kind === 'submodule') return undefined;
  if (wild < 0) return base.kind === 'file' || base.kind === 'directory';
  if (base.kind !== 'directory') return false;
  const pattern = steps.slice(wild).join('/');
  const dialect = rule.field === 'fileName' ? 'match' : 'zglob';
  const { files, skipped } = contentsBelow(tree, base.path);
  const matches = compileGlob(pattern, dialect);
  if ([...files.keys()].flatMap(withParents).some(matches)) return true;
  const mayMatchUnseen = skipped.some(
    ({ path }) => withParents(path).some(matches) || mayReachFolder(pattern, path, dialect),
  );
  return mayMatchUnseen ? undefined : false;
}

const withParents = (path: string): string[] => [path, ...foldersAbove(path).filter((folder) => folder !== '')];

/** Whether a file at this path would make the rule match. */
export function wouldDiscover(rule: DiscoveryRule | undefined, { folder }: Source, path: string): boolean {
  if (rule?.pattern === undefined || folder?.kind !== 'found') return false;
  const whole = joinPath(folder.path, rule.pattern.replace(/^\/+/, ''));
  return compileGlob(whole, rule.field === 'fileName' ? 'match' : 'zglob')(path);
}
