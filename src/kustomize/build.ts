// Builds a kustomization in process, far enough to know every object's identity and to patch those that we read.

import type { Fault } from '../common/fault.ts';
import type { Span } from '../common/file.ts';
import type { Gap } from '../common/gap.ts';
import { LIMITS } from '../common/limits.ts';
import { cached, lazy, memoize } from '../common/memo.ts';
import type { UnverifiedReason } from '../common/unverified.ts';
import { objectKey } from '../kube/key.ts';
import { groupOf, type KubeObject, objectOf } from '../kube/object.ts';
import { syntaxFaults, whyUnparsed } from '../yaml/document.ts';
import { getRaw } from '../yaml/edit.ts';
import { get, getItems, type Mapping, type Node } from '../yaml/node.ts';
import { readYaml } from '../yaml/read.ts';
import { type Accumulator, addGap, markUnknown, type Step, unmodelled } from './accumulator.ts';
import { withAppOverlay } from './app-overlay.ts';
import { BuildBudget, BuildLimit, SHARED_STEPS } from './budget.ts';
import { BuildCache } from './build-cache.ts';
import { type Entry, type InflatedChart, type Kustomization, pluginsIn } from './kustomization.ts';
import { type ObjectFile, readObjects } from './objects.ts';
import { builtinKind } from './references.ts';
import { describeObject, isCertain, type Resource, resourceOf } from './resource.ts';
import { configuredFields } from './transform/field-specs.ts';
import { generateObject } from './transform/generators.ts';
import { transform } from './transform/transformers.ts';

export interface Build {
  /** What `kustomize build` prints. */
  readonly resources: readonly Resource[];
  /** What an overlay starts from. */
  readonly accumulated: Readonly<Accumulator>;
  /** Set when the build was given up at a limit. It then has no objects. */
  readonly limit?: string;
}

/** What is known of things that are not loaded, such as Argo CD's own install manifests. */
export interface Stubs {
  forEntry(entry: Entry): readonly Node[];
  forChart(chart: InflatedChart, step: Step): Inflation;
}

/** What Helm prints for an entry of `helmCharts`, as far as that is known. */
export interface Inflation {
  readonly objects: readonly KubeObject[];
  /** Empty if these are all its objects. */
  readonly gaps: readonly Gap[];
}

const resourcesIn = memoize((file: ObjectFile): readonly Resource[] =>
  file.objects.map((object) => resourceOf(object)),
);
const identities = memoize((resource: Resource): string => objectKey(resource.id));

const STEPS_PER_KUSTOMIZATION = 500;
const STEPS_PER_INHERITED_OBJECT = 10;

export const MALFORMED = 'Kustomize would report: MalformedYAMLError';
const LONE_COMPONENT = unmodelled('a component that is built by itself lacks the objects that it patches');
const EMPTY_FILE: UnverifiedReason = {
  reason: 'placeholder',
  message: 'the file is empty, so a script or a plugin may fill it in',
};

export class KustomizeBuilder {
  /** Every build that has run, bases included. */
  readonly builds = new Map<Kustomization, Build>();
  private readonly chain = new Set<Kustomization>();
  private readonly sharedSteps = { left: SHARED_STEPS };
  private readonly cache: BuildCache;

  /** `earlier` are the other side's builds, most of which a change leaves as they are. */
  constructor(
    private readonly stubs: Stubs,
    earlier: ReadonlyMap<Kustomization, Build> = new Map(),
  ) {
    this.cache = new BuildCache(earlier);
  }

  build(kustomization: Kustomization): Build {
    return cached(this.builds, kustomization, () => this.cache.find(kustomization) ?? this.start(kustomization));
  }

  /** Builds the folder's file as Argo CD rewrites it with an Application's settings. */
  buildWith(kustomization: Kustomization, appOverlay: Kustomization): Build {
    return cached(this.builds, appOverlay, () => this.start(withAppOverlay(kustomization, appOverlay)));
  }

  private start(kustomization: Kustomization): Build {
    const into: Accumulator = {
      resources: [],
      isComplete: true,
      gaps: [],
      fileFaults: [],
      bases: [],
      hasOwnSchema: false,
      fieldSpecs: [],
      faults: [],
      budget: new BuildBudget(this.sharedSteps),
    };
    if (kustomization.file?.isComponent) addGap(into, { at: kustomization.file.at, why: LONE_COMPONENT });
    try {
      this.run(kustomization, into, undefined);
    } catch (error) {
      if (!(error instanceof BuildLimit)) throw error;
      addGap(into, { at: kustomization.file?.at, why: { reason: 'limit', message: error.message } });
      return { resources: [], accumulated: { ...into, resources: [] }, limit: error.message };
    }
    const printed = lazy(() => into.resources.filter((resource) => !isLocalConfig(resource)));
    return {
      accumulated: into,
      get resources() {
        return printed();
      },
    };
  }

  private run(kustomization: Kustomization, into: Accumulator, referencedFrom: Span | undefined): void {
    const { file, entries } = kustomization;
    if (!file) {
      addGap(into, { why: kustomization.unreadable ?? 'fault' });
      return;
    }
    for (const fault of [...syntaxFaults(file.problem, MALFORMED), ...file.faults]) into.fileFaults.push(fault);
    const failsOnEveryVersion = file.problem || file.faults.some(({ since, until }) => !since && !until);
    if (failsOnEveryVersion) addGap(into, { at: file.at, why: whyUnparsed(file.problem) });
    if (this.chain.size >= LIMITS.nesting) throw new BuildLimit(`bases are nested more than ${LIMITS.nesting} deep`);
    into.budget.visit(STEPS_PER_KUSTOMIZATION + (file.node.end - file.node.start) / 2);
    const byNode = new Map<Node | undefined, Entry>(entries.map((entry) => [entry.node, entry]));
    const fail = (fault: Fault): void => void into.faults.push({ ...fault, referencedFrom });
    const step: Step = { into, kustomization, entryAt: (node) => byNode.get(node), fail };
    const schema = get(file.node, 'openapi', 'path');
    if (schema) {
      into.hasOwnSchema = true;
      addGap(into, { at: schema, why: unmodelled('its OpenAPI schema is not read') });
    }
    this.chain.add(kustomization);
    try {
      this.accumulate(step);
      into.fieldSpecs = [...new Set([...into.fieldSpecs, ...configuredFields(step, file.node)])];
      this.generate(step, file.node);
      this.applyComponents(step, referencedFrom);
      transform(step, file.node);
    } finally {
      this.chain.delete(kustomization);
    }
  }

  /** The kustomization that an entry leads to, unless that is a fault which another rule reports. */
  private baseOf({ target, role }: Entry): Kustomization | undefined {
    if (target.kind !== 'directory' || this.chain.has(target.kustomization)) return undefined;
    const { file, paths } = target.kustomization;
    return paths.length === 1 && file?.isComponent === (role === 'component') ? target.kustomization : undefined;
  }

  private accumulate({ into, kustomization, fail }: Step): void {
    const entries = kustomization.entries.filter(({ role }) => role === 'resource');
    if (entries.length === 0) return;
    into.budget.visit(into.resources.length);
    const seen = new Map(into.resources.filter(isCertain).map((resource) => [identities(resource), resource]));
    for (const entry of entries) {
      const added = this.resourcesOf(entry, into);
      into.budget.visit(added.length * STEPS_PER_INHERITED_OBJECT);
      let repeat: Fault | undefined;
      for (const resource of added) {
        const first = isCertain(resource) ? seen.get(identities(resource)) : undefined;
        if (first) repeat ??= duplicate(entry, first);
        else into.resources.push(resource);
        if (!first && isCertain(resource)) seen.set(identities(resource), resource);
      }
      if (repeat) fail(repeat);
      if (into.resources.length > LIMITS.buildObjects)
        throw new BuildLimit(`the build has more than ${LIMITS.buildObjects} objects`);
    }
  }

  private resourcesOf(entry: Entry, into: Accumulator): readonly Resource[] {
    const { target } = entry;
    if (target.kind === 'file') {
      const file = readObjects(readYaml(target.file));
      into.fileFaults.push(...syntaxFaults(file.problem, MALFORMED), ...(file.invalid ? [file.invalid] : []));
      if (file.problem || file.invalid) addGap(into, { at: entry.node, why: whyUnparsed(file.problem) });
      if (target.file.bytes.length === 0) addGap(into, { at: entry.node, why: EMPTY_FILE });
      return resourcesIn(file);
    }
    const base = this.baseOf(entry);
    if (!base) {
      addGap(into, { at: entry.node, why: target.kind === 'unverified' ? target.why : 'fault' });
      return this.stubs.forEntry(entry).map((node) => resourceOf(objectOf(node), true));
    }
    const { accumulated } = this.build(base);
    const { resources, isComplete, hasOwnSchema, fieldSpecs } = accumulated;
    into.bases.push(accumulated);
    into.isComplete &&= isComplete;
    into.hasOwnSchema ||= hasOwnSchema;
    into.fieldSpecs = into.fieldSpecs.concat(fieldSpecs);
    return resources;
  }

  private generate(step: Step, node: Mapping): void {
    const { into, kustomization } = step;
    const options = get(node, 'generatorOptions');
    for (const generator of getItems(node, 'configMapGenerator'))
      generateObject(step, 'ConfigMap', generator, generator, options);
    for (const generator of getItems(node, 'secretGenerator'))
      generateObject(step, 'Secret', generator, generator, options);
    for (const chart of kustomization.charts) {
      const { objects, gaps } = this.stubs.forChart(chart, step);
      for (const gap of gaps) addGap(into, gap);
      for (const object of objects) into.resources.push(resourceOf(object, object.isPartial));
    }
    for (const { entry, object } of pluginsIn(kustomization, 'generators')) {
      const kind = object && builtinKind(object)?.replace(/Generator$/, '');
      if (object && (kind === 'ConfigMap' || kind === 'Secret'))
        generateObject(step, kind, object, get(object, 'metadata'));
      else addGap(into, { at: entry.node, why: unmodelled(`the generators in "${entry.path}" are not run`) });
    }
  }

  private applyComponents({ into, kustomization }: Step, referencedFrom: Span | undefined): void {
    for (const entry of kustomization.entries.filter(({ role }) => role === 'component')) {
      const { node, path } = entry;
      const component = this.baseOf(entry);
      if (component) this.run(component, into, node.file.origin.kind === 'checkout' ? node : referencedFrom);
      else markUnknown(into, node, unmodelled(`the component "${path}", which may patch it, was not loaded`));
    }
  }
}

const duplicate = ({ node, path }: Entry, first: Resource): Fault => ({
  kind: 'duplicate',
  at: node,
  message: `"${path}" adds ${describeObject(first)}, which is already in the build`,
  help: 'List it once, or make the second a patch. Kustomize would report: may not add resource with an already registered id',
  related: { at: first.at, message: 'the first of them' },
});

/** Kustomize does not print such an object. Only Argo CD's own are asked, since that takes the body. */
function isLocalConfig({ id, body }: Resource): boolean {
  if (groupOf(id) !== 'argoproj.io' || !id.kind.startsWith('App')) return false;
  const mark = get(body(), 'metadata', 'annotations', 'config.kubernetes.io/local-config');
  return mark?.kind === 'scalar' && getRaw(mark) !== 'false';
}
