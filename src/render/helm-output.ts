// The objects in what helm printed, each value traced back to the values or the template.

import { argoKindOf } from '../argocd/declaration.ts';
import { isPresent } from '../common/collections.ts';
import { type Span, startOfFile, type TreeFile } from '../common/file.ts';
import type { Gap } from '../common/gap.ts';
import { lazy, memoize } from '../common/memo.ts';
import type { UnverifiedReason } from '../common/unverified.ts';
import { isPartialTemplate } from '../helm/files.ts';
import type { ChartFiles } from '../helm/run.ts';
import type { PrintedChart } from '../helm/template.ts';
import { type KubeObject, objectsIn } from '../kube/object.ts';
import type { Node } from '../yaml/node.ts';
import { firstNode, parseYaml, textOfFile } from '../yaml/read.ts';
import { traceRendered } from '../yaml/trace.ts';
import { declarationIn, isOfKnownChart, mayDeclare } from './declaring-templates.ts';
import { type AppGap, appGap } from './output.ts';

export const GUESSED: UnverifiedReason = {
  reason: 'helm-values',
  message: 'no Application here loads the chart, so its values may be set elsewhere',
};

export interface PrintedObjects {
  readonly objects: readonly KubeObject[];
  /** The templates with a document that helm accepted and that cannot be read here. */
  readonly gaps: readonly (Gap | AppGap)[];
  /** The templates that printed one of Argo CD's objects, or an unreadable document that may be one. */
  readonly printingFiles: ReadonlySet<TreeFile>;
}

const wholeOf = memoize(
  (file: TreeFile): Span => ({ file: textOfFile(file), start: 0, end: textOfFile(file).text.length }),
);

export function readPrinted(
  { files, templates }: PrintedChart,
  values: Node | undefined,
  areValuesGuessed: boolean,
): PrintedObjects {
  const assumption = (isInValues: boolean): UnverifiedReason | undefined =>
    areValuesGuessed && !isInValues ? GUESSED : undefined;
  const objects: KubeObject[] = [];
  const gaps: Gap[] = [];
  const appGaps = new Map<TreeFile, AppGap>();
  const printingFiles = new Set<TreeFile>();
  for (const { name, path, file, text } of templates) {
    // A known chart's objects are read from its values, where the lines are exact.
    if (isOfKnownChart(name)) continue;
    const { documents } = parseYaml({ ...textOfFile(file), text });
    const problem = documents.find((document) => document.problem)?.problem;
    if (problem) {
      const at = declarationIn(file) ?? startOfFile(textOfFile(file));
      const why: UnverifiedReason = { reason: 'limit', message: `what it renders cannot be read: ${problem.message}` };
      if (mayDeclare(text)) appGaps.set(file, appGap(at, why));
      else gaps.push({ at, why });
    }

    const data = [values, subchartDefaults(path, files)].filter(isPresent);
    for (const { id, body } of documents.flatMap(objectsIn)) {
      const isArgos = argoKindOf(id) !== undefined;
      const writtenIn = isArgos ? declaringFile(file, id.kind, files) : file;
      if (isArgos) printingFiles.add(file).add(writtenIn);
      const template = wholeOf(writtenIn);
      const traced = lazy(() => {
        const node = body();
        return node && traceRendered(node, { template, data, assumption });
      });
      objects.push({ id, at: template, body: traced, isPartial: areValuesGuessed && isArgos });
    }
  }
  for (const file of appGaps.keys()) printingFiles.add(file);
  return { objects, gaps: [...gaps, ...appGaps.values()], printingFiles };
}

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
