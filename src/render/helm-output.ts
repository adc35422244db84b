// The objects in what helm printed, each value traced back to the values or the template.

import { argoKindOf } from '../argocd/declaration.ts';
import { isPresent } from '../common/collections.ts';
import type { Fault } from '../common/fault.ts';
import { type Span, startOfFile, type TreeFile } from '../common/file.ts';
import { lazy, memoize } from '../common/memo.ts';
import { isUnverified, type UnverifiedReason } from '../common/unverified.ts';
import { isPartialTemplate } from '../helm/files.ts';
import type { ChartFiles } from '../helm/run.ts';
import type { PrintedTemplate } from '../helm/template.ts';
import { type KubeObject, objectsIn } from '../kube/object.ts';
import { withField } from '../yaml/edit.ts';
import { get, type Node } from '../yaml/node.ts';
import { firstNode, parseYaml, textOfFile } from '../yaml/read.ts';
import { traceRendered } from '../yaml/trace.ts';
import { declarationIn } from './declaring-templates.ts';
import type { ChartInput } from './input.ts';
import { type AppGap, appGap } from './output.ts';
import { faultOfPrinted } from './printed-faults.ts';
import { withoutRandom, withRandomMarked } from './random-values.ts';

export const GUESSED: UnverifiedReason = {
  reason: 'helm-values',
  message: 'no Application here loads the chart with known values, so they may be set elsewhere',
};

export interface PrintedObjects {
  readonly objects: readonly KubeObject[];
  /** The templates with a document that helm accepted and that cannot be read here. */
  readonly gaps: readonly AppGap[];
  readonly faults: readonly Fault[];
  /** The templates that printed one of Argo CD's objects, or an unreadable document that may be one. */
  readonly printingFiles: ReadonlySet<TreeFile>;
}

const wholeOf = memoize(
  (file: TreeFile): Span => ({ file: textOfFile(file), start: 0, end: textOfFile(file).text.length }),
);

export function readPrinted(
  files: ChartFiles,
  templates: readonly PrintedTemplate[],
  values: Node | undefined,
  { areValuesGuessed, release }: ChartInput,
): PrintedObjects {
  const isForKustomize = !isUnverified(release) && release.isForKustomize === true;
  const faults: Fault[] = [];
  const assumption = (isInValues: boolean): UnverifiedReason | undefined =>
    areValuesGuessed && !isInValues ? GUESSED : undefined;
  const objects: KubeObject[] = [];
  const gaps = new Map<TreeFile, AppGap>();
  const printingFiles = new Set<TreeFile>();
  for (const { path, file, text, secondText } of templates) {
    const { documents } = parseYaml({ ...textOfFile(file), text });
    const unread = documents.find(({ problem, shape }) => problem || shape === 'list' || shape === 'scalar');
    if (unread) {
      const at = declarationIn(file) ?? startOfFile(textOfFile(file));
      const message = `what it renders cannot be read: ${unread.problem?.message ?? 'it is no mapping'}`;
      gaps.set(file, appGap(at, { reason: 'limit', message }));
    }

    faults.push(...documents.flatMap((document) => faultOfPrinted(document, wholeOf(file), isForKustomize) ?? []));

    const data = [values, subchartDefaults(path, files)].filter(isPresent);
    const again = secondText === undefined ? [] : objectsPrintedAs(file, secondText);
    for (const [index, { id, body }] of documents.flatMap(objectsIn).entries()) {
      if (id.kind === '') continue;
      const isArgos = argoKindOf(id) !== undefined;
      const writtenIn = isArgos ? declaringFile(file, id.kind, files) : file;
      if (isArgos) printingFiles.add(file).add(writtenIn);
      const template = wholeOf(writtenIn);
      const traced = lazy(() => {
        const node = body();
        const first = node && traceRendered(node, { template, data, assumption });
        if (!first || secondText === undefined) return first;
        return (isArgos ? withoutRandom : withRandomMarked)(first, again[index]?.body());
      });
      objects.push({ id, at: template, body: traced, isPartial: areValuesGuessed && isArgos });
    }
  }
  for (const file of gaps.keys()) printingFiles.add(file);
  return { objects, faults, gaps: [...gaps.values()], printingFiles };
}

const objectsPrintedAs = (file: TreeFile, text: string): KubeObject[] =>
  parseYaml({ ...textOfFile(file), text }).documents.flatMap(objectsIn);

function subchartDefaults(path: string, files: ChartFiles): Node | undefined {
  const folder = /^(charts\/[^/]+\/)+/.exec(path)?.[0];
  return folder ? firstNode(files.get(`${folder}values.yaml`)) : undefined;
}

const declaringPartials = memoize((files: ChartFiles): TreeFile[] =>
  [...files].filter(([path, file]) => isPartialTemplate(path) && declarationIn(file)).map(([, file]) => file),
);

/** A template may only include the object, from a partial that defines it. */
function declaringFile(file: TreeFile, kind: string, files: ChartFiles): TreeFile {
  if (declarationIn(file)) return file;
  const included = [...textOfFile(file).text.matchAll(/\b(?:include|template)\s+("[^"]+")/g)].map(
    ([, name = '']) => name,
  );
  const partials = declaringPartials(files).filter((partial) =>
    new RegExp(`kind:\\s*["']?${kind}\\b`).test(textOfFile(partial).text),
  );
  const isIncluded = (partial: TreeFile): boolean => included.some((name) => textOfFile(partial).text.includes(name));
  return partials.find(isIncluded) ?? file;
}

/** For a release whose namespace is not known. Helm then prints its own default, which would pass for a fact. */
export function withoutDefaultNamespace(object: KubeObject): KubeObject {
  if (object.id.namespace !== 'default') return object;
  const body = lazy(() => {
    const whole = object.body();
    const metadata = get(whole, 'metadata');
    return whole?.kind === 'map' && metadata?.kind === 'map'
      ? withField(whole, 'metadata', withField(metadata, 'namespace', undefined))
      : whole;
  });
  return { ...object, id: { ...object.id, namespace: '' }, body };
}
