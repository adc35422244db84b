// A hydrator's dry source has had tool keys for a shorter time than the hydrator has existed.

import type { Span } from '../../common/file.ts';
import { newMapping } from '../../yaml/edit.ts';
import { get, getFields, type Node } from '../../yaml/node.ts';
import { schemaOf } from '../crd.ts';
import type { Declaration } from '../declaration.ts';
import { type Holds, holds, isAtLeast, type Version } from '../version.ts';
import { TOOLS } from './tool.ts';

export const isDrySource = ({ node }: { readonly node: Node }, { spec }: Declaration): boolean =>
  node === get(spec, 'sourceHydrator', 'drySource');

/** Where the CRD lacks a field, Kubernetes prunes it. */
function hasHydratorField(versions: readonly Version[], parent: string, name: string): Holds {
  const since = schemaOf('Application').fields.get('sourceHydrator')?.fields.get(parent)?.fields.get(name)?.since;
  return holds(versions, (version) => !since || isAtLeast(version, since));
}

export const readsDryTools = (versions: readonly Version[]): Holds => hasHydratorField(versions, 'drySource', 'helm');

export const readsSyncRepoUrl = (versions: readonly Version[]): Holds =>
  hasHydratorField(versions, 'syncSource', 'repoURL');

export function withoutTools(source: Node): Node {
  const kept = [...getFields(source)].filter(([key]) => !TOOLS.some((tool) => tool === key));
  return source.kind === 'map' ? newMapping(source, new Map(kept)) : source;
}

export const isInTool = ({ file, start }: Span, source: Node): boolean =>
  TOOLS.some((tool) => {
    const key = get(source, tool);
    return key?.file === file && key.keyStart <= start && start < key.end;
  });
