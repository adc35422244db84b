// Turns Helm's failures into faults, each on the line that a person must edit.

import type { Fault } from '../common/fault.ts';
import { walk } from '../yaml/edit.ts';
import { getFields, isText, type Node } from '../yaml/node.ts';
import { readYaml } from '../yaml/read.ts';
import type { Attempt, HelmRun } from './attempt.ts';
import { type Chart, startOfChart } from './chart.ts';
import { findCulprit } from './culprit.ts';
import { readFailure, type TemplateFailure } from './failure.ts';
import { type ChartFiles, nameOfValues } from './run.ts';
import { schemaFaults } from './schema-faults.ts';
import { filesOfRelease, hasNonHelmPlaceholder, mergedValues, type Release, whyValuesMayDiffer } from './values.ts';

const TEMPLATE_HELP = 'Argo CD would report: failed to execute helm template command';

/** A fault's kind is `syntax` if it fails with any values, `template` if with these, and `invalid` for the schema. */
export async function faultsOfAttempt(run: HelmRun, attempt: Attempt): Promise<Fault[]> {
  const { schemaFailure, failure } = attempt;
  const ofSchema = schemaFailure ? schemaFaults(run, schemaFailure) : [];
  if (failure === undefined) return ofSchema;
  // Argo CD stops at the schema, and a template that fails on the same values only repeats the cause.
  const isExplained = ofSchema.some(({ isUncertain, unverified }) => !isUncertain && !unverified);
  if (isExplained && readFailure(failure, run.chart, run.files).kind !== 'parse') return ofSchema;
  return [...ofSchema, await templateFault(run, attempt, failure)];
}

const faultOf = ({ at, message }: TemplateFailure, chart: Chart): Omit<Fault, 'kind'> => ({
  at: at ?? startOfChart(chart),
  isOfSource: !at,
  message,
  help: TEMPLATE_HELP,
});

/** Undefined if what Helm said may depend on the values. */
export function faultWithAnyValues(text: string, chart: Chart, files: ChartFiles): Fault | undefined {
  const failure = readFailure(text, chart, files);
  const fault = { ...faultOf(failure, chart), kind: 'syntax' } as const;
  if (failure.lacksNewerFunction)
    return { ...fault, isUncertain: true, message: `${fault.message}, though a newer Helm has it` };
  return failure.kind === 'parse' || failure.kind === 'chart' ? fault : undefined;
}

/**
 * Helm's message names the scratch copy of the file. The first document was checked before the run, so the fault is in
 * a later one. It is uncertain because older releases of Helm read only the first.
 */
function faultInValueFile(text: string, release: Release): Fault | undefined {
  const file = filesOfRelease(release).find(({ bytes }) => text.includes(nameOfValues(bytes)));
  const problem = file && readYaml(file).documents.find((document) => document.problem)?.problem;
  const message = `a later document in a file of values is not valid YAML: ${problem?.message}`;
  return problem && { kind: 'syntax', at: problem.at, message, help: TEMPLATE_HELP, isUncertain: true };
}

async function templateFault(run: HelmRun, { release, templates }: Attempt, text: string): Promise<Fault> {
  const { chart, files, stated } = run;
  const whateverTheValues = faultWithAnyValues(text, chart, files) ?? faultInValueFile(text, release);
  if (whateverTheValues) return whateverTheValues;
  const failure = readFailure(text, chart, files);
  const { message } = failure;
  const fault = faultOf(failure, chart);
  const rendersOnOtherCluster = templates !== undefined;
  const rejectsAssumedVersion = message.startsWith('chart requires kubeVersion') && !stated.kubeVersion;
  if (rendersOnOtherCluster || rejectsAssumedVersion) {
    const help = `State helm.kubeVersion and helm.apiVersions to have it decided. ${TEMPLATE_HELP}`;
    return {
      ...fault,
      kind: 'template',
      isUncertain: true,
      message: `${message}, though another cluster may render it`,
      help,
    };
  }
  const culprit = await findCulprit(run, release, failure);
  const unverified = whyValuesMayDiffer(stated, culprit);
  if (!culprit)
    return { ...fault, kind: 'template', unverified, mayBeSettledByBase: !readsUnknownValue(stated, failure) };
  const related = failure.at && { at: failure.at, message: 'where it fails' };
  return {
    kind: 'template',
    at: culprit,
    message,
    help: `It renders without this value. ${TEMPLATE_HELP}`,
    related,
    unverified,
  };
}

/** Whether the failing template names a key whose value Argo CD would give otherwise. */
function readsUnknownValue(release: Release, { at }: TemplateFailure): boolean {
  const isUnknown = (node: Node): boolean =>
    isText(node) && (node.value.startsWith('ENC[') || hasNonHelmPlaceholder(node.value));
  const fields = [...walk(mergedValues(undefined, release))].flatMap((node) => [...getFields(node)]);
  const words = new Set(at?.file.text.match(/[\w-]+/g));
  return !at || fields.some(([key, value]) => words.has(key) && [...walk(value)].some(isUnknown));
}
