import { defineRule } from '../rule.ts';
import { entriesOf, within } from '../shared/uses.ts';

export const remoteUnpinned = defineRule({
  id: 'remote/unpinned',
  severity: 'warning',
  summary: 'A git base with no effective `ref` changes whenever its repository does.',
  details:
    'Kustomize reads only `ref` and `version`. It ignores `branch`, `tag` and `Ref`, and drops the whole query at a semicolon.',
  *check(model) {
    for (const { use, entry } of entriesOf(model)) {
      const { remote, target, path, node: at } = entry;
      if (remote?.ref !== '' || target.kind === 'missing') continue;
      const [address, query = ''] = path.split(/\?(.*)/);
      const meant = /(?:^|&)(?:(?:branch|tag|ref|rev\w*|commit)=([^&;]+)|([^&;=]+)$)/i.exec(query);
      const ref = meant?.[1] ?? meant?.[2];
      const message = ref
        ? `kustomize ignores "?${query}", and builds the default branch of ${remote.cloneUrl}`
        : `"${path}" has no ref, so it follows the default branch`;
      const help = ref ? `Write "${address}?ref=${ref}".` : 'Add ?ref= with a tag or a full commit.';
      yield within(use, { at, message, help, cause: ref ? undefined : remote.cloneUrl });
    }
  },
});
