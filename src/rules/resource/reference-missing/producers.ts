// Operators make Secrets, ConfigMaps and the like from custom resources that name them.

import { memoize } from '../../../common/memo.ts';
import type { KubeObject } from '../../../kube/object.ts';
import { builtInScopeOf } from '../../../kube/scope.ts';
import { walk } from '../../../yaml/edit.ts';
import { isText } from '../../../yaml/node.ts';

/** Every string in the output's custom resources. An object with such a name may be made or filled in by an operator. */
export const namesInCustomResources = memoize(
  ({ objects }: { readonly objects: readonly KubeObject[] }): ReadonlySet<string> => {
    const custom = objects.filter(({ id }) => builtInScopeOf(id) === undefined);
    return new Set(custom.flatMap(({ body }) => [...walk(body())].filter(isText).map(({ value }) => value)));
  },
);
