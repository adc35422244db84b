import { errorIf } from '../diagnostic.ts';
import { defineRule } from '../rule.ts';
import { failingBy } from '../shared/plugins.ts';

export const pluginSidecarInvalid = defineRule({
  id: 'plugin/sidecar-invalid',
  severity: 'error',
  summary: "A plugin sidecar's command, mounts and volumes must be able to work.",
  details:
    "A sidecar needs the server from `var-files`, the shared `plugins` folder for its socket, and its plugin.yaml. Where its image is not Argo CD's own and may bring the missing part, it is a warning.",
  dependsOnArgoVersion: true,
  *check(model) {
    for (const sidecar of model.installs.flatMap(({ sidecars }) => sidecars ?? [])) {
      for (const fault of sidecar.faults) {
        const isCertain = !fault.isUncertain;
        const sources = isCertain ? failingBy(model, (use) => use.kind === 'broken' && use.sidecar === sidecar) : [];
        yield { ...fault, affectedSources: sources, severity: errorIf(isCertain), related: sidecar.chain };
      }
    }
  },
});
