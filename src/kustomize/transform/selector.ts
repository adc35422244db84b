import { meets, parseSelector, type Requirement } from '../../golang/labels.ts';
import { matchesWhole } from '../../golang/regexp.ts';
import { memoize } from '../../memo.ts';
import type { Head } from '../../yaml/document.ts';
import { get, type Node, stringAt } from '../../yaml/node.ts';
import { effectiveNamespace, groupOf, type Resource, versionOf } from '../resource.ts';

export interface Selector {
  /** The part that needs no body. */
  selectsHead(head: Head): boolean;
  /** As `selectsHead`, where a patch may use an object's first name as well as its current one. */
  selects(resource: Resource): boolean;
  readonly hasId: boolean;
  readonly hasLabels: boolean;
  /** Undefined where labels or annotations do not decide it. */
  selectsLabels(body: Node | undefined): boolean | undefined;
}

export const selectorOf = memoize((node: Node): Selector => {
  const [group, version, kind, name, namespace] = ['group', 'version', 'kind', 'name', 'namespace'].map((key) =>
    stringAt(node, key),
  );
  const fits = (pattern: string | undefined, value: string): boolean =>
    !pattern || matchesWhole(pattern, value) === true;
  const fitsType = (head: Head): boolean =>
    fits(kind, head.kind) && fits(group, groupOf(head)) && fits(version, versionOf(head));
  const fitsName = (head: Head): boolean => fits(name, head.name);
  const fitsNamespace = (head: Head): boolean => !namespace || fits(namespace, effectiveNamespace(head));
  const written = { labels: stringAt(node, 'labelSelector'), annotations: stringAt(node, 'annotationSelector') };
  const parts = Object.entries(written).flatMap(([field, text]) =>
    text ? [{ field, requirements: parseSelector(text) }] : [],
  );
  return {
    selectsHead: (head) => fitsName(head) && fitsType(head) && fitsNamespace(head),
    selects: ({ head, formerHeads: [first = head] }) =>
      (fitsName(head) || fitsName(first)) && fitsType(head) && (fitsNamespace(head) || fitsNamespace(first)),
    hasId: Boolean(group || version || kind || name || namespace),
    hasLabels: parts.length > 0,
    selectsLabels(body) {
      const answers = parts.map(({ field, requirements }) => meetsAll(get(body, 'metadata', field), requirements));
      return answers.includes(false) ? false : answers.includes(undefined) ? undefined : true;
    },
  };
});

function meetsAll(labels: Node | undefined, requirements: readonly Requirement[] | undefined): boolean | undefined {
  if (!requirements || requirements.some(({ key }) => get(labels, key)?.kind === 'unknown')) return undefined;
  return requirements.every((requirement) => {
    const value = get(labels, requirement.key);
    return meets(requirement, value?.kind === 'scalar' ? value.text : undefined);
  });
}
