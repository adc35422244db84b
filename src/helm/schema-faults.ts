// Turns Helm's report of values that break a schema into faults, each on the value that a person must edit.

import type { Fault } from '../common/fault.ts';
import { startOfFile } from '../common/file.ts';
import { clip } from '../common/words.ts';
import { get, getFields, getString, isNull, type Node } from '../yaml/node.ts';
import { textOfFile } from '../yaml/read.ts';
import type { HelmRun } from './attempt.ts';
import { type Chart, keyOfDependency, startOfChart } from './chart.ts';
import { INVALID_JSON, isSchemaFile, localSchemaOfFile } from './schema.ts';
import { readSchemaErrors, type SchemaError } from './schema-errors.ts';
import { lastSetting, mergedValues, valueAt, whyValuesMayDiffer } from './values.ts';

const SCHEMA_HELP = "Argo CD would report: values don't meet the specifications of the schema(s)";

export function schemaFaults(run: HelmRun, text: string): Fault[] {
  const errors = readSchemaErrors(text);
  if (errors.length > 0) return errors.map((error) => schemaFault(run, error));
  const schemas = [...run.files].filter(([path]) => isSchemaFile(path)).map(([, file]) => file);
  const broken = schemas.find((file) => localSchemaOfFile(file).text === INVALID_JSON);
  if (broken) {
    const at = startOfFile(textOfFile(broken));
    return [{ kind: 'invalid', at, message: 'the schema is not valid JSON', help: SCHEMA_HELP }];
  }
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

/** Helm 3 keeps a null of the chart's defaults and Helm 4 drops it, and only the newer validator checks a `format`. */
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
  const direct = chart.dependencies.map(keyOfDependency);
  const parent = direct.includes(name) ? undefined : direct.find((one) => get(values, one, name));
  return parent ? [parent, name] : [name];
}
