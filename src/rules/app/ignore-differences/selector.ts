// Groups, kinds, names and namespaces that select no object (Normalize in diff_normalizer.go).

import { fieldOf } from '../../../argocd/source/spec.ts';
import { nearest } from '../../../common/suggest.ts';
import { BUILT_IN_KINDS } from '../../../kube/scope.ts';
import { isText, type Node } from '../../../yaml/node.ts';
import type { Diagnostic } from '../../diagnostic.ts';

const MATCHES_NOTHING = 'The entry matches nothing, and Argo CD does not say so.';

/** No CRD can add a kind to these groups, since a CRD's group must contain a dot. */
const CLOSED_GROUPS: readonly string[] = ['', 'apps', 'autoscaling', 'batch'];

/** Kinds of the core group that nobody deploys, and so are in no table. */
const OTHER_CORE_KINDS: readonly string[] = ['Binding', 'ComponentStatus'];

const isPattern = (text: string): boolean => /[*?[{]/.test(text);

function inGroup(group: Node | undefined): Diagnostic | undefined {
  if (!isText(group) || isPattern(group.value)) return undefined;
  const [, beforeVersion] = /^(?:(.*)\/)?v\d+(?:(?:alpha|beta)\d+)?$/.exec(group.value) ?? [undefined, group.value];
  const meant = beforeVersion === undefined || beforeVersion === 'core' ? '' : beforeVersion;
  if (meant === group.value) return undefined;
  const advice = meant === '' ? 'The core group is written "".' : `Write "${meant}", with no version.`;
  return { at: group, message: `"${group.value}" is not an API group`, help: `${advice} ${MATCHES_NOTHING}` };
}

function inKind(group: Node | undefined, kind: Node | undefined): Diagnostic | undefined {
  if ((group && !isText(group)) || !isText(kind) || isPattern(kind.value)) return undefined;
  const written = group?.value ?? '';
  const kindsOfGroup = BUILT_IN_KINDS.filter((one) => one.group === written).map((one) => one.kind);
  if (kindsOfGroup.length === 0 || kindsOfGroup.includes(kind.value) || OTHER_CORE_KINDS.includes(kind.value))
    return undefined;

  const where = written === '' ? 'the core group' : `the group "${written}"`;
  const message = `${where} has no kind "${kind.value}"`;
  const home = BUILT_IN_KINDS.find((one) => one.kind === kind.value);
  if (home) return { at: group ?? kind, message, help: `Set group to "${home.group}". ${MATCHES_NOTHING}` };
  const guess = nearest(kind.value, kindsOfGroup);
  if (guess) return { at: kind, message, help: `Did you mean "${guess}"? ${MATCHES_NOTHING}` };
  if (!CLOSED_GROUPS.includes(written)) return undefined;
  return { at: group ?? kind, message, help: `Set group to the kind's own, or to "*". ${MATCHES_NOTHING}` };
}

export function* inSelector(entry: Node): Generator<Diagnostic> {
  const [group, kind] = [fieldOf(entry, 'group'), fieldOf(entry, 'kind')];
  const diagnostic = inGroup(group) ?? inKind(group, kind);
  if (diagnostic) yield diagnostic;

  for (const key of ['name', 'namespace']) {
    const at = fieldOf(entry, key);
    if (!isText(at) || !at.value.includes('*')) continue;
    const message = `the ${key} "${at.value}" is compared exactly, not as a pattern`;
    yield { at, message, help: `Leave it out to match every ${key}. ${MATCHES_NOTHING}` };
  }
}
