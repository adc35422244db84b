// Loading needs a few facts that only loading reveals, such as Argo CD's version. It starts on a guess, notes each
// question that it asks, and is repeated only if the real facts answer one of them differently.
import { type Install, isSwitchedOn, settingOf } from '../argocd/install/install.ts';
import { type Cluster, type RegisteredRepository, soundUrlRegisteredFor, withoutScheme } from '../argocd/registered.ts';
import { readsDryTools } from '../argocd/source/dry-source.ts';
import { bundledKustomize, type Feature, featureHolds, type Holds, type Version } from '../argocd/version.ts';
import type { KustomizeMajor } from '../kustomize/remote-url.ts';
import { Questions } from './questions.ts';

/** What loading needs to know, and itself finds out. */
export interface Facts {
  readonly installs: readonly Install[];
  /** The clusters that any ApplicationSet may see. */
  readonly clusters: readonly Cluster[];
  readonly repositories: readonly RegisteredRepository[];
  /** Without their schemes. Each also stands for the URLs below it. */
  readonly urlsWithCredentials: readonly string[];
  /** Whether an app tracks the branch that is checked out. */
  readonly isBranchTracked: boolean;
}

export const versionsIn = ({ installs }: Pick<Facts, 'installs'>): Version[] =>
  installs.flatMap(({ versions }) => versions);

export class AssumedFacts {
  private readonly questions = new Questions<Facts>();

  constructor(private readonly facts: Facts) {}

  private ask<T>(key: string, question: (facts: Facts) => T): T {
    return this.questions.ask(this.facts, key, question);
  }

  /** Whether these facts give the same answer to every question that was asked. */
  holdUnder(facts: Facts): boolean {
    return this.questions.haveSameAnswersIn(facts);
  }

  private is(feature: Feature, holds: Holds): boolean {
    return this.ask(`${feature} ${holds}`, (facts) => featureHolds(versionsIn(facts), feature) === holds);
  }

  /** Whether some Argo CD that may run the apps has the feature. */
  readonly may = (feature: Feature): boolean => !this.is(feature, 'never');

  /** Whether every one has it. */
  readonly must = (feature: Feature): boolean => this.is(feature, 'always');

  readonly prunesDryTools = (): boolean =>
    this.ask('dry tools', (facts) => readsDryTools(versionsIn(facts)) === 'never');

  readonly kustomizeMajor = (): KustomizeMajor =>
    this.ask('kustomize', (facts) =>
      versionsIn(facts).every((version) => bundledKustomize(version).major === 4) ? 4 : 5,
    );

  readonly isSwitchedOn = (parameter: string): boolean =>
    this.ask(parameter, ({ installs }) => installs.some((install) => isSwitchedOn(install, parameter)));

  /** Whether every install shows all of its settings, so that one which is not switched on is off. */
  readonly showsSettings = (): boolean =>
    this.ask('settings', ({ installs }) => installs.every(({ main, isPodPartial }) => main && !isPodPartial));

  readonly isToolDisabled = (tool: string): boolean =>
    this.ask(`${tool}.enable`, ({ installs }) =>
      installs.every((install) => settingOf(install, `${tool}.enable`) === 'false'),
    );

  readonly clusters = (): readonly Cluster[] => this.ask('clusters', (facts) => facts.clusters);

  readonly soundUrlRegisteredFor = (url: string): string | undefined =>
    this.ask(`repository ${url}`, ({ repositories }) => soundUrlRegisteredFor(url, repositories));

  /** As a chart's dependency names it. */
  readonly repositoryNamed = (name: string): string | undefined =>
    this.ask(`@${name}`, ({ repositories }) => {
      const url = repositories.find((repository) => repository.name === name)?.url;
      return url && !url.includes('://') ? `oci://${url}` : url || undefined;
    });

  readonly hasCredentialsFor = (url: string): boolean =>
    this.ask(`credentials ${url}`, ({ urlsWithCredentials }) =>
      urlsWithCredentials.some((start) => withoutScheme(url).startsWith(start)),
    );

  readonly isBranchTracked = (): boolean => this.ask('branch', (facts) => facts.isBranchTracked);
}
