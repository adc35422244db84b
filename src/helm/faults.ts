// Turns Helm's failures into faults, each on the line that a person must edit.

import type { Fault } from '../common/fault.ts';
import { type Span, startOfFile, startOfPath } from '../common/file.ts';
import type { UnverifiedReason } from '../common/unverified.ts';
import { clip } from '../common/words.ts';
import { joinPath } from '../tree/paths.ts';
import { getRaw, walk } from '../yaml/edit.ts';
import { get, getFields, getString, isNull, isText, type Node } from '../yaml/node.ts';
import { hasPlaceholder, unfilledPlaceholder } from '../yaml/placeholder.ts';
import { readYaml, textOfFile } from '../yaml/read.ts';
import type { Attempt, HelmRun } from './attempt.ts';
import type { Chart } from './chart.ts';
import { findCulprit } from './culprit.ts';
import { readFailure, type TemplateFailure } from './failure.ts';
import { type ChartFiles, nameOfValues } from './run.ts';
import { isSchemaFile, localSchemaOfFile } from './schema.ts';
import { readSchemaErrors, type SchemaError } from './schema-errors.ts';
import { filesOfRelease, lastSetting, mergedValues, nodeOfLayer, type Release, valueAt } from './values.ts';

const TEMPLATE_HELP = 'Argo CD would report: failed to execute helm template command';
const SCHEMA_HELP = "Argo CD would report: values don't meet the specifications of the schema(s)";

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

const startOfChart = ({ path, tree, metadata }: Chart): Span =>
  metadata ?? startOfPath(joinPath(path, 'Chart.yaml'), tree.origin);

const faultOf = ({ at, message }: TemplateFailure, chart: Chart): Omit<Fault, 'kind'> => ({
  at: at ?? startOfChart(chart),
  isOfSource: !at,
  message,
  help: TEMPLATE_HELP,
});

/** Undefined if what Helm said may hang on the values. */
export function faultWithAnyValues(text: string, chart: Chart, files: ChartFiles): Fault | undefined {
  const failure = readFailure(text, chart, files);
  const fault = { ...faultOf(failure, chart), kind: 'syntax' } as const;
  if (failure.lacksNewerFunction)
    return { ...fault, isUncertain: true, message: `${fault.message}, though a newer Helm has it` };
  return failure.kind === 'parse' || failure.kind === 'chart' ? fault : undefined;
}

/** Helm names its private copy. The first document was read beforehand, and older releases read no other. */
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
  if (templates || (message.startsWith('chart requires kubeVersion') && !stated.kubeVersion)) {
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

/** Helm may get other values under Argo CD: a build variable filled in, or a file that a wrapper decrypts. */
function whyValuesMayDiffer({ parameters, layers }: Release, culprit: Node | undefined): UnverifiedReason | undefined {
  const texts = culprit ? [getRaw(culprit)] : parameters.map(({ value }) => value.text);
  const unfilled = texts.find((text) => hasPlaceholder(text.replaceAll('{{', '')));
  if (unfilled) return unfilledPlaceholder(unfilled);
  const isEncrypted = layers.some((layer) => get(nodeOfLayer(layer), 'sops'));
  return isEncrypted ? { reason: 'helm-values', message: 'a value file is encrypted with sops' } : undefined;
}

/** Whether the failing template names a key whose value Argo CD would give otherwise. */
function readsUnknownValue(release: Release, { at }: TemplateFailure): boolean {
  const isUnknown = (node: Node): boolean =>
    isText(node) && (node.value.startsWith('ENC[') || hasPlaceholder(node.value.replaceAll('{{', '')));
  const fields = [...walk(mergedValues(undefined, release))].flatMap((node) => [...getFields(node)]);
  const words = new Set(at?.file.text.match(/[\w-]+/g));
  return !at || fields.some(([key, value]) => words.has(key) && [...walk(value)].some(isUnknown));
}

function schemaFaults(run: HelmRun, text: string): Fault[] {
  const errors = readSchemaErrors(text);
  if (errors.length > 0) return errors.map((error) => schemaFault(run, error));
  const schemas = [...run.files].filter(([path]) => isSchemaFile(path)).map(([, file]) => file);
  const broken = schemas.find((file) => localSchemaOfFile(file).text === '{');
  if (broken)
    return [
      {
        kind: 'invalid',
        at: startOfFile(textOfFile(broken)),
        message: 'the schema is not valid JSON',
        help: SCHEMA_HELP,
      },
    ];
  // Helm's two validators accept different schemas.
  const message = `this Helm cannot use the schema: ${clip(text.split('\n').slice(2).join(' '), 300)}`;
  const at = schemas[0] ? startOfFile(textOfFile(schemas[0])) : startOfChart(run.chart);
  return [{ kind: 'invalid', at, message, help: SCHEMA_HELP, isUncertain: true }];
}

function schemaFault({ chart, stated }: HelmRun, error: SchemaError): Fault {
  const values = mergedValues(chart.values, stated);
  const keys = [...prefixOf(error.chart, chart, values), ...error.keys];
  const ofRelease = keys.length > 0 ? lastSetting(stated, keys) : undefined;
  // A key that the defaults lack is for the app to set.
  const value = ofRelease ?? (error.isAboutMissingKey ? undefined : valueAt(chart.values, keys));
  const subject = keys.length > 0 ? `"${keys.join('.')}" does` : 'the values do';
  const isUnquoted = value?.kind === 'scalar' && /want string|Expected: string/.test(error.message) && !isNull(value);
  const isParameter = stated.parameters.some((parameter) => parameter.value === value);
  const advice = isParameter ? 'Set forceString: true. ' : 'Quote it. ';
  return {
    kind: 'invalid',
    at: value ?? startOfChart(chart),
    isOfSource: !value,
    message: `${subject} not fit the chart's schema: ${error.message}`,
    help: (isUnquoted ? advice : '') + SCHEMA_HELP,
    isUncertain: differsBetweenHelms(error, chart, keys, ofRelease),
    unverified: whyValuesMayDiffer({ ...stated, parameters: [] }, value),
  };
}

/** Helm 3 keeps a null of the chart's defaults and Helm 4 drops it, and only the newer validator minds a `format`. */
function differsBetweenHelms(
  { message, isAboutMissingKey }: SchemaError,
  chart: Chart,
  keys: readonly string[],
  ofRelease: Node | undefined,
): boolean {
  if (/is not valid [\w'-]+|Does not match format/.test(message)) return true;
  if (!isAboutMissingKey) return !ofRelease && /null/.test(message);
  const nullKeys = [...getFields(valueAt(chart.values, keys))].filter(([, node]) => isNull(node));
  return nullKeys.some(([key]) => message.includes(`'${key}'`));
}

/** Where a subchart's values lie within the chart's. Helm gives only its own name, however deep it is. */
function prefixOf(name: string, chart: Chart, values: Node | undefined): string[] {
  if (name === getString(chart.metadata, 'name')) return [];
  const direct = chart.dependencies.map(({ node, name: own }) => getString(node, 'alias') || own);
  const parent = direct.includes(name) ? undefined : direct.find((one) => get(values, one, name));
  return parent ? [parent, name] : [name];
}
