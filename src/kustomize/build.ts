// Builds a kustomization in process, far enough to know every object's identity and to patch those that we read.
import { LIMITS } from '../limits.ts';
import { cached, memoize } from '../memo.ts';
import { mappingAt, sequenceAt } from '../yaml/edit.ts';
import { get, itemsAt, type Mapping, type Node } from '../yaml/node.ts';
import { readYaml } from '../yaml/read.ts';
import { type Accumulator, giveUp, type Step, unmodelled } from './accumulator.ts';
import type { Entry, InflatedChart, Kustomization } from './kustomization.ts';
import { type ObjectFile, objectOf, readObjects } from './objects.ts';
import { builtinKind } from './references.ts';
import { describeHead, identityOf, type Resource, resourceOf } from './resource.ts';
import { configuredFields } from './transform/field-specs.ts';
import { generate } from './transform/generators.ts';
import { transform } from './transform/transformers.ts';

export interface Build extends Readonly<Accumulator> {
  /** Set when the build was cut short by a limit. */
  readonly limit?: string;
}

/** What is known of things that are not loaded, such as Argo CD's own install manifests. */
export interface StandIns {
  forEntry(entry: Entry): readonly Node[];
  forChart(chart: InflatedChart, step: Step): { readonly objects: readonly Node[]; readonly arePartial: boolean };
}

const resourcesIn = memoize((file: ObjectFile): readonly Resource[] =>
  file.objects.map((object) => resourceOf(object)),
);
const identities = memoize((resource: Resource): string => identityOf(resource.head));

export class Builder {
  /** Every build that has run, bases included. */
  readonly builds = new Map<Kustomization, Build>();
  private readonly chain = new Set<Kustomization>();

  constructor(private readonly standIns: StandIns) {}

  build(kustomization: Kustomization): Build {
    return cached(this.builds, kustomization, () => this.start(kustomization));
  }

  /** Builds the folder's file as Argo CD rewrites it with an Application's settings. */
  buildWith(kustomization: Kustomization, settings: Kustomization): Build {
    return cached(this.builds, settings, () => {
      const { file } = kustomization;
      const node = file && settings.file && withSettings(file.node, settings.file.node);
      const entries = [...kustomization.entries, ...settings.entries];
      return this.start({ ...kustomization, file: node && { ...file, node }, entries });
    });
  }

  private start(kustomization: Kustomization): Build {
    // A component that is built by itself lacks what it is meant to patch.
    const into: Work = {
      resources: [],
      isComplete: !kustomization.file?.isComponent,
      fieldSpecs: [],
      faults: [],
      steps: 0,
    };
    this.run(kustomization, into);
    return into;
  }

  private run(kustomization: Kustomization, into: Work): void {
    const { file, entries } = kustomization;
    if (!file || file.problem || file.rejections.some(({ since, until }) => !since && !until)) into.isComplete = false;
    if (!file) return;
    const byNode = new Map<Node | undefined, Entry>(entries.map((entry) => [entry.node, entry]));
    const step: Step = { into, kustomization, entryAt: (node) => byNode.get(node) };
    // A schema of its own changes which kinds have a namespace.
    if (get(file.node, 'openapi', 'path')) into.isComplete = false;
    this.chain.add(kustomization);
    this.accumulate(into, entries);
    into.fieldSpecs = [...new Set([...into.fieldSpecs, ...configuredFields(step, file.node)])];
    this.generate(step, file.node);
    for (const { role, target, node, path } of entries) {
      if (role !== 'component') continue;
      const component =
        target.kind === 'directory' && target.kustomization.file?.isComponent ? target.kustomization : undefined;
      if (component && this.mayEnter(component, into)) this.run(component, into);
      else giveUp(into, node, unmodelled(`the component "${path}", which may patch it, was not loaded`));
    }
    transform(step, file.node);
    this.chain.delete(kustomization);
  }

  private mayEnter(kustomization: Kustomization, into: Work): boolean {
    into.steps += 1 + into.resources.length / 100;
    if (this.chain.size >= LIMITS.nesting) into.limit = `bases are nested more than ${LIMITS.nesting} deep`;
    if (Math.max(into.steps * 10, into.resources.length) > LIMITS.buildObjects)
      into.limit = `the build is larger than ${LIMITS.buildObjects} objects or steps`;
    return !into.limit && !this.chain.has(kustomization);
  }

  private accumulate(into: Work, entries: readonly Entry[]): void {
    let seen: Map<string, Resource> | undefined;
    for (const entry of entries) {
      if (entry.role !== 'resource') continue;
      seen ??= new Map(into.resources.filter(isCertain).map((resource) => [identities(resource), resource]));
      let isReported = false;
      for (const resource of this.resourcesOf(entry, into)) {
        const first = isCertain(resource) ? seen.get(identities(resource)) : undefined;
        if (isCertain(resource) && !first) seen.set(identities(resource), resource);
        if (!first) into.resources.push(resource);
        if (!first || isReported) continue;
        isReported = true;
        into.faults.push({
          kind: 'duplicate',
          at: entry.node,
          message: `"${entry.path}" adds ${describeHead(resource.head)}, which is already in the build`,
          help: 'List it once, or make the second a patch. Kustomize would report: may not add resource with an already registered id',
          related: { at: first.at, message: 'the first of them' },
        });
      }
    }
  }

  private resourcesOf(entry: Entry, into: Work): readonly Resource[] {
    const { target } = entry;
    if (target.kind === 'file') {
      const file = readObjects(readYaml(target.file));
      if (file.problem || file.invalid) into.isComplete = false;
      return resourcesIn(file);
    }
    const base =
      target.kind === 'directory' && !target.kustomization.file?.isComponent ? target.kustomization : undefined;
    const build = base && this.mayEnter(base, into) ? this.build(base) : undefined;
    into.isComplete &&= build?.isComplete === true;
    into.fieldSpecs.push(...(build?.fieldSpecs ?? []));
    return build?.resources ?? this.standIns.forEntry(entry).map((node) => resourceOf(objectOf(node), true));
  }

  private generate(step: Step, node: Mapping): void {
    const { into, kustomization } = step;
    const options = get(node, 'generatorOptions');
    for (const generator of itemsAt(node, 'configMapGenerator'))
      generate(step, 'ConfigMap', generator, generator, options);
    for (const generator of itemsAt(node, 'secretGenerator')) generate(step, 'Secret', generator, generator, options);
    for (const chart of kustomization.charts) {
      const { objects, arePartial } = this.standIns.forChart(chart, step);
      into.isComplete = false;
      into.resources.push(...objects.map((object) => resourceOf(objectOf(object), arePartial)));
    }
    for (const entry of kustomization.entries.filter(({ field }) => field === 'generators')) {
      const configs = kustomization.plugins.filter((config) => config.entry === entry);
      if (configs.length === 0) into.isComplete = false;
      for (const { object } of configs) {
        const kind = builtinKind(object)?.replace(/Generator$/, '');
        if (kind === 'ConfigMap' || kind === 'Secret') generate(step, kind, object, get(object, 'metadata'));
        else into.isComplete = false;
      }
    }
  }
}

interface Work extends Accumulator {
  steps: number;
  limit?: string;
}

const isCertain = ({ isPartial, isUnsure }: Resource): boolean => !isPartial && !isUnsure;

function withSettings(node: Mapping, settings: Mapping): Mapping {
  const fields = new Map(node.fields);
  for (const [key, value] of settings.fields) {
    const old = fields.get(key);
    if (value.kind === 'list') fields.set(key, sequenceAt(value, [...itemsAt(old), ...value.items]));
    else if (value.kind === 'map' && old?.kind === 'map')
      fields.set(key, mappingAt(value, new Map([...old.fields, ...value.fields])));
    else fields.set(key, value);
  }
  return mappingAt(node, fields);
}
