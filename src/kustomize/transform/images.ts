import { splitImage } from '../../kube/image.ts';
import { sequenceAt, setIn, withText } from '../../yaml/edit.ts';
import { get, itemsAt, type Node, stringAt, textAt } from '../../yaml/node.ts';
import { type Accumulator, update } from '../accumulator.ts';
import { edit } from '../resource.ts';

export const CONTAINERS = ['spec', 'template', 'spec', 'containers'];

/** Only Deployments are rewritten: the one image that matters here is the repo-server's, for Argo CD's version. */
export function setImages(into: Accumulator, images: readonly Node[]): void {
  if (images.length === 0) return;
  const rewrite = (container: Node, image: Node): Node => {
    const old = textAt(container, 'image');
    const { name, tag } = splitImage(old?.value ?? '');
    if (!old || name !== stringAt(image, 'name')) return container;
    const newTag = textAt(image, 'newTag');
    const kept = textAt(image, 'digest') ? '' : tag;
    return setIn(
      container,
      ['image'],
      withText(newTag ?? old, `${stringAt(image, 'newName') || name}:${newTag?.value ?? kept}`),
    );
  };
  const change = (body: Node): Node => {
    const containers = get(body, ...CONTAINERS);
    if (containers?.kind !== 'list') return body;
    return setIn(
      body,
      CONTAINERS,
      sequenceAt(
        containers,
        itemsAt(containers).map((container) => images.reduce(rewrite, container)),
      ),
    );
  };
  update(into, (resource) => (resource.head.kind === 'Deployment' ? edit(resource, change) : resource));
}
