// The faults of the Jsonnet that Argo CD itself evaluates.

import type { Source } from '../../argocd/application.ts';
import { settingOf } from '../../argocd/install/install.ts';
import { groupBy } from '../../common/collections.ts';
import type { Fault } from '../../common/fault.ts';
import type { UnverifiedReason } from '../../common/unverified.ts';
import type { Model } from '../../load/model.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { plainDirectories } from '../shared/sources.ts';

const PARTIAL: UnverifiedReason = {
  reason: 'transformer',
  message: 'only a part of the Application is known, and the rest may hold Jsonnet settings',
};

/** With `jsonnet.enable: "false"`, Argo CD skips the files. */
const mayBeSkipped = ({ app }: Source, model: Model): boolean =>
  model.installsOf(app).some((install) => settingOf(install, 'jsonnet.enable') === 'false');

/** Each fault of an output with Jsonnet, with the part of a diagnostic that names its sources. */
export function* jsonnetFaults(model: Model): Generator<[Fault, Pick<Diagnostic, 'sources' | 'unverified'>]> {
  for (const [{ jsonnetFiles }, all] of plainDirectories(model)) {
    if (jsonnetFiles.length === 0) continue;
    const evaluated = all.filter((source) => !mayBeSkipped(source, model));
    for (const [output, sources] of groupBy(evaluated, model.outputOf)) {
      const unverified = sources.every(({ app }) => app.isPartial) ? PARTIAL : undefined;
      for (const fault of output?.faults ?? []) yield [fault, { sources, unverified }];
    }
  }
}
