// Guesses from the text of an unrendered workload which API groups it defines or uses. A false match costs only a render.

import type { Source } from '../argocd/application.ts';
import { isPresent } from '../common/collections.ts';
import { textOf } from '../common/file.ts';
import { memoize } from '../common/memo.ts';
import { isUnverified } from '../common/unverified.ts';
import type { Chart } from '../helm/chart.ts';
import { readChart } from '../helm/template.ts';
import { groupDefinedBy } from '../kube/crd.ts';
import { groupOf } from '../kube/object.ts';
import { isCrd } from '../kube/scope.ts';
import { ANY_GROUP, groupsMutatedBy } from '../kube/webhooks.ts';
import type { Model } from './model.ts';
import type { Workload } from './workload.ts';

export interface GroupSigns {
  /** Whether it may hold a CRD of the group, or a webhook that mutates its objects. */
  mayGovern(group: string): boolean;
  /** Whether it may hold an object of the group. */
  mayUse(group: string): boolean;
}

const contentsOf = memoize(async (chart: Chart): Promise<Buffer[]> => {
  const files = await readChart(chart);
  return isUnverified(files) ? [] : [...files.values()].map(({ bytes }) => bytes);
});

const CRD_GROUP = /^ {1,4}group: *["']?([\w-]+\.[\w.-]+)/gm;

/** The rest of the line, and the list items and template actions below it. */
const API_GROUPS = /apiGroups:.*(?:\r?\n *(?:- |\{\{).*)*/g;

function groupsInWebhook(text: string): string[] {
  const lists = text.match(API_GROUPS) ?? [];
  // The rules may come from the values, or from another template.
  const isComputed = lists.length === 0 || /rules:\s*\{\{/.test(text) || lists.some((list) => /\{\{|\*/.test(list));
  return isComputed ? [ANY_GROUP] : lists.flatMap((list) => list.match(/[\w-]+(?:\.[\w-]+)+/g) ?? []);
}

const groupsGovernedIn = memoize(async (chart: Chart): Promise<string[]> => {
  const contents = await contentsOf(chart);
  const textsWith = (word: string): string[] => contents.filter((bytes) => bytes.includes(word)).map(String);
  const defined = textsWith('CustomResourceDefinition').flatMap((text) => [...text.matchAll(CRD_GROUP)]);
  const webhooks = textsWith('MutatingWebhookConfiguration').filter((text) => /kind: *["']?Mutating/.test(text));
  return [...defined.map(([, group = '']) => group), ...webhooks.flatMap(groupsInWebhook)];
});

/** For each source of these workloads. */
export async function groupSignsIn(workloads: readonly Workload[], model: Model): Promise<Map<Source, GroupSigns>> {
  const entries = workloads
    .filter(({ sources }) => sources.length > 0)
    .map(async (workload) => {
      const signs = await groupSignsOf(workload, model);
      return workload.sources.map((source) => [source, signs] as const);
    });
  return new Map((await Promise.all(entries)).flat());
}

async function groupSignsOf({ charts = [], sources }: Workload, model: Model): Promise<GroupSigns> {
  // A kustomization was already built without its charts, and a directory read without its Jsonnet.
  const outputs = new Set(sources.map((source) => model.outputOf(source)).filter(isPresent));
  const objects = [...outputs].flatMap((output) => output.objects);
  const governed = new Set([
    ...(await Promise.all(charts.map(groupsGovernedIn))).flat(),
    ...objects.filter(({ id }) => isCrd(id)).map(({ id }) => groupDefinedBy(id)),
    ...groupsMutatedBy(objects),
  ]);
  const contents = (await Promise.all(charts.map(contentsOf))).flat();
  // Many charts print whole objects that their values hold.
  const values = sources.flatMap(({ contents: { yamlFiles = [] } }) => yamlFiles.map(({ bytes }) => bytes));
  return {
    mayGovern: (group) => governed.has(group) || governed.has(ANY_GROUP),
    mayUse: (group) =>
      objects.some(({ id }) => groupOf(id) === group) ||
      [...contents, ...values, ...sources.map(({ node }) => textOf(node))].some((text) => text.includes(`${group}/`)),
  };
}
