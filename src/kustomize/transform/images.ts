import { byText } from '../../common/memo.ts';
import { compileRegexp } from '../../golang/regexp.ts';
import { getRaw, mapChildren, newUnknown, unknownIn, withField } from '../../yaml/edit.ts';
import { get, isNull, type Node, type Scalar } from '../../yaml/node.ts';
import { hasPlaceholder } from '../../yaml/placeholder.ts';
import { addValueGap, markUnknown, type Step, update } from '../accumulator.ts';
import { COSTLY, isCostly } from '../budget.ts';
import { Refusal, rewrite, wrongShape } from '../rewrite.ts';
import { overwrite, untagged } from '../scalars.ts';
import { editEachField, type FieldSpec, fitsGvk } from './field-specs.ts';

/** Marks an entry of `images` that an Application's settings made, and holds the line that says it. */
export const APP_OVERRIDE = 'gitops-lint/override';

/** image.Split. A colon before the first slash belongs to the registry's port. */
export function splitImageName(image: string): { name: string; tag: string; digest: string } {
  const [, name = '', tag = '', digest = ''] = /^((?:[^/]+\/)?[^:@]*)(?::([^@]*))?(?:@(.*))?$/s.exec(image) ?? [];
  return { name, tag, digest };
}

const TAG_AND_DIGEST = '(:[a-zA-Z0-9_.{}-]*)?(@sha256:[a-zA-Z0-9_.{}-]*)?$';

/** image.IsImageMatched takes the name for a regular expression. Undefined if it is none. */
const matcherOf = byText((name): { test(image: string): boolean } | undefined =>
  /^[\w./:@-]*$/.test(name) ? new RegExp(`^${name}${TAG_AND_DIGEST}`) : compileRegexp(`^${name}${TAG_AND_DIGEST}`),
);

function matches(entry: Node, image: string): boolean {
  const name = getRaw(entry, 'name');
  const matcher = matcherOf(name);
  if (matcher) return matcher.test(image);
  throw new Refusal({
    at: get(entry, 'name'),
    isTemplated: hasPlaceholder(name),
    describe: () => `the image name "${name}" is not a regular expression`,
    help: 'Write ".*" for any text. Kustomize would report: invalid memory address or nil pointer dereference',
  });
}

function updated(old: Scalar, entry: Node): Node {
  const unknown = unknownIn(entry);
  if (unknown) return newUnknown(unknown, unknown.why);
  const [newName, newTag, newDigest, tagSuffix] = ['newName', 'newTag', 'digest', 'tagSuffix'].map((key) =>
    getRaw(entry, key),
  );
  const parts = splitImageName(old.text);
  let { tag, digest } = parts;
  if (newTag || newDigest) [tag, digest] = [newTag ?? '', newDigest ?? ''];
  else if (tagSuffix) [tag, digest] = [tag + tagSuffix, ''];
  const text = `${newName || parts.name}${tag && `:${tag}`}${digest && `@${digest}`}`;
  const setter = ['newTag', 'digest', 'tagSuffix', 'newName'].map((key) => get(entry, key)).find((one) => getRaw(one));
  return overwrite(old, untagged(setter?.kind === 'scalar' ? setter : old, text));
}

/** imagetag.LegacyFilter: every list of containers, at any depth. */
function inContainers(node: Node, set: (image: Node) => Node): Node {
  const inContainer = (container: Node): Node => {
    if (container.kind === 'unknown' || isNull(container)) return container;
    if (container.kind !== 'map') throw wrongShape(container, 'a container', 'a mapping');
    const image = container.fields.get('image');
    const changed = image && set(image);
    return changed === image ? container : withField(container, 'image', changed);
  };
  const visit = (child: Node, key: string): Node => {
    if (child.kind === 'scalar') return child;
    const inner = mapChildren(child, visit);
    const isContainers = inner.kind === 'list' && (key === 'containers' || key === 'initContainers');
    return isContainers ? mapChildren(inner, inContainer) : inner;
  };
  return visit(node, '');
}

/** Both filters run, so an image that both find is changed twice. */
function editImages(body: Node, specs: readonly FieldSpec[], change: (image: Scalar) => Node): Node {
  const set = (image: Node): Node => {
    if (image.kind === 'unknown') return image;
    if (image.kind !== 'scalar') throw wrongShape(image, 'an image', 'a string');
    return change(image);
  };
  return editEachField(inContainers(body, set), specs, { set });
}

export function setImages(step: Step, entries: readonly Node[], specs: readonly FieldSpec[]): void {
  const { into, kustomization } = step;
  const [first] = entries;
  if (!first) return;
  const costly = entries.find((entry) => isCostly(getRaw(entry, 'name')));
  if (costly) {
    markUnknown(into, costly, COSTLY);
    return;
  }
  const matched = new Set<Node>();
  let mayMatchAny = !into.isComplete;
  update(into, (resource) => {
    if (resource.id.kind === 'CustomResourceDefinition') return resource;
    const own = specs.filter((spec) => fitsGvk(spec, resource.id));
    const change = (body: Node): Node => {
      // One look at the whole object tells which entries need another.
      const images = new Set<string>();
      into.budget.walk(body);
      let result = editImages(body, own, (image) => {
        images.add(image.text);
        return image;
      });
      into.budget.visit(images.size * entries.length);
      for (const entry of entries) {
        if (![...images].some((image) => matches(entry, image))) continue;
        matched.add(entry);
        into.budget.walk(body);
        result = editImages(result, own, (image) => {
          const next = matches(entry, image.text) ? updated(image, entry) : image;
          if (next.kind === 'unknown') addValueGap(into, next, next.why);
          else images.add(getRaw(next));
          return next;
        });
      }
      mayMatchAny ||= [...images].some(hasPlaceholder);
      return result;
    };
    return rewrite(step, resource, { at: first, change });
  });
  mayMatchAny ||= into.gaps.length + into.faults.length > 0;
  for (const entry of entries) {
    const at = get(entry, APP_OVERRIDE);
    if (at)
      into.selections.push({ kind: 'image', at, owner: kustomization, isMatched: mayMatchAny || matched.has(entry) });
  }
}
