// What the text of a patch holds, and whether the field that names it takes that.

import type { Fault } from '../../common/fault.ts';
import type { KubeObject } from '../../kube/object.ts';
import { hasContent, type YamlFile } from '../../yaml/document.ts';
import { isJson } from '../../yaml/json.ts';
import { getItems, type Node } from '../../yaml/node.ts';
import { holdsTemplate } from '../../yaml/template.ts';
import { readObjects } from '../objects.ts';

/** `patches` takes either kind, and the two older fields one each. */
export type PatchFormat = 'either' | 'json' | 'merge';

export interface Patch {
  readonly operations?: readonly Node[];
  readonly objects?: readonly KubeObject[];
  readonly fault?: Pick<Fault, 'message' | 'help' | 'until'>;
}

const UNPARSABLE = 'Kustomize would report: unable to parse SM or JSON patch';

const rejected = (message: string, help: string): Patch => ({ fault: { message, help } });

/** `inline` is the text of a patch that has no file. The result is empty where another rule says what is wrong. */
export function readPatch(yaml: YamlFile, format: PatchFormat, hasTarget: boolean, inline?: string): Patch {
  const first = yaml.documents.find(hasContent);
  const text = inline?.trim() ?? yaml.file.text;
  // Text that starts with a bracket goes to Go's JSON parser, not to its YAML parser.
  const mustBeJson = text.startsWith('[');
  if (first?.shape === 'list') {
    const operations = getItems(first.node());
    if (operations.length === 0) return format === 'json' ? EMPTY_JSON_PATCH : { operations };
    if (format === 'merge')
      return rejected('a JSON patch is listed as a strategic-merge patch', 'Move it to patches, and give it a target.');
    if (mustBeJson && !isJson(text))
      return rejected('a patch that starts with "[" is not JSON', `Write JSON, or a list with dashes. ${UNPARSABLE}`);
    const help = 'Add a target. Kustomize would report: must specify a target for JSON patch';
    return hasTarget ? { operations } : rejected('a JSON patch has no target', help);
  }
  const { objects, problem, invalid } = readObjects(yaml);
  if (problem) {
    const isBroken = problem.kind === 'syntax' && !(mustBeJson && isJson(text));
    const isFault = inline && isBroken && !holdsTemplate({ file: yaml.file, text: inline });
    return isFault && first?.problem ? rejected(`the patch is not valid YAML: ${problem.message}`, UNPARSABLE) : {};
  }
  if (format === 'json') {
    const help = 'Write a list of operations, or move the entry to patches.';
    return first ? rejected('a strategic-merge patch is listed as a JSON patch', help) : EMPTY_JSON_PATCH;
  }
  if (invalid) {
    const help = `A strategic-merge patch needs kind and metadata.name, even with a target. ${UNPARSABLE}`;
    return rejected(`the patch holds ${invalid.message}`, help);
  }
  return format === 'merge' ? { objects } : countedPatch(objects, hasTarget);
}

const EMPTY_JSON_PATCH = rejected('the JSON patch is empty', 'Remove the entry, or add an operation.');

/** How many documents an entry of `patches` may hold depends on the version. */
function countedPatch(objects: readonly KubeObject[], hasTarget: boolean): Patch {
  if (objects.length === 0 && !hasTarget) {
    const help = 'Remove the entry. Kustomize would report: must specify a target for JSON patch';
    return { objects, fault: { message: 'the patch is empty, which needs kustomize 5.8.1', help, until: '5.8.1' } };
  }
  if (objects.length < 2) return { objects };
  const help = 'Give each document an entry of its own.';
  if (hasTarget) return rejected('a patch with a target holds several documents', `${help} Or remove the target.`);
  const message = 'the patch holds several documents, which needs kustomize 5.2.0';
  return { objects, fault: { message, help: `${help} ${UNPARSABLE}`, until: '5.2.0' } };
}
