// Plain manifests, which render to what they say, and the directory apps that select them.

import type { ManifestFile } from '../argocd/source/manifest-file.ts';
import { isPresent } from '../common/collections.ts';
import type { Fault } from '../common/fault.ts';
import { startOfFile } from '../common/file.ts';
import type { Gap } from '../common/gap.ts';
import type { Jsonnet } from '../jsonnet/run.ts';
import { type KubeObject, objectsIn } from '../kube/object.ts';
import { type Problem, syntaxFaults, whyUnparsed } from '../yaml/document.ts';
import { readYaml, textOfFile } from '../yaml/read.ts';
import type { DirectoryInput, FileInput } from './input.ts';
import { renderJsonnet } from './jsonnet.ts';
import { joinOutputs, type RenderOutput } from './output.ts';

export function renderFile({ file }: FileInput): RenderOutput {
  const { documents } = readYaml(file);
  const objects = documents.flatMap(objectsIn).filter(hasKind);
  return new FileOutput(objects, documents.map(({ problem }) => problem).filter(isPresent));
}

export async function renderDirectory(input: DirectoryInput, jsonnet: Jsonnet): Promise<RenderOutput> {
  const { contents } = input;
  const evaluated = input.jsonnet ? [await renderJsonnet(input.jsonnet, jsonnet)] : [];
  const unread = { objects: [], gaps: contents.unread.map((why) => ({ why })), faults: [] };
  const loops = contents.loops.map(
    (loop): RenderOutput => ({ objects: [], gaps: [{ at: loop.at, why: 'fault' }], faults: [loop] }),
  );
  return joinOutputs([unread, ...evaluated, ...loops, ...contents.files.map(outputOfManifest)]);
}

function outputOfManifest({ file, objects, problem, invalid, unreadable }: ManifestFile): RenderOutput {
  if (unreadable) return { objects: [], gaps: [{ at: startOfFile(textOfFile(file)), why: unreadable }], faults: [] };
  const known = objects.filter(hasKind);
  if (invalid) return { objects: known, gaps: [{ at: invalid.at, why: 'fault' }], faults: [invalid] };
  return new FileOutput(known, problem ? [problem] : []);
}

const hasKind = ({ id }: KubeObject): boolean => id.kind !== '';

/** Telling a syntax error from a limit of ours takes two more parsers. Most loose files are never asked for that. */
class FileOutput implements RenderOutput {
  constructor(
    readonly objects: readonly KubeObject[],
    private readonly problems: readonly Problem[],
  ) {}

  get gaps(): readonly Gap[] {
    return this.problems.map((problem) => ({ at: problem.at, why: whyUnparsed(problem) }));
  }

  get faults(): readonly Fault[] {
    return this.problems.flatMap((problem) => syntaxFaults(problem, 'Argo CD would report: Failed to unmarshal'));
  }
}
