import { addressOf, queryOf } from '../../kustomize/remote-url.ts';
import { defineRule } from '../rule.ts';
import { entriesOf } from '../shared/uses.ts';

const REF_LIKE_KEY = /^(branch|tag|ref|rev\w*|commit)$/i;

/** The value of a key that kustomize ignores, or a value with no key. */
function refMeantBy(query: string): string | undefined {
  const pairs = query
    .slice(1)
    .split(/[&;]/)
    .map((pair) => pair.split('='));
  const keyed = pairs.find(([key = '', value]) => value && REF_LIKE_KEY.test(key));
  return keyed?.[1] ?? pairs.find((pair) => pair.length === 1)?.[0];
}

export const remoteUnpinned = defineRule({
  id: 'remote/unpinned',
  severity: 'warning',
  summary: 'A git base with no effective `ref` changes whenever its repository does.',
  details:
    'Kustomize reads only `ref` and `version`. It ignores `branch`, `tag` and `Ref`, and drops the whole query at a semicolon.',
  belongsTo: 'kustomization',
  *check(model) {
    for (const { use, entry } of entriesOf(model)) {
      const { remote, target, path, node: at } = entry;
      if (remote?.ref !== '' || target.kind === 'missing') continue;
      const query = queryOf(path);
      const ref = refMeantBy(query);
      const message = ref
        ? `kustomize ignores "${query}", and builds the default branch of ${remote.cloneUrl}`
        : `"${path}" has no ref, so it follows the default branch`;
      const help = ref ? `Write "${addressOf(path)}?ref=${ref}".` : 'Add ?ref= with a tag or a full commit.';
      yield { kustomization: use, at, message, help, groupKey: ref ? undefined : remote.cloneUrl };
    }
  },
});
