// Builds a kustomization in process, to the objects that `kustomize build` prints.

import type { Fault } from '../common/fault.ts';
import type { Span } from '../common/file.ts';
import type { Gap } from '../common/gap.ts';
import { LIMITS } from '../common/limits.ts';
import { cached, lazy, memoize } from '../common/memo.ts';
import type { UnverifiedReason } from '../common/unverified.ts';
import { objectKey } from '../kube/key.ts';
import { type KubeObject, objectOf } from '../kube/object.ts';
import { syntaxFaults, whyUnparsed } from '../yaml/document.ts';
import type { Node } from '../yaml/node.ts';
import { readYaml } from '../yaml/read.ts';
import {
  type Accumulator,
  addGap,
  type BuildOrigin,
  hasUnmovedObjects,
  markUnknown,
  type Step,
  unmodelled,
  withBases,
} from './accumulator.ts';
import { withAppOverlay } from './app-overlay.ts';
import { BuildBudget, BuildLimit, SHARED_STEPS } from './budget.ts';
import { BuildCache } from './build-cache.ts';
import { finish } from './finish.ts';
import { checkRenamed } from './ids.ts';
import type { Entry, InflatedChart, Kustomization } from './kustomization.ts';
import { type ObjectFile, readObjects } from './objects.ts';
import { applyOpenApi, BUILTIN_SCHEMA, type MergeSchema, USED_BUILTIN_SCHEMA } from './openapi.ts';
import { describeObject, isCertain, type Resource, resourceOf } from './resource.ts';
import { originBelow, originOf, withFileOrigin } from './transform/build-metadata.ts';
import { addConfig, applyConfigurations } from './transform/configurations.ts';
import { BUILTIN_FIELD_SPECS } from './transform/default-config.ts';
import { generate } from './transform/generators.ts';
import { transform } from './transform/transformers.ts';
import { addVars, declareVars } from './transform/vars.ts';

/** A class, since V8 stores an object literal with getters in a slower and larger form. */
export class Build {
  private finished: Accumulator | undefined;

  constructor(
    private readonly kustomization: Kustomization,
    /** What an overlay starts from. */
    readonly asBase: Readonly<Accumulator>,
    /** Set when the build was given up at a limit. It then has no objects. */
    readonly limit: string | undefined,
  ) {}

  /**
   * With the faults and gaps of the last steps, which only the kustomization that is built takes. Most are only ever
   * bases, so those steps wait until something asks for their result.
   */
  get accumulated(): Readonly<Accumulator> {
    if (this.finished) return this.finished;
    const { kustomization, asBase } = this;
    const last: Accumulator = { ...asBase, gaps: [...asBase.gaps], faults: [...asBase.faults] };
    withinLimits(kustomization, last, () => finish(stepOf(kustomization, last, undefined, originOf(kustomization))));
    this.finished = last;
    return last;
  }

  /** What `kustomize build` prints, in its order. */
  get resources(): readonly Resource[] {
    return this.accumulated.resources;
  }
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
const keyOfId = memoize(objectKey);
const keyOfResource = ({ id }: Resource): string => keyOfId(id);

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
    const into = newAccumulator(new BuildBudget(this.sharedSteps), BUILTIN_SCHEMA);
    const origin = originOf(kustomization);
    if (kustomization.file?.isComponent) addGap(into, { at: kustomization.file.at, why: LONE_COMPONENT });
    const limit = withinLimits(kustomization, into, () => this.run(kustomization, into, undefined, origin));
    return new Build(kustomization, into, limit);
  }

  private run(
    kustomization: Kustomization,
    into: Accumulator,
    referencedFrom: Span | undefined,
    origin: BuildOrigin | undefined,
  ): void {
    const { file } = kustomization;
    if (!file) {
      addGap(into, { why: kustomization.unreadable ?? 'fault' });
      return;
    }
    for (const fault of [...syntaxFaults(file.problem, MALFORMED), ...file.faults]) into.fileFaults.push(fault);
    const failsOnEveryVersion = file.problem || file.faults.some(({ since, until }) => !since && !until);
    if (failsOnEveryVersion) addGap(into, { at: file.at, why: whyUnparsed(file.problem) });
    if (file.placeholder) addGap(into, { at: file.placeholder, why: file.placeholder.why });
    if (this.chain.size >= LIMITS.nesting) throw new BuildLimit(`bases are nested more than ${LIMITS.nesting} deep`);
    into.budget.visit(STEPS_PER_KUSTOMIZATION + (file.node.end - file.node.start) / 2);
    const step = stepOf(kustomization, into, referencedFrom, origin);
    this.chain.add(kustomization);
    try {
      applyOpenApi(step, file.node);
      this.accumulate(step, referencedFrom);
      applyConfigurations(step, file.node);
      generate(step, file.node, (chart) => this.stubs.forChart(chart, step));
      this.applyComponents(step, referencedFrom);
      transform(step, file.node);
      declareVars(step, file.node);
      if (file.isComponent) checkRenamed(step);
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

  private accumulate(step: Step, referencedFrom: Span | undefined): void {
    const { into, kustomization, fail } = step;
    const entries = kustomization.entries.filter(({ role }) => role === 'resource');
    if (entries.length === 0) return;
    into.budget.visit(into.resources.length);
    const seen = new Map(into.resources.filter(isCertain).map((resource) => [keyOfResource(resource), resource]));
    for (const entry of entries) {
      const added = this.resourcesOf(step, entry);
      into.arrivals.push({ at: lineHere(entry, referencedFrom) ?? entry.node, resources: added });
      into.budget.visit(added.length * STEPS_PER_INHERITED_OBJECT);
      let repeat: Fault | undefined;
      for (const resource of added) {
        const first = isCertain(resource) ? seen.get(keyOfResource(resource)) : undefined;
        if (first) repeat ??= duplicate(entry, first);
        else into.resources.push(resource);
        if (!first && isCertain(resource)) seen.set(keyOfResource(resource), resource);
      }
      if (repeat) fail(repeat);
      if (into.resources.length > LIMITS.buildObjects)
        throw new BuildLimit(`the build has more than ${LIMITS.buildObjects} objects`);
    }
  }

  private resourcesOf(step: Step, entry: Entry): readonly Resource[] {
    const { into } = step;
    const { target } = entry;
    if (target.kind === 'file') {
      const file = readObjects(readYaml(target.file));
      into.fileFaults.push(...syntaxFaults(file.problem, MALFORMED), ...(file.invalid ? [file.invalid] : []));
      if (file.problem || file.invalid) addGap(into, { at: entry.node, why: whyUnparsed(file.problem) });
      if (target.file.bytes.length === 0) addGap(into, { at: entry.node, why: EMPTY_FILE });
      return withFileOrigin(step, entry, resourcesIn(file));
    }
    const base = this.baseOf(entry);
    if (!base) {
      addGap(into, { at: entry.node, why: target.kind === 'unverified' ? target.why : 'fault' });
      return this.stubs.forEntry(entry).map((node) => resourceOf(objectOf(node), true));
    }
    const built = this.buildBase(step, entry, base);
    into.bases.push(built);
    into.isComplete &&= built.isComplete;
    if (built.schema.source !== 'builtin') into.schema = built.schema;
    addConfig(step, entry.node, built.config);
    addVars(step, built.vars, entry.node);
    return built.resources;
  }

  /** A custom schema and origin annotations reach into the bases, so such a build cannot share them. */
  private buildBase({ into, origin }: Step, entry: Entry, base: Kustomization): Readonly<Accumulator> {
    const { asBase } = this.build(base);
    const bringsSchemaLate =
      into.schema.source === 'builtin' && asBase.schema.source === 'custom' && into.resources.length > 0;
    const schema = bringsSchemaLate ? USED_BUILTIN_SCHEMA : into.schema;
    if (schema === BUILTIN_SCHEMA && !origin) return asBase;
    const own = newAccumulator(into.budget, schema);
    this.run(base, own, lineHere(entry, undefined), originBelow(origin, entry));
    into.selections.push(...own.selections);
    // The base's own build reports the faults and gaps that it has under any overlay.
    const shared = withBases(asBase).flatMap(({ faults, gaps }) => [...faults, ...gaps]);
    const isNew = ({ at }: Fault | Gap): boolean =>
      !shared.some((one) => one.at?.file === at?.file && one.at?.start === at?.start);
    into.faults.push(...own.faults.filter(isNew));
    into.gaps.push(...own.gaps.filter(isNew));
    return own;
  }

  private applyComponents({ into, kustomization, origin }: Step, referencedFrom: Span | undefined): void {
    for (const entry of kustomization.entries.filter(({ role }) => role === 'component')) {
      const { node, path } = entry;
      const component = this.baseOf(entry);
      if (component) this.run(component, into, lineHere(entry, referencedFrom), originBelow(origin, entry));
      else markUnknown(into, node, unmodelled(`the component "${path}", which may patch it, was not loaded`));
    }
  }
}

const lineHere = ({ node }: Entry, referencedFrom: Span | undefined): Span | undefined =>
  node.file.origin.kind === 'checkout' ? node : referencedFrom;

const newAccumulator = (budget: BuildBudget, schema: MergeSchema): Accumulator => ({
  resources: [],
  isComplete: true,
  gaps: [],
  fileFaults: [],
  faults: [],
  bases: [],
  arrivals: [],
  selections: [],
  schema,
  config: BUILTIN_FIELD_SPECS,
  vars: new Map(),
  budget,
});

function stepOf(
  kustomization: Kustomization,
  into: Accumulator,
  referencedFrom: Span | undefined,
  origin: BuildOrigin | undefined,
): Step {
  const byNode = lazy(
    () => new Map<Node | undefined, Entry>(kustomization.entries.map((entry) => [entry.node, entry])),
  );
  const fail = (fault: Fault): void => {
    const isAboutIds = fault.kind === 'unmatched' || fault.kind === 'duplicate';
    const since = isAboutIds && hasUnmovedObjects(into) ? '5.8.0' : fault.since;
    into.faults.push({ ...fault, since, referencedFrom });
  };
  return { into, kustomization, origin, entryAt: (node) => byNode().get(node), fail };
}

/** Returns the limit that ended the work, if one did. */
function withinLimits({ file }: Kustomization, into: Accumulator, work: () => void): string | undefined {
  try {
    work();
    return undefined;
  } catch (error) {
    if (!(error instanceof BuildLimit)) throw error;
    addGap(into, { at: file?.at, why: { reason: 'limit', message: error.message } });
    into.resources = [];
    return error.message;
  }
}

const duplicate = ({ node, path }: Entry, first: Resource): Fault => ({
  kind: 'duplicate',
  at: node,
  message: `"${path}" adds ${describeObject(first)}, which is already in the build`,
  help: 'List it once, or make the second a patch. Kustomize would report: may not add resource with an already registered id',
  related: { at: first.at, message: 'the first of them' },
});
