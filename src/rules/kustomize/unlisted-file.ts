import { baseName } from '../../tree/paths.ts';
import { readYaml, textOfFile } from '../../yaml/read.ts';
import { defineRule } from '../rule.ts';

export const kustomizeUnlistedFile = defineRule({
  id: 'kustomize/unlisted-file',
  severity: 'notice',
  summary: 'A manifest beside a kustomization that nothing lists is not deployed.',
  details:
    "It is silent for a file that the kustomization mentions in a comment, that a plugin's config names, or that declares the app which loads the folder.",
  belongsTo: 'kustomization',
  *check({ kustomizations, unlistedFiles }) {
    for (const use of kustomizations) {
      const { file: own, plugins, entries } = use.kustomization;
      const files = unlistedFiles.get(use.kustomization);
      if (!files || !own) continue;
      // A misspelt entry or field already explains a file that is left over.
      const hasMissingEntry = entries.some(({ target }) => target.kind === 'missing');
      if (own.problem || own.faults.length > 0 || hasMissingEntry) continue;
      const texts = [own.at, ...plugins.map(({ object }) => object)].map(({ file }) => file.text);
      for (const file of files) {
        const name = baseName(file.path);
        if (texts.some((text) => text.includes(name))) continue;
        const fileText = textOfFile(file);
        const declaresOwnApp = use.sources().some(({ app }) => app.at.file === fileText);
        if (declaresOwnApp) continue;
        const first = readYaml(file).documents.find(({ shape }) => shape !== 'empty');
        if (!first?.id.apiVersion || !first.id.kind || !first.id.name) continue;
        const at = { ...own.at, file: fileText, end: Math.max(0, fileText.text.search(/[\r\n]/)) };
        yield {
          kustomization: use,
          at,
          sources: [],
          fingerprint: name,
          message: `no kustomization lists ${name}`,
          help: 'Add it to resources, or remove it.',
        };
      }
    }
  },
});
