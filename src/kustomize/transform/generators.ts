// ConfigMaps and Secrets made from literals and files, and what Helm or a plugin adds.

import type { FaultKind } from '../../common/fault.ts';
import { lazy } from '../../common/memo.ts';
import { objectKey } from '../../kube/key.ts';
import { compose, getRaw, newMapping, newScalar, newText, setIn, withField } from '../../yaml/edit.ts';
import { get, getFields, getItems, getString, getText, isTrue, type Mapping, type Node } from '../../yaml/node.ts';
import type { ObjectId } from '../../yaml/object-id.ts';
import {
  addGap,
  addValueGap,
  knowsEveryName,
  matchesOf,
  replace,
  type Step,
  unmodelled,
  update,
} from '../accumulator.ts';
import type { Inflation } from '../build.ts';
import { isNameless } from '../charts.ts';
import { decodeLoosely } from '../decode.ts';
import { invalidFault } from '../fault.ts';
import { type InflatedChart, pluginsIn } from '../kustomization.ts';
import { builtinKind } from '../references.ts';
import { describeObject, isCertain, isTemplated, type Resource, resourceOf, withNotes } from '../resource.ts';
import { asStrings } from '../scalars.ts';
import { BUILTIN_CONFIGS } from '../schema.ts';
import { withPluginOrigin } from './build-metadata.ts';
import { generatorDataOf } from './generator-data.ts';

type Kind = 'ConfigMap' | 'Secret';

export function generate(step: Step, node: Node, inflate: (chart: InflatedChart) => Inflation): void {
  const { into, kustomization } = step;
  const options = get(node, 'generatorOptions');
  for (const entry of getItems(node, 'configMapGenerator')) generateObject(step, 'ConfigMap', entry, options);
  for (const entry of getItems(node, 'secretGenerator')) generateObject(step, 'Secret', entry, options);
  for (const chart of kustomization.charts) addChart(step, chart, inflate(chart));
  for (const { entry, object } of pluginsIn(kustomization, 'generators')) {
    const plugin = (object && builtinKind(object)) ?? '';
    const kind = plugin.replace(/Generator$/, '');
    const type = BUILTIN_CONFIGS.get(plugin);
    if (object && type && (kind === 'ConfigMap' || kind === 'Secret')) {
      const config = decodeLoosely(object, type, plugin, step.fail);
      if (config) generateObject(step, kind, config, undefined);
    } else if (kind !== 'HelmChartInflation') {
      addGap(into, { at: entry.node, why: unmodelled(`the generators in "${entry.path}" are not run`) });
      // What a plugin prints may be merged into a Secret that is there, as ksops allows.
      update(into, (resource) => (resource.id.kind === 'Secret' ? withNotes(resource, { isOpaque: true }) : resource));
    }
  }
}

function addChart(step: Step, { node }: InflatedChart, { objects, gaps }: Inflation): void {
  if (isNameless(node)) step.fail(invalidFault(node, 'the chart has no name', 'chart name cannot be empty'));
  const { into } = step;
  for (const gap of gaps) addGap(into, gap);
  const at = get(node, 'name') ?? node;
  const isRendered = gaps.length === 0;
  const seen = new Map(into.resources.filter(isCertain).map((resource) => [objectKey(resource.id), resource]));
  const added = objects.flatMap((object) => {
    // A stub has no namespace of its own, and takes the kustomization's.
    const made = resourceOf(object, object.isPartial, isRendered ? { madeBy: 'chart' } : undefined);
    const first = isRendered ? seen.get(objectKey(made.id)) : undefined;
    seen.set(objectKey(made.id), made);
    if (first)
      step.fail({
        kind: 'duplicate',
        at,
        message: `the chart adds ${describeObject(made)}, which is already in the build`,
        help: 'Make the other one a patch. Kustomize would report: behavior must be merge or replace',
        related: { at: first.at, message: 'the first of them' },
      });
    return first ? [] : [withPluginOrigin(step, made, 'HelmChartInflationGenerator', node)];
  });
  into.arrivals.push({ at, resources: added });
  into.resources = into.resources.concat(added);
}

/** `generator` is an entry of the kustomization, or a builtin config, whose metadata may hold the name. */
function generateObject(step: Step, kind: Kind, generator: Node, shared: Node | undefined): void {
  const { into } = step;
  const name = getText(generator, 'name') ?? getText(generator, 'metadata', 'name');
  const namespace = getText(generator, 'namespace') ?? getText(generator, 'metadata', 'namespace');
  if (!name) return;
  const id: ObjectId = { apiVersion: 'v1', kind, name: name.value, namespace: getRaw(namespace) };
  const options = [shared, get(generator, 'options')];
  const isOn = (option: string): boolean => options.some((one) => isTrue(one, option));
  const data = generatorDataOf(step, generator, kind === 'Secret');
  const body = lazy(() => {
    const pairs = (key: string): Node | undefined => joinPairs(options.map((one) => get(one, key)));
    return compose(name, {
      apiVersion: 'v1',
      kind,
      metadata: compose(name, { name, namespace, labels: pairs('labels'), annotations: pairs('annotations') }),
      type: kind === 'Secret' ? (getText(generator, 'type') ?? newText(name, 'Opaque')) : undefined,
      immutable: isOn('immutable') ? newScalar(name, true) : undefined,
      ...data(),
    });
  });
  const behavior = getString(generator, 'behavior');
  const changesOld = behavior === 'merge' || behavior === 'replace';
  const notes = { madeBy: 'generator', needsHash: !isOn('disableNameSuffixHash') } as const;
  const [old, other] = matchesOf(into, id);
  const plain = resourceOf({ id, at: name, body }, behavior === 'merge', notes);
  const made = old && behavior === 'merge' ? plain : withPluginOrigin(step, plain, `${kind}Generator`, generator);
  // Before kustomize 5.1 the components run first, and may add or remove the original.
  const since = step.kustomization.entries.some(({ role }) => role === 'component') ? '5.1.0' : undefined;
  const fail = (kind: FaultKind, problem: string, help: string): void =>
    step.fail({
      kind,
      at: name,
      since,
      message: `${describeObject(made)} ${problem}`,
      help,
      related: old && { at: old.at, message: 'the first of them' },
    });

  if (old && other && isCertain(old) && isCertain(other)) {
    const help = 'Use the name that the one has now. Kustomize would report: found multiple objects';
    fail('duplicate', 'names several objects of the build', help);
  } else if (old && (changesOld || old.isPartial)) {
    replace(into, old, absorb(old, made, behavior === 'merge'));
  } else if (old && !old.isUnsure) {
    const help =
      'Add "behavior: merge" or "behavior: replace". Kustomize would report: exists; behavior must be merge or replace';
    fail('duplicate', 'is already in the build', help);
  } else {
    const help =
      'Remove behavior, or match the name and namespace of the original. Kustomize would report: does not exist; cannot merge or replace';
    if (changesOld && knowsEveryName(into) && !isTemplated(id))
      fail('unmatched', `is not in the build, so there is nothing to ${behavior}`, help);
    else if (changesOld) addValueGap(into, name, unmodelled(`the object that it is to ${behavior} is not known`));
    // Whether the original has a hash is not known.
    const added = changesOld ? withNotes(made, { needsHash: false }) : made;
    into.resources.push({ ...added, isUnsure: changesOld && since !== undefined });
  }
}

/** Later keys win, and every value becomes a string. Undefined if there are none. */
function joinPairs(maps: readonly (Node | undefined)[]): Node | undefined {
  const unknown = maps.find((map) => map?.kind === 'unknown');
  const fields = new Map(maps.flatMap((map) => [...getFields(map)]));
  const first = maps.find((map) => map?.kind === 'map');
  return unknown ?? (first && fields.size > 0 ? asStrings(newMapping(first, fields)) : undefined);
}

/** The new object takes the place of the old, with its name, labels and annotations, and its data if they merge. */
function absorb(old: Resource, made: Resource, keepsData: boolean): Resource {
  // Read at once, since a long chain of lazy merges would overflow the stack.
  const original = old.body();
  const body = lazy(() => {
    const generated = made.body() as Mapping;
    const joined = (...keys: string[]): Node | undefined =>
      joinPairs([get(original, ...keys), get(generated, ...keys)]);
    const metadata = compose(get(original, 'metadata') ?? generated, {
      name: get(original, 'metadata', 'name'),
      namespace: get(original, 'metadata', 'namespace'),
      labels: joined('metadata', 'labels'),
      annotations: joined('metadata', 'annotations'),
    });
    // A stub keeps the field that marks it.
    const marks = [...getFields(original)].filter(([key]) => key.includes('/'));
    const start = newMapping(original ?? generated, new Map([...generated.fields, ...marks]));
    const dataKeys = keepsData ? ['data', 'binaryData'] : [];
    return setIn(
      dataKeys.reduce((node, key) => withField(node, key, joined(key)), start),
      ['metadata'],
      metadata,
    );
  });
  const absorbed = { ...old, body, content: body, renames: undefined };
  return withNotes(absorbed, { needsHash: old.notes.needsHash && made.notes.needsHash });
}
