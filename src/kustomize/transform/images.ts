import { splitImage } from '../../kube/image.ts';
import { newSequence, setIn, withText } from '../../yaml/edit.ts';
import { get, getItems, getString, getText, type Node } from '../../yaml/node.ts';
import { type Accumulator, update } from '../accumulator.ts';
import { edit } from '../resource.ts';

export const CONTAINERS = ['spec', 'template', 'spec', 'containers'];

/** Only Deployments are rewritten: the one image that matters here is the repo-server's, for Argo CD's version. */
export function setImages(into: Accumulator, images: readonly Node[]): void {
  if (images.length === 0) return;
  const rewrite = (container: Node, image: Node): Node => {
    const old = getText(container, 'image');
    const { name, tag } = splitImage(old?.value ?? '');
    if (!old || name !== getString(image, 'name')) return container;
    const newTag = getText(image, 'newTag');
    const kept = getText(image, 'digest') ? '' : tag;
    return setIn(
      container,
      ['image'],
      withText(newTag ?? old, `${getString(image, 'newName') || name}:${newTag?.value ?? kept}`),
    );
  };
  const change = (body: Node): Node => {
    const containers = get(body, ...CONTAINERS);
    if (containers?.kind !== 'list') return body;
    return setIn(
      body,
      CONTAINERS,
      newSequence(
        containers,
        getItems(containers).map((container) => images.reduce(rewrite, container)),
      ),
    );
  };
  update(into, (resource) => (resource.id.kind === 'Deployment' ? edit(resource, change) : resource));
}
