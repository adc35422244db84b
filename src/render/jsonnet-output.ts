// The objects in what jsonnet printed for one file, as Argo CD reads them (findManifests).

import type { Fault } from '../common/fault.ts';
import { startOfFile } from '../common/file.ts';
import { LIMITS } from '../common/limits.ts';
import { lazy } from '../common/memo.ts';
import type { UnverifiedReason } from '../common/unverified.ts';
import type { JsonnetModule } from '../jsonnet/closure.ts';
import type { JsonnetProgram } from '../jsonnet/program.ts';
import type { JsonnetRun } from '../jsonnet/run.ts';
import { lineAround, scanJsonnet } from '../jsonnet/script.ts';
import { JsonnetTracer } from '../jsonnet/trace.ts';
import type { KubeObject } from '../kube/object.ts';
import { isJson } from '../yaml/json.ts';
import type { RenderOutput } from './output.ts';

type Fields = Readonly<Record<string, unknown>>;

const MAY_DIFFER: UnverifiedReason = {
  reason: 'jsonnet',
  message: 'the jsonnet on PATH is not go-jsonnet, and its std.parseYaml may give other values',
};
const NOT_JSON: UnverifiedReason = { reason: 'jsonnet', message: 'the jsonnet on PATH printed no JSON' };
const TOO_DEEP: UnverifiedReason = {
  reason: 'limit',
  message: `the Jsonnet's output is nested more than ${LIMITS.nesting} deep`,
};

const isFields = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

const stringIn = (value: unknown, key: string): string =>
  isFields(value) && typeof value[key] === 'string' ? value[key] : '';

const isDeeperThan = (value: unknown, levels: number): boolean =>
  typeof value === 'object' &&
  value !== null &&
  (levels === 0 || Object.values(value).some((inner) => isDeeperThan(inner, levels - 1)));

export function readEvaluated(run: JsonnetRun, entry: JsonnetModule, { variables }: JsonnetProgram): RenderOutput {
  const { file } = entry;
  const lacking = (why: UnverifiedReason): RenderOutput => ({
    objects: [],
    gaps: [{ at: startOfFile(file), why }],
    faults: [],
  });
  if (!isJson(run.stdout)) return lacking(NOT_JSON);
  const printed: unknown = JSON.parse(run.stdout);
  if (isDeeperThan(printed, LIMITS.nesting)) return lacking(TOO_DEEP);

  const manifests = manifestsIn(printed);
  if (typeof manifests === 'string') {
    if (run.mayDiffer) return lacking(MAY_DIFFER);
    const fault: Fault = {
      kind: 'template',
      at: lineAround(file, scanJsonnet(file).tokens[0]?.start ?? 0),
      message: `the Jsonnet gives ${manifests}`,
      help: 'Give one Kubernetes object or a flat array of them, or name the file *.libsonnet if it is a library.',
      quote: 'Failed to unmarshal generated json',
    };
    return { objects: [], gaps: [{ at: fault.at, why: 'fault' }], faults: [fault] };
  }

  const tracer = new JsonnetTracer(entry, variables, run.mayDiffer ? MAY_DIFFER : undefined);
  const objects = manifests.map((manifest): KubeObject => {
    const [apiVersion, kind] = [stringIn(manifest, 'apiVersion'), stringIn(manifest, 'kind')];
    const [name, namespace] = [stringIn(manifest.metadata, 'name'), stringIn(manifest.metadata, 'namespace')];
    const at = tracer.placeOf(kind, name);
    const body = lazy(() => tracer.nodeOf(manifest, '', at));
    return { id: { apiVersion, kind, name, namespace }, at, body, isPartial: run.mayDiffer };
  });
  return { objects, gaps: run.mayDiffer ? lacking(MAY_DIFFER).gaps : [], faults: [] };
}

/** The objects, with each List's items in its place. A string says what is there instead. */
function manifestsIn(printed: unknown): Fields[] | string {
  // Go decodes null to no object at all.
  const values = (Array.isArray(printed) ? printed : [printed]).filter((value) => value !== null);
  const refused = values.find((value) => stringIn(value, 'kind') === '');
  if (refused !== undefined) return `${Array.isArray(printed) ? 'an array that holds ' : ''}${describe(refused)}`;

  const items = (values as Fields[]).flatMap((value): unknown[] => {
    const isEmptyList = value.items === null && !('spec' in value) && !('status' in value);
    if (isEmptyList) return [];
    return Array.isArray(value.items) ? value.items : [value];
  });
  const refusedItem = items.find((item) => stringIn(item, 'kind') === '');
  return refusedItem === undefined ? (items as Fields[]) : `a List that holds ${describe(refusedItem)}`;
}

function describe(value: unknown): string {
  if (value === null) return 'null';
  if (Array.isArray(value)) return 'another array';
  return isFields(value) ? 'an object with no kind' : `a ${typeof value}`;
}
